/* Triangles laid out for vector code: no indices to follow, and one triangle in each lane. */
#pragma once

#include "mesh/space.h"
#include "mesh/views.h"

#define BLOCK_TRIANGLES 16

/* Blocks that stay in the processor's cache while they are used. */
#define CHUNK_BLOCKS 256
#define CHUNK_TRIANGLES ((size_t) CHUNK_BLOCKS * BLOCK_TRIANGLES)

typedef struct TriangleBlock
{
	float corner[3][3][BLOCK_TRIANGLES]; /* by corner, axis and triangle */
} TriangleBlock;

static inline size_t
blocks_needed(size_t triangles)
{
	return (triangles + BLOCK_TRIANGLES - 1) / BLOCK_TRIANGLES;
}

/*
 * Copies up to CHUNK_TRIANGLES triangles from `first` on, as (vertex - centre) / radius in the
 * mesh's own axes. Spare lanes hold triangles with no area. Returns the number of blocks.
 */
size_t fill_chunk(const Mesh *mesh, const Pose *pose, size_t first, TriangleBlock *blocks);

/* The corners of a triangle, one in each row. */
static inline Mat3
mesh_corners(const Mesh *mesh, size_t triangle)
{
	const uint32_t *index = mesh->triangles + 3 * triangle;

	return (Mat3){{vec3_load(mesh->vertices + 3 * (size_t) index[0]),
				   vec3_load(mesh->vertices + 3 * (size_t) index[1]),
				   vec3_load(mesh->vertices + 3 * (size_t) index[2])}};
}

/* Along the normal, and as long as twice the area. */
static inline Vec3
triangle_normal(const Mat3 *corners)
{
	return vec3_cross(vec3_sub(corners->row[1], corners->row[0]),
					  vec3_sub(corners->row[2], corners->row[0]));
}

static inline bool
triangle_has_area(const Mat3 *corners)
{
	Vec3 normal = triangle_normal(corners);

	return vec3_dot(normal, normal) > 0;
}

__attribute__((noreturn)) void fail_no_area(void);

static inline Mat3
pose_axes(const Pose *pose)
{
	return (Mat3){{vec3_load(pose->axes[0]), vec3_load(pose->axes[1]), vec3_load(pose->axes[2])}};
}
