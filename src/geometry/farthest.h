/* The inner loop of fitting a box: the points that lie farthest along its axes. */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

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
