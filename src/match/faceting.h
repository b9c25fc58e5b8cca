/*
 * How far the surface that a mesh was made from may lie from each of its triangles. A chord of
 * width w, in a curve that bends by the angle t from one chord to the next, falls short of it by
 * t w / 8. A sharp crease is taken to be meant, and so is a face that is much wider than those
 * beside it. So this slack is wide where a facet stands for a curve, and zero on a flat surface.
 */
#pragma once

#include "mesh/mesh.h"

typedef struct Faceting
{
	float *slack;    /* of each triangle, from mem_alloc() */
	float usual;     /* what nine in ten of those that have any stay within */
	double rounding; /* how far a file's digits may have moved any vertex */
} Faceting;

Faceting mesh_faceting(const Mesh *mesh);
