/* Meshes made of rectangular blocks, whose measures have closed forms. */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

typedef struct Block
{
	double low[3], high[3];
} Block;

double block_volume(const Block *block);

/*
 * A soup: every triangle has vertices of its own and a random winding, faces have random diagonals,
 * and the triangles come in a random order. Then it is turned.
 */
Mesh blocks_mesh(const Block *blocks, size_t count, const Mat3 *turn, Rng *rng);

/* The same as a program writes it: block after block, each wound outwards. */
Mesh blocks_in_order(const Block *blocks, size_t count, const Mat3 *turn, Rng *rng);

/* The triangles of both, each with the vertices that it had. */
Mesh joined_mesh(const Mesh *first, const Mesh *second);
