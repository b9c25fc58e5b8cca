/* The inner loops of fitting a box: its farthest points, and the descent to a smaller one. */
#pragma once

#include "base/cpu.h"
#include "geometry/space.h"

#define BLOCK_POINTS 16

typedef struct PointBlock
{
	float x[BLOCK_POINTS], y[BLOCK_POINTS], z[BLOCK_POINTS];
} PointBlock;

/* Spare places of the last block repeat a point. */
typedef struct Points
{
	PointBlock *blocks;
	size_t count;
} Points;

/*
 * The numbers of the points that lie farthest back and farthest forward along each axis. Ties go to
 * the first, so every processor gives the same.
 */
DECLARE_KERNEL(void, farthest_points,
			   (const Points *points, const float axes[3][3], int32_t ends[3][2]));

/*
 * The volume of a box whose sides are padded. `spans` lead from the farthest point back to that
 * forward. *slope is how the volume's logarithm rises as the box turns about each axis of space.
 */
static inline double
box_cost(const Mat3 *axes, const Mat3 *spans, double padding, Vec3 *slope)
{
	double cost = 1;

	*slope = (Vec3){0};
	for (int i = 0; i < 3; i++)
	{
		double side = vec3_dot(spans->row[i], axes->row[i]) + padding;

		cost *= side;
		*slope = vec3_step(*slope, vec3_cross(axes->row[i], spans->row[i]), 1 / side);
	}
	return cost;
}

/* About the direction of `turn`, by about its length. */
static inline Mat3
turned_axes(const Mat3 *axes, Vec3 turn)
{
	Vec3 v = vec3_scale(turn, -0.5);

	return (Mat3){{vec3_by_quaternion(axes->row[0], 1, v), vec3_by_quaternion(axes->row[1], 1, v),
				   vec3_by_quaternion(axes->row[2], 1, v)}};
}

typedef struct FittedBox
{
	Mat3 axes;
	double cost;
} FittedBox;

/* A descent searches so many radians around its start. Every 40 steps narrow that tenfold. */
typedef struct Descent
{
	double radius;
	int steps;
} Descent;

/* Turns each box to the cheapest near it. It suits many boxes, and at most thousands of points. */
DECLARE_KERNEL(void, descend_boxes,
			   (const Points *points, double padding, Descent descent, FittedBox *boxes,
				int count));
