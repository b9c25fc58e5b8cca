/* The surface that a cloud's points lie on, from a plane through each one's neighbours. */
#pragma once

#include "cloud/cloud.h"
#include "geometry/kd_tree.h"

#define SPREAD_POINTS 1000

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
 * Fails unless the first SPREAD_POINTS of a sample spread in two directions. Returns how far they
 * spread in the third, as a share of their radius.
 */
double require_surface(const Cloud *sample);
