/* Where a surface lies and how far it extends, whatever its tessellation. */
#pragma once

#include "mesh/measure.h"

/* The principal axes are in rows, longest first. */
typedef struct Spread
{
	Vec3 centroid;
	Mat3 axes;
	double variances[3];
} Spread;

Spread surface_spread(const Mesh *mesh);

/* The longest offset to the surface, less its part along `axis`, a unit vector or zero. */
Vec3 farthest_offset(const Mesh *mesh, Vec3 centre, Vec3 axis);
