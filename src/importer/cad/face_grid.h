/* A grid over a curved face's parameters, as fine as its bends call for. */
#pragma once

#include "geometry/space.h"
#include "importer/cad/kernel.h"

#define MAX_FACE_POINTS 1000000
#define NEAREST_LINES 0.3 /* in cells */

/* A point of the face. */
typedef struct Site
{
	FacePoint point;
	Vec3 spot, normal; /* of the surface itself, which a point of the outline may lie beside */
} Site;

Site site_at(const BodyFace *face, double u, double v);

/* Between their normals; 0 at a pole, where there is none. */
double angle_between(const Site *a, const Site *b);

/* Places along one axis, in cells and in order. */
typedef struct Lines
{
	double *at;
	size_t count;
} Lines;

/*
 * The parameters are stretched into cells, of which 1 x 1 is about as large as a facet may be. So
 * cells are long where the surface is straight, as along a tube.
 */
typedef struct Grid
{
	double stretch[2];
	Lines lines[2];
	Lines probes[2]; /* the lines and a spline's knots, between which no detail can hide */
	bool has_knots;
} Grid;

/* Returns scratch memory. */
Grid grid_of(const BodyFace *face);

static inline double
in_cells(const Grid *grid, const FacePoint *point, int axis)
{
	return point->uv[axis] * grid->stretch[axis];
}

/* The first line that is not below a place, or the last. */
size_t line_from(const Lines *lines, double at);
double nearest_line(const Lines *lines, double at);
