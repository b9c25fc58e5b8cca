/*
 * One Gauss-Newton step towards laying points on planes (Chen and Medioni 1992): the small turn,
 * shift and perhaps growth with the least weighted sum of squared heights.
 */
#pragma once

#include "geometry/motion.h"

#define UNKNOWNS 7

/* Start one with {ball}, a ball around the points. */
typedef struct Equations
{
	Ball ball;
	double m[UNKNOWNS][UNKNOWNS + 1]; /* the normal equations, with the right-hand side last */
} Equations;

/* The point lies `height` above a plane with this unit normal. */
static inline void
equations_add(Equations *equations, Vec3 point, Vec3 normal, double height, double weight)
{
	double unit = 1 / equations->ball.radius;
	Vec3 arm = vec3_scale(vec3_sub(point, equations->ball.centre), unit);
	Vec3 torque = vec3_cross(arm, normal);
	double row[UNKNOWNS + 1] = {
		torque.x,      torque.y, torque.z, normal.x, normal.y, normal.z, vec3_dot(arm, normal),
		-height * unit};

	for (int r = 0; r < UNKNOWNS; r++)
		for (int c = r & ~1; c <= UNKNOWNS; c++)
			equations->m[r][c] += weight * row[r] * row[c];
}

/*
 * The motion to apply after the one at hand. Damping (Marquardt 1963) shortens it, by about half at
 * 1. Where the planes let the points slide, they stay.
 */
Motion equations_solve(const Equations *equations, bool free_scale, double damping);
