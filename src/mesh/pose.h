/* How a mesh is placed before the cameras. */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

/* The sphere that the image just contains, in the coordinates of mesh->vertices. */
typedef struct Pose
{
	float centre[3];
	float radius;
	float axes[3][3]; /* viewpoints are given in this frame; one axis in each row */

	/* The surface's along each axis, over the largest. Only for poses that follow the shape. */
	float deviations[3];
} Pose;

Pose make_pose(Vec3 centre, double radius, const Mat3 *axes);

/*
 * The thesis's: centre and half diagonal of the bounding box, in the mesh's own axes. Both poses
 * fail on a mesh with no area.
 */
Pose pose_from_bounds(const Mesh *mesh);

/*
 * Follows the shape, whatever its placement, tessellation and winding: the surface's centroid, the
 * farthest vertex, and the principal axes, longest first, pointed by their skewness. Higher moments
 * decide where axes are equally long or not skewed. The frame follows a reflection too, so it may
 * be left-handed: a mesh and its mirror image give the same views.
 */
Pose pose_from_surface(const Mesh *mesh);

/* The same for a mesh that stands: the last axis is `up`, a unit vector. */
Pose pose_standing(const Mesh *mesh, Vec3 up);

/* With a right-handed frame, so that the views of a mesh and of its mirror image differ. */
Pose pose_without_reflection(Pose pose);

static inline Mat3
pose_axes(const Pose *pose)
{
	return (Mat3){{vec3_load(pose->axes[0]), vec3_load(pose->axes[1]), vec3_load(pose->axes[2])}};
}
