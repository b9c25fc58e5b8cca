/*
 * The part of one mesh's surface that does not lie on another's. Samples would miss a small hole in
 * a large face, so each triangle is cut up: what lies within the allowance of the other mesh's
 * nearest triangle is taken away, and the rest is treated likewise. What is left has sharp
 * outlines.
 */
#pragma once

#include "match/gauge.h"

/* In the other mesh's frame and unit. */
typedef struct Changes
{
	size_t count, capacity;
	Mat3 *triangles; /* their corners, from mem_alloc() */
	double area;

	/* The point that is farthest from the other mesh; a changed one, if there is any. */
	double largest;
	Vec3 farthest;
} Changes;

Changes find_changes(const Gauge *gauge);

/* From mem_alloc(). There is at least one triangle. */
Mesh changes_mesh(const Changes *changes, const char *unit);

/*
 * Whether merging the assembly's bodies into `merged`, which has fewer, explains the loss of these
 * faces. They are on the assembly's surface, once `back` has moved them.
 */
bool lost_by_merging(const Changes *lost, const Motion *back, const Mesh *assembly,
					 const Mesh *merged);
