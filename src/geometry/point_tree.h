/* Finds which of many points in the plane lie in a triangle: boxes over the points in Z-order. */
#pragma once

#include "geometry/space.h"

/* Twice the area of the triangle, positive if it turns left. */
static inline double
turn(Point2 a, Point2 b, Point2 c)
{
	return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

typedef struct PointTree PointTree;

/* Returns scratch memory, which refers to the points. They are finite. */
PointTree *point_tree_build(const Point2 *points, uint32_t count);

/* Leaves a point out of later searches. It may be removed more than once. */
void point_tree_remove(PointTree *tree, uint32_t point);

/*
 * Calls visit for the points in or on a triangle that turns left, until it returns true. Returns
 * whether it did.
 */
bool point_tree_search(PointTree *tree, const Point2 triangle[3],
					   bool (*visit)(uint32_t point, void *arg), void *arg);

/* The number of boxes that all searches so far have looked at. */
uint64_t point_tree_work(const PointTree *tree);
