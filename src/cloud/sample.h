/* Fewer points that stand for a surface or a cloud. The same seed gives the same points. */
#pragma once

#include "cloud/cloud.h"

/*
 * Points of a mesh, with their triangles' normals, spread evenly by area, as is each prefix of
 * them. If `triangles` is not NULL, it receives the number of each one's triangle. Returns scratch
 * memory, and fails on a mesh with no area.
 */
Cloud mesh_sample(const Mesh *mesh, uint32_t count, uint64_t seed, uint32_t *triangles);

/*
 * So many of a cloud's points, or all if it has fewer, each as likely as any other. Each prefix of
 * them is a fair sample too. Returns scratch memory, and is not organised.
 */
Cloud cloud_sample(const Cloud *cloud, uint32_t count, uint64_t seed);

/*
 * The same, less the points that repeat an earlier one, as the corners of a mesh's triangles do.
 * They would pass for each other's nearest neighbours.
 */
Cloud cloud_distinct_sample(const Cloud *cloud, uint32_t count);

/* A ball that holds the object, whatever strays lie around it, from the first thousand points. */
Ball sample_ball(const Cloud *sample);

/*
 * Poisson-disc thinning that keeps creases and small faces (after Vidal et al. 2018): a surfel
 * stays unless an earlier one that stays is within `spacing` and has nearly its normal, or the
 * opposite. Writes those that stay, up to `room` of them, and returns how many. `out` may be
 * `surfels`.
 */
size_t thin_surfels(const Surfel *surfels, size_t count, double spacing, Surfel *out, size_t room);
