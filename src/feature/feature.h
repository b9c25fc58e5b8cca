/* Detectors choose places in a view, and descriptors describe them. Each folder lists its own. */
#pragma once

#include "base/method_table.h"
#include "image/image.h"

#define MAX_OCTAVES 12
#define MAX_LEVELS 8

/* An input, brought to the frame that a recipe asks for. The planes that exist share one size. */
typedef struct View
{
	Image grey;        /* 0 to 1; of a depth image, 1 is nearest and 0 is background */
	Image depth;       /* height above the background, in pixel widths; no pixels for a photo */
	Image colour[3];   /* red, green and blue from 0 to 1; no pixels for a depth image */
	float origin[2];   /* where the input has the view's pixel (0, 0) */
	float axes[2][2];  /* the steps in the input for one pixel right, and one down, in the view */
	float object_size; /* as depth_object_size() gives it, if the recipe asks; otherwise 0 */

	/* The SIFT detector's pyramid, in scratch memory, for the SIFT descriptor. Starts as NULL. */
	struct ScaleSpace *scale_space;
} View;

typedef struct Keypoint
{
	float x, y;
	float scale; /* the Gaussian sigma, in pixels: a SIFT patch is 12 of these wide */
	float angle; /* radians, from the x axis towards the y axis; NAN leaves it to the descriptor */
	float response;
} Keypoint;

/* Start one with {0}. */
typedef struct Keypoints
{
	size_t count;
	size_t capacity;
	Keypoint *points;
} Keypoints;

static inline void
keypoints_add(Keypoints *keypoints, Keypoint point)
{
	if (keypoints->count == keypoints->capacity)
		keypoints->points = mem_grow(keypoints->points, &keypoints->capacity, keypoints->count + 1,
									 sizeof(Keypoint));
	keypoints->points[keypoints->count++] = point;
}

/* Where the parabola through samples at -1, 0 and 1 is highest, but no further than half a step. */
static inline float
parabola_peak(float before, float centre, float after)
{
	float curvature = 2 * centre - before - after;

	return curvature > 0 ? CLAMP((after - before) / (2 * curvature), -0.5F, 0.5F) : 0;
}

typedef struct Detector
{
	const char *name;
	const Option *options;

	/* May leave work in scratch memory for the descriptor: the caller releases it. */
	void (*detect)(View *view, const Settings *settings, Keypoints *out);
} Detector;

/* Room for descriptors, in scratch memory, with 128 spare bytes at the end. Refuses over 1 GB. */
Matrix descriptor_rows(size_t count, int dim);

/* Columns of a descriptor's candidates that training chose. */
typedef struct Selection
{
	int count;
	const uint32_t *columns;
} Selection;

typedef enum Needs
{
	NEEDS_GREY,
	NEEDS_DEPTH,
	NEEDS_COLOUR,
} Needs;

/*
 * The functions that describe return one row for each keypoint, in scratch memory, and may drop,
 * repeat or orient keypoints. A descriptor has describe, describe_grid or both; if both, its
 * options are for describe alone.
 */
typedef struct Descriptor
{
	const char *name;
	const Option *options;
	Needs needs;
	int dim;
	const char *suggests; /* defaults for the recipe's options, such as "pca=64", or NULL */

	Matrix (*describe)(View *view, const Settings *settings, const Selection *selection,
					   Keypoints *keypoints);

	/* Chooses its own places. Used for dense keypoints, and whenever describe is NULL. */
	Matrix (*describe_grid)(View *view, const Settings *settings, const Selection *selection,
							Keypoints *keypoints);

	/*
	 * For a descriptor that learns: given a NULL selection, its rows hold all `candidates` columns;
	 * from a sample of such rows, select writes the `dim` columns to keep.
	 */
	int candidates;
	void (*select)(const Matrix *sample, uint32_t *columns);

	/* Optional: why these settings leave one of its options no effect, as a sentence, or NULL. */
	const char *(*ignores)(const Settings *settings, const char *option);
} Descriptor;

/*
 * Describes a whole depth view by one vector of unit length, which needs no codebook and follows
 * the encoded descriptors in the result.
 */
typedef struct GlobalDescriptor
{
	const char *name;
	const Option *options;
	int dim;

	/* Its part of the squared length that those after it in the table leave; 0 switches it off. */
	float (*share)(const Settings *settings);
	void (*describe)(const View *view, float *out);
} GlobalDescriptor;
