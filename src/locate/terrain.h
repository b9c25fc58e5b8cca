/*
 * A frame that is prepared for the search: shrunk to the detail that matters, with normals, its
 * noise, the borders at which one object may end and another begin, and its large planes.
 */
#pragma once

#include "locate/look.h"
#include "sensor/plane.h"

#define MAX_BACKDROPS 8

/* A mesh is no part of a plane that is this many of its diameters across. */
#define TOO_WIDE 1.15

typedef struct Cell
{
	float z;         /* 0 where there is no data */
	float measured;  /* the same, before any ramp was made a step */
	float normal[3]; /* zero there, and on both sides of a jump */
	float span;      /* how far across the floor or wall is that it lies on, or 0 */
	int32_t patch;   /* its region between jumps and hollow creases, or -1 */
	int32_t core;    /* its region once the patches have lost their edges and narrow necks, or -1 */
	int32_t blob;    /* its region between jumps, or -1 */
	int8_t backdrop; /* the number of that floor or wall, if it has a span */
	bool near_border;
} Cell;

typedef struct Regions
{
	int count, *sizes;
} Regions;

#define MARK_BORDER 1  /* it is near one */
#define MARK_CLAIMED 2 /* an object that is found explains it */
#define MARK_BITS 2

#define NO_NORMAL (-128)

/* The upper half of the span's bits, and then the normal's x and y in a signed byte each. */
static inline int32_t
cell_facing(const Cell *cell)
{
	int x = cell->normal[2] != 0 ? (int) (127 * cell->normal[0]) : NO_NORMAL;
	int32_t span;

	memcpy(&span, &cell->span, sizeof(span));
	return (span & ~0xffff) | (x & 0xff) << 8 | ((int) (127 * cell->normal[1]) & 0xff);
}

typedef struct Terrain
{
	int stride; /* a cell is this many of the frame's pixels wide */
	int width, height;
	Lens lens;
	float noise; /* the deviation of the distances, in widths of a cell */
	float swell; /* the same, with the longer waves */
	float blur;  /* the deviation of the camera's, in cells */
	Cell *cells;
	Regions patches, cores;
	Plane backdrops[MAX_BACKDROPS];

	/* What the kernels read of each cell, packed for them. */
	float *depths;
	int32_t *facings; /* see cell_facing() */
	int32_t *marks;   /* its patch << MARK_BITS, and the two flags */
} Terrain;

/*
 * The frame has a camera. A plane that is too wide for the `largest` diameter is in no region, and
 * one that is too wide for the `usual` is in regions of its own. In scratch memory.
 */
Terrain terrain_create(const DepthImage *frame, int stride, double usual, double largest);

/* NULL outside the frame. */
static inline const Cell *
terrain_cell(const Terrain *terrain, int x, int y)
{
	return box_holds((PixelBox){0, 0, terrain->width, terrain->height}, x, y)
			   ? &terrain->cells[y * terrain->width + x]
			   : NULL;
}

static inline bool
cell_has_normal(const Cell *cell)
{
	return cell->normal[2] != 0;
}

static inline bool
cell_is_backdrop(const Cell *cell, double diameter)
{
	return cell->span > TOO_WIDE * diameter;
}

/*
 * How far from an object's surface its measured points may lie: part of a cell, a multiple of the
 * noise, and a little of its diameter, since neither a mesh nor a camera's calibration is exact.
 */
static inline double
terrain_tolerance(const Terrain *terrain, double z, double diameter)
{
	return pixel_width(&terrain->lens, (float) z) * (0.4 + 1.6 * terrain->noise) + 0.006 * diameter;
}

/* A second difference past this, in widths of a cell, is a jump from one surface to another. */
static inline float
terrain_jump(const Terrain *terrain)
{
	return 2.5F + 6 * terrain->noise;
}

/* Numbers the connected regions of a mask from 0, and the rest -1. Returns how many there are. */
int label_regions(const uint8_t *mask, int width, int height, int32_t *labels);

/* Fills in `backdrops`, and each cell's span. */
void find_backdrops(Terrain *terrain, const Image *distance);
