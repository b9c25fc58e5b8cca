#include "match/align.h"

/* A step's turn, shift and growth. */
#define UNKNOWNS 7

/* Distances below this are rounding error, and have no direction. */
#define CONTACT 1e-6

/* A step that leaves more than this share of the error is the last. */
#define STALLED 0.98

/* A point of the first surface, once moved, and its partner on the second. */
typedef struct Match
{
	Vec3 moved, gap, normal;
} Match;

/* The normal equations of a Gauss-Newton step, with the right-hand side as the last column. */
typedef struct Equations
{
	double m[UNKNOWNS][UNKNOWNS + 1];
	double error;
} Equations;

static Vec3
move_forward(const Alignment *alignment, Vec3 point)
{
	return vec3_step(alignment->shift, mat3_apply(&alignment->turn, point), alignment->scale);
}

static inline __attribute__((always_inline)) Match
match_point(const Probed sides[2], const Alignment *alignment, int side, Vec3 point)
{
	if (side == 0)
	{
		Vec3 moved = move_forward(alignment, point);
		Nearest nearest = surface_nearest(sides[1].tree, moved);

		return (Match){moved, vec3_sub(moved, nearest.point), nearest.normal};
	}

	Vec3 back = mat3_apply_transposed(&alignment->turn, vec3_sub(point, alignment->shift));
	Nearest nearest = surface_nearest(sides[0].tree, vec3_scale(back, 1 / alignment->scale));
	Vec3 moved = move_forward(alignment, nearest.point);

	return (Match){moved, vec3_sub(moved, point), mat3_apply(&alignment->turn, nearest.normal)};
}

double
squared_gap(const Probed sides[2], const Alignment *alignment, int side, Vec3 point)
{
	Vec3 gap = match_point(sides, alignment, side, point).gap;

	return vec3_dot(gap, gap);
}

double
alignment_error(const Probed sides[2], const Alignment *alignment, int count, double bound)
{
	double mean = 0;

	for (int i = 0; i < 2 * count && mean <= bound; i++)
	{
		check_interrupts();
		mean += squared_gap(sides, alignment, i % 2, sides[i % 2].points[i / 2]) / (2 * count);
	}
	return mean <= bound ? mean : INFINITY;
}

static Equations
linearise(const Probed sides[2], const Alignment *alignment, int count)
{
	Equations equations = {0};
	double weight = 0.5 / count;

	for (int i = 0; i < 2 * count; i++)
	{
		Match match = match_point(sides, alignment, i % 2, sides[i % 2].points[i / 2]);
		double distance = vec3_length(match.gap);
		Vec3 n = distance > CONTACT ? vec3_scale(match.gap, 1 / distance) : vec3_unit(match.normal);
		Vec3 torque = vec3_cross(match.moved, n);
		double row[UNKNOWNS + 1] = {torque.x,
									torque.y,
									torque.z,
									n.x,
									n.y,
									n.z,
									vec3_dot(match.moved, n),
									-vec3_dot(match.gap, n)};

		check_interrupts();
		for (int r = 0; r < UNKNOWNS; r++)
			for (int c = 0; c <= UNKNOWNS; c++)
				equations.m[r][c] += weight * row[r] * row[c];
		equations.error += weight * distance * distance;
	}
	return equations;
}

/* Damping (Levenberg 1944) keeps the matrix positive definite, so elimination needs no pivots. */
static Alignment
take_step(Alignment from, Equations equations, double damping)
{
	double(*m)[UNKNOWNS + 1] = equations.m, x[UNKNOWNS];

	for (int r = 0; r < UNKNOWNS; r++)
		m[r][r] += damping;
	for (int pivot = 0; pivot < UNKNOWNS; pivot++)
		for (int r = 0; r < UNKNOWNS; r++)
		{
			double factor = r == pivot ? 0 : m[r][pivot] / m[pivot][pivot];

			for (int c = pivot; c <= UNKNOWNS; c++)
				m[r][c] -= factor * m[pivot][c];
		}
	for (int r = 0; r < UNKNOWNS; r++)
		x[r] = CLAMP(m[r][UNKNOWNS] / m[r][r], -0.3, 0.3);

	Alignment step = {
		mat3_from_quaternion(2, vec3(x[0], x[1], x[2])), {x[3], x[4], x[5]}, exp(x[6])};

	return (Alignment){mat3_product(&step.turn, &from.turn), move_forward(&step, from.shift),
					   step.scale * from.scale};
}

Alignment
refine_alignment(const Probed sides[2], Alignment start, int count, int steps)
{
	Equations equations = linearise(sides, &start, count);
	double damping = 1e-5;

	for (; steps > 0 && equations.error > CONTACT * CONTACT / 10 && damping < 1; steps--)
	{
		Alignment next = take_step(start, equations, damping);
		Equations after = linearise(sides, &next, count);
		bool stalled = after.error > STALLED * equations.error;

		if (after.error >= equations.error)
		{
			damping *= 400;
			continue;
		}
		start = next;
		equations = after;
		damping = fmax(damping / 10, 1e-7);
		if (stalled)
			break;
	}
	start.error = equations.error;
	return start;
}
