/*
 * The connected solids of a mesh. Closed solids are apart even if they touch or overlap, a cavity
 * stays with its solid, and open pieces that meet are one body.
 */
#pragma once

#include "mesh/mesh.h"

/* In the order of their first triangles. Each has an area. */
typedef struct Bodies
{
	Mesh mesh;
	uint32_t count;
	uint32_t *starts;    /* body b has the triangles from starts[b] up to starts[b + 1] */
	uint32_t *triangles; /* numbers in the mesh; some that have no area may be in no body */
	uint32_t *numbers;   /* work space for mesh_subset() */
} Bodies;

/* Both return scratch memory, and refer to the mesh's. */
Bodies mesh_bodies(const Mesh *mesh);

/* It has the mesh's coordinates, origin and unit. */
Mesh body_mesh(const Bodies *bodies, uint32_t body);
