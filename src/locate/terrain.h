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

typedef struct Terrain
{
	int stride; /* a cell is this many of the frame's pixels wide */
	int width, height;
	Lens lens;
	float noise; /* the deviation of the distances, in widths of a cell */
	float blur;  /* the deviation of the camera's, in cells; 0 if it is slight */
	Cell *cells;
	Regions patches, cores;
	Plane backdrops[MAX_BACKDROPS];
} Terrain;

/* The frame has a camera. Planes are too wide for meshes up to `largest`. In scratch memory. */
Terrain terrain_create(const DepthImage *frame, int stride, double largest);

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
