/* The surface that a cloud's points lie on, from a plane through each one's neighbours. */
#pragma once

#include "cloud/cloud.h"
#include "geometry/kd_tree.h"

#define USUAL_NEIGHBOURS 16

/* The plane of least squares (Hoppe et al. 1992). */
typedef struct LocalPlane
{
	Vec3 centre;      /* of the neighbours, without the cloud's origin */
	Vec3 normal;      /* of unit length and either sign, or zero if they lie on one line */
	double radius;    /* the distance to the farthest of them */
	double roughness; /* their standard deviation from the plane */
} LocalPlane;

/* There is at least one neighbour. */
LocalPlane plane_through(const Neighbour *neighbours, int count);
LocalPlane local_plane(const KdTree *tree, const float place[3], int neighbours);

/*
 * The cloud with estimated normals, in scratch memory. Those of a view point to its camera, and
 * others away from the cloud's middle.
 */
Cloud cloud_with_normals(const Cloud *cloud, int neighbours);

/* Fails unless the first points of a sample spread in two directions. `what` names the cloud. */
void require_surface(const Cloud *sample, const char *what);
