/*
 * Dense histograms. Each pixel votes for some bins; a cell sums the votes around a point of a grid,
 * weighted by a tent that falls to zero at the next cell of its patch; a patch is 4x4 cells.
 * Overlapping patches share their cells, which is what makes dense descriptors cheap.
 *
 * A knot is a row of pixels on which some grid has cells. From one knot to the next, every tent is
 * a straight line. So the rows between them are first shared out to those two, by nearness, and
 * only the knots are summed into the cells.
 */
#pragma once

#include "base/cpu.h"
#include "feature/feature.h"

#define PATCH_SIDE 4
#define PATCH_CELLS (PATCH_SIDE * PATCH_SIDE)
#define DIRECTIONS 8

/* A patch with fewer votes than this holds only rounding errors. */
#define LEAST_MASS 1e-5F

/* Pixels first to last - 1. */
typedef struct Interval
{
	int first, last;
} Interval;

/*
 * Takes the rows from one knot to just before the next. Writes the first knot's votes, `bins`
 * floats a pixel, into zeroed memory, and returns the pixels outside which it wrote only zeros.
 * `carried` holds the knot's share of the rows before, and gets the next knot's share of these.
 * It starts as zeros. Both arrays need vote_room() floats.
 */
typedef Interval Voter(const Image *image, Interval rows, float *carried, float *votes);

static inline size_t
vote_room(const Image *image, int bins)
{
	return (size_t) (image->width + 16) * bins;
}

typedef struct Cells
{
	int bins;      /* one or two sets of DIRECTIONS */
	int width;     /* pixels between the cells of one patch */
	int step;      /* pixels between patches */
	int spacing;   /* pixels between cells of the grid: it divides both */
	int origin[2]; /* the pixel of the first cell */
	int columns, rows;
	float *values; /* [row][column][bin] */
} Cells;

/* These return empty grids, in scratch memory. This one keeps its patches inside the image. */
Cells cells_within(const Image *image, int bins, int width, int step);

/* This one is symmetric about the middle pixel, and its patches hang over the edge by one cell. */
Cells cells_around(const Image *image, int bins, int width);

/* Fills several grids in one pass. The pixels at the image's edge repeat beyond it. */
DECLARE_KERNEL(void, fill_cells, (const Image *image, Voter *voter, Cells *grids, int count));

typedef enum PatchNorm
{
	NORM_SIFT, /* a Gaussian window; unit length, clipped at 0.2, unit length */
	NORM_ROOT, /* the square root of each bin's share */

	/*
	 * The same, after folding: of the patch's eight images under quarter turns and mirrors, the one
	 * whose centre of mass lies right of the middle and within 45 degrees below it. A corner then
	 * looks the same however it points, so each training view teaches eight times as much.
	 */
	NORM_FOLDED,

	/* Folded only by a mirror from left to right, so that up stays up. */
	NORM_MIRRORED,
} PatchNorm;

/* A grid, and how its pixels map to the view's. */
typedef struct Level
{
	Cells cells;
	float zoom[2];
} Level;

/* Every patch with votes, with its keypoint. In scratch memory; overwrites the cells. */
Matrix describe_patches(Level *levels, int count, PatchNorm norm, Keypoints *keypoints);

/* Writes the sum of each cell. Unless for NORM_SIFT, then takes the root of each bin. */
DECLARE_KERNEL(void, weigh_cells, (Cells * cells, PatchNorm norm, float *masses));

/* A fold is a sum of these. The exchange of x and y comes first. */
#define FLIP_X 1
#define FLIP_Y 2
#define EXCHANGE 4
#define FOLDS 8

typedef struct Patch
{
	uint32_t corner; /* the number of its first cell */
	uint32_t fold;
	float mass;
} Patch;

/* Lists the patches that have votes, in scratch memory, and adds their keypoints. */
Patch *list_patches(Level *level, PatchNorm norm, Keypoints *keypoints);

/* Both write a row for each patch. */
DECLARE_KERNEL(void, write_sift_patches,
			   (const Cells *cells, const Patch *patches, size_t count, const float *window,
				float *out));
DECLARE_KERNEL(void, write_root_patches,
			   (const Cells *cells, const Patch *patches, size_t count, float *out));

/* A Voter: the gradient's length, shared between the two directions nearest to its own. */
DECLARE_KERNEL(Interval, vote_gradients,
			   (const Image *image, Interval rows, float *carried, float *votes));

/* A Voter on heights: the direction of the surface's tilt, and then that of a jump. */
DECLARE_KERNEL(Interval, vote_surface,
			   (const Image *image, Interval rows, float *carried, float *votes));

/* Options of the descriptors whose grids come from cells_around(). */
extern const Option centred_grid_options[];

/* Patches of several sizes, from one pass over the image. */
Matrix describe_centred(const Image *image, Voter *voter, int bins, PatchNorm norm,
						const Settings *settings, Keypoints *keypoints);
