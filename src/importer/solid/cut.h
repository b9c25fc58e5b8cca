/* Takes one body out of another, by the formula in subtract.h. */
#pragma once

#include "geometry/space.h"
#include "importer/solid/crossings.h"
#include "mesh/builder.h"

/*
 * A cutter that is flush with a face must leave no film there, though both were rounded to floats.
 * So the cut is decided with a cutter that is larger by this share of the largest coordinate, which
 * is some ten steps of a float. Each cutter grows by up to twice that, and no two alike, so that
 * they are not flush with each other. In the end, vertices go where the true cutters put them.
 */
#define GROWTH 1e-6

/* Each vertex has its true place, and one on the grid by which all is decided. */
typedef struct Body
{
	MeshBuilder mesh;
	GridPoint *points;
} Body;

/* Both are welded and face outwards. `reach` is the largest true coordinate. */
void subtract_body(Body *body, const Body *cutter, double reach);

static inline Vec3
vertex_of(const MeshBuilder *builder, size_t vertex)
{
	const double *at = builder->vertices + 3 * vertex;

	return vec3(at[0], at[1], at[2]);
}

static inline void
set_vertex(double *vertex, Vec3 at)
{
	memcpy(vertex, &at, sizeof(at));
}

static inline Vec3
normal_of(const MeshBuilder *builder, const uint32_t *corners)
{
	Vec3 first = vertex_of(builder, corners[0]);

	return vec3_cross(vec3_sub(vertex_of(builder, corners[1]), first),
					  vec3_sub(vertex_of(builder, corners[2]), first));
}

static inline GridPoint
nearest_point(Vec3 at)
{
	return (GridPoint){{llrint(at.x), llrint(at.y), llrint(at.z)}};
}
