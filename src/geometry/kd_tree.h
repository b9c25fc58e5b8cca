/* The nearest neighbours among many points in space (Friedman, Bentley and Finkel 1977). */
#pragma once

#include "geometry/space.h"

#define MAX_NEIGHBOURS 256

typedef struct KdTree KdTree;

typedef struct Neighbour
{
	double squared_distance;
	float point[3];
	uint32_t number; /* its place among the points that the tree was built from */
} Neighbour;

/* Copies the points, which are finite. Returns scratch memory. */
KdTree *kd_tree_build(const float *points, uint32_t count);

/* The number of the tree's i-th point. Searches in this order are the fastest. */
uint32_t kd_tree_point(const KdTree *tree, uint32_t i);

/*
 * Writes the `wanted` nearest points, or all if they are fewer, nearest first, and returns how
 * many. A point of the tree is its own nearest neighbour.
 */
int kd_tree_nearest(const KdTree *tree, const float place[3], int wanted, Neighbour *out);
