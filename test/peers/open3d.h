/* Open3D's global registration and its distances to a mesh, for benchmarks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct PeerMesh
{
	const float *vertices;
	size_t vertex_count;
	const uint32_t *triangles;
	size_t triangle_count;
} PeerMesh;

/*
 * As in its tutorial: both are sampled and thinned on a grid, then FPFH, RANSAC and point-to-plane
 * ICP. A query with no triangles is a cloud. Writes the first three rows of the 4x4 matrix.
 */
void open3d_align(PeerMesh query, PeerMesh target, double voxel, double matrix[3][4]);

/* From each vertex of `points` to the mesh, by RaycastingScene. */
void open3d_distances(PeerMesh points, PeerMesh mesh, float *out);
