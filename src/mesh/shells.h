/* A shell is a connected surface: a solid's outside, a cavity's wall, or an open piece. */
#pragma once

#include "mesh/surface.h"

typedef struct Shells
{
	Surface surface;
	uint32_t count;
	uint32_t *shell; /* of each triangle of the surface, numbered in the order of first triangles */
	bool *flipped;   /* of each triangle: it is wound against its shell's first */
	bool *open;      /* of each shell: an edge has an odd number of triangles, or it has one side */
	bool closed;     /* there are shells, and none is open */

	Surface whole;     /* with any repeated triangles that `surface` leaves out */
	uint32_t *kept_as; /* the triangle that each of those became, or NULL if they are the same */
} Shells;

/* Returns scratch memory. */
Shells find_shells(const Mesh *mesh);

/* Makes one shell of open ones that share a place: the faces of a solid with T-junctions. */
void join_open_shells(Shells *shells);

/* Wound as its shell is. */
static inline Mat3
shell_corners(const Shells *shells, size_t triangle)
{
	Mat3 c = surface_corners(&shells->surface, triangle);

	return shells->flipped[triangle] ? (Mat3){{c.row[0], c.row[2], c.row[1]}} : c;
}
