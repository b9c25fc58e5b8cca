#include "match/step.h"

/* In radians, radii or growth: the equations hold for small steps only. */
#define LONGEST_STEP 0.3

/* As a share of the damping, what holds the points still in every direction. */
#define FRICTION 1e-3

Motion
equations_solve(const Equations *equations, bool free_scale, double damping)
{
	int count = free_scale ? UNKNOWNS : UNKNOWNS - 1;
	double m[UNKNOWNS][UNKNOWNS + 1], x[UNKNOWNS] = {0}, longest = LONGEST_STEP;
	double weight = equations->m[3][3] + equations->m[4][4] + equations->m[5][5];

	if (!(weight > 0 && isfinite(weight)))
		return NO_MOTION;
	for (int r = 0; r < count; r++)
	{
		for (int c = 0; c <= UNKNOWNS; c++)
			m[r][c] = equations->m[MIN(r, c)][MAX(r, c)] / weight;
		m[r][r] += damping * (m[r][r] + FRICTION);
	}

	/* The matrix is positive definite, so elimination needs no pivots. */
	for (int pivot = 0; pivot < count; pivot++)
		for (int r = 0; r < count; r++)
		{
			double factor = r == pivot ? 0 : m[r][pivot] / m[pivot][pivot];

			for (int c = pivot; c <= UNKNOWNS; c++)
				m[r][c] -= factor * m[pivot][c];
		}
	for (int r = 0; r < count; r++)
	{
		x[r] = m[r][UNKNOWNS] / m[r][r];
		if (!isfinite(x[r]))
			return NO_MOTION;
		longest = fmax(longest, fabs(x[r]));
	}

	double share = LONGEST_STEP / longest;
	Ball ball = equations->ball;

	return motion_taking(mat3_from_quaternion(2, vec3_scale(vec3(x[0], x[1], x[2]), share)),
						 exp(share * x[6]), ball.centre,
						 vec3_step(ball.centre, vec3(x[3], x[4], x[5]), share * ball.radius));
}
