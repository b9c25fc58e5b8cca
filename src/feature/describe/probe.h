/*
 * Samples of all of a mesh's surface, hidden or not.
 *
 * The posed mesh is stretched until it is about as wide along each of its axes (Kazhdan, Funkhouser
 * and Rusinkiewicz 2004). That opens up the section of a long bar and the rim of a thin washer.
 * Rays along the four diagonals of a cube then cross it. Nothing here depends on the mesh's
 * winding, nor on how flat faces are cut up.
 */
#pragma once

#include "mesh/pose.h"

/* In the stretched frame. The outer hits have a mean of 0, and a root mean square radius of 1. */
typedef struct RayHit
{
	float place[3];
	float normal[3];

	/* Of all hits but the first of a ray: the chord from the one before it, in bounding radii. */
	float chord;
	uint8_t diagonal;
	uint8_t before, after; /* so many other hits on its ray */
} RayHit;

typedef struct Probe
{
	size_t count;
	const RayHit *hits; /* ray by ray; their normals point either way */

	/* The two ends of each ray, which may be one hit. Their normals point out of the mesh. */
	size_t outer_count;
	const RayHit *outer;

	float shrinking[3]; /* what gives each axis its true proportion again; the largest is 1 */
} Probe;

/* The pose follows the shape. The result is in scratch memory, and may have no hits. */
Probe probe_mesh(const Mesh *mesh, const Pose *pose);

/* The direction of the rays. */
Vec3 probe_diagonal(int number);

static inline float
dot3(const float *a, const float *b)
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
