/*
 * Every place where a grid of parallel rays crosses a surface, hidden ones too. They sample the
 * surface alike however it is cut into triangles or wound. A ray through an edge crosses only one
 * of its two triangles, and faces that coincide count once.
 */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

/* Rays along each side of the grid, which spans -1 to 1. */
#define RAY_GRID 40

/* A ray that has more keeps those nearest to its two ends. */
#define MOST_CROSSINGS 24

/* Grids are cast together, in one pass over the mesh. */
#define RAY_CAMERAS 4

typedef struct Crossing
{
	float depth;
	uint32_t triangle;
} Crossing;

typedef struct Ray
{
	int count;
	Crossing crossings[MOST_CROSSINGS]; /* by rising depth */
} Ray;

/*
 * A camera maps a vertex less `centre` to (across, down, depth), all from -1 to 1. Returns RAY_GRID
 * rows of RAY_GRID rays for each camera in turn, in scratch memory.
 */
const Ray *cast_rays(const Mesh *mesh, Vec3 centre, const Mat3 cameras[RAY_CAMERAS]);

/* Where the rays of a row or a column lie. */
static inline double
ray_place(int index)
{
	return (2.0 * index + 1) / RAY_GRID - 1;
}
