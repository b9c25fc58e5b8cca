/*
 * Refines a motion by iterating closest points (Besl and McKay 1992). A gap d costs
 * d^2 / (1 + d^2 / w^2) (Geman and McClure 1987), so points that are much farther off than the
 * width w have no say, and the fit follows what agrees. The width shrinks as the fit improves.
 */
#pragma once

#include "geometry/motion.h"
#include "match/nearest.h"

/* Points of one surface, and the other surface that they should lie on. */
typedef struct Probes
{
	const Vec3 *points;
	int count;
	SurfaceTree *other;

	/*
	 * Either may be NULL. They give a gap that is no fault, for each point and for each of the
	 * other surface's triangles, in that one's unit. It widens the width there.
	 */
	const float *slack, *other_slack;
} Probes;

/* A motion takes the first surface to the second. Gaps and widths are in the second one's unit. */
typedef struct Fitting
{
	Probes sides[2]; /* the points of the first surface; those of the second, which may be none */
	Ball ball;       /* around the first surface */
	bool free_scale;
} Fitting;

/* The width halves with each step. It may be INFINITY throughout, which gives least squares. */
typedef struct Schedule
{
	double first_width, last_width;
	int steps; /* at most */
} Schedule;

/* Returns the mean cost at the last width that it reached. */
double refine_motion(const Fitting *fitting, Motion *motion, Schedule schedule);

/* The cost of one point. */
double probe_cost(const Fitting *fitting, const Motion *motion, int side, int point, double width);

/* The mean cost, or INFINITY as soon as it must pass `bound`. */
double motion_cost(const Fitting *fitting, const Motion *motion, double width, double bound);

/* The same fitting, with at most so many points of each side. */
static inline Fitting
fitting_with(Fitting fitting, int count)
{
	for (int side = 0; side < 2; side++)
		fitting.sides[side].count = MIN(fitting.sides[side].count, count);
	return fitting;
}
