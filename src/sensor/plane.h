/* The large planes of a frame, by random sample consensus on a coarse grid of its points. */
#pragma once

#include "image/lens.h"

typedef struct Plane
{
	Vec3 normal; /* of unit length, on the camera's side */
	double offset;
	float roughness; /* the root mean square height of its points, in pixel widths */
	int points;
} Plane;

static inline double
plane_height(const Plane *plane, Vec3 point)
{
	return vec3_dot(plane->normal, point) + plane->offset;
}

/* What rises less than this many pixel widths from a plane is its noise or its warp. */
static inline float
plane_clearance(const Plane *plane)
{
	return 1.5F + 3 * plane->roughness;
}

#define NO_PLANE (-1)

typedef struct GridPoint
{
	Vec3 point;
	float width; /* of a pixel there */
	int column, row;
	int plane; /* the number of the plane that it lies on, or NO_PLANE */
} GridPoint;

typedef struct PointGrid
{
	int columns, rows;
	int count;         /* of the cells with data */
	GridPoint *points; /* in reading order */
	float tolerance;   /* how far from a plane its points may be, in pixel widths */
} PointGrid;

/* At most `side` cells each way, in scratch memory. The noise is in pixel widths. */
PointGrid point_grid(const Image *image, const Lens *lens, int side, float noise);

/* The plane with the most points that are on no other yet. It may have none. Marks them. */
Plane take_plane(PointGrid *grid, int number);
