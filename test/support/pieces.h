/* Pieces, scans and edits of meshes, and how far a motion is from the true one. */
#pragma once

#include "cloud/cloud.h"

/* A random turn, and a shift of up to twice the length. */
Motion random_motion(double length, Rng *rng);

/* From mem_alloc(), like all meshes and clouds below. */
Mesh moved_mesh(const Mesh *mesh, const Motion *motion);

/* The part on one side of a random plane that has this share of the area. */
Mesh cut_piece(const Mesh *mesh, double share, Rng *rng);

/*
 * Random points of a mesh, with no normals, each off by Gaussian noise on every axis. The share of
 * them that are outliers lie anywhere in the mesh's bounding box.
 */
Cloud noisy_cloud(const Mesh *mesh, uint32_t count, double noise, double outliers, Rng *rng);

/*
 * The mesh with a cone of this height, or a pit if it is negative, at a random place. The cone's
 * base is as wide as its triangle allows, and at most `width`. *tip is set to its apex.
 */
Mesh pimpled_copy(const Mesh *mesh, double height, double width, Rng *rng, Vec3 *tip);

/* The diagonal of the bounding box. */
double mesh_diagonal(const Mesh *mesh);

/* The farthest that two motions put a vertex of the mesh apart. */
double motion_error(const Mesh *mesh, const Motion *a, const Motion *b);

/* The farthest from the target's surface that a motion puts any of 2,000 points of the piece. */
double surface_error(const Mesh *piece, const Motion *motion, const Mesh *target);
