/* How far two meshes differ once one is moved, turned, rescaled and perhaps mirrored. */
#pragma once

#include "mesh/mesh.h"

typedef struct Comparison
{
	/*
	 * The root mean square distance from each surface to the other, as a share of their diameter:
	 * twice the distance from the centroid to the farthest vertex.
	 */
	double deviation;
	double scale;  /* the size of the second over that of the first */
	bool mirrored; /* only if a reflection fits clearly better than any rotation */
} Comparison;

Comparison mesh_compare(const Mesh *first, const Mesh *second);
