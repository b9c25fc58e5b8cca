#include "match/refine.h"

#include "match/step.h"

/* Partners are looked for within so many widths, where the cost is within 6% of its most. */
#define REACH 4

/* Gaps below this share of the radius are rounding error, and have no direction. */
#define CONTACT 1e-6

/* At the last width, a step that leaves more than this share of the cost is the last. */
#define STALLED 0.98

/*
 * Gaps within the slack are not random: they pull two meshes' facets into step. So a point counts
 * less once the width is under this many times its slack, and flat faces decide where they can.
 */
#define DISTRUST 30

/* The cosine of the widest angle at which a point is straight above a triangle. */
#define STRAIGHT 0.95

#define FIRST_DAMPING 1e-4
#define LEAST_DAMPING 1e-6
#define MOST_DAMPING 10

/* A point of the first surface, once moved, and how it stands to its partner on the second. */
typedef struct Match
{
	Vec3 moved, direction; /* from the partner; a unit vector */
	double distance;       /* INFINITY if it has none */
	double height;         /* along the direction */
	double slack;
	const struct Leaf *leaf; /* that holds the partner */
} Match;

/* The slack where a point meets the other surface. Past a flat face's edge, the next face's. */
static double
other_slack(const Probes *probes, Vec3 point, const Nearest *nearest)
{
	if (!probes->other_slack || isinf(nearest->distance))
		return 0;
	if (fabs(vec3_dot(vec3_sub(point, nearest->point), nearest->normal)) >=
		STRAIGHT * nearest->distance)
		return probes->other_slack[nearest->triangle];
	return surface_largest_near(probes->other, point, nearest->distance / STRAIGHT,
								probes->other_slack);
}

/* `last` is the point's match under a motion near this one, or NULL. */
static inline __attribute__((always_inline)) Match
match_point(const Fitting *fitting, const Motion *motion, int side, int i, double width,
			const Match *last)
{
	const Probes *probes = &fitting->sides[side];
	Vec3 own = probes->points[i];

	/* From the units of the two surfaces to the second one's. */
	double own_scale = side == 0 ? motion->scale : 1, other_scale = side == 0 ? 1 : motion->scale;
	double slack = probes->slack ? probes->slack[i] * own_scale : 0;
	Vec3 point =
		side == 0 ? motion_apply(motion, own)
				  : vec3_scale(mat3_apply_transposed(&motion->turn, vec3_sub(own, motion->shift)),
							   1 / other_scale);
	Nearest nearest =
		surface_nearest_after(probes->other, point, REACH * (width + slack) / other_scale,
							  &(Nearest){.leaf = last ? last->leaf : NULL});
	Match match = {side == 0 ? point : motion_apply(motion, nearest.point),
				   side == 0 ? nearest.normal : mat3_apply(&motion->turn, nearest.normal),
				   nearest.distance * other_scale,
				   .slack = slack + other_slack(probes, point, &nearest) * other_scale,
				   .leaf = nearest.leaf};
	Vec3 gap = vec3_sub(match.moved, side == 0 ? nearest.point : own);

	if (match.distance > CONTACT * fitting->ball.radius * motion->scale)
		match.direction = vec3_scale(gap, 1 / match.distance);
	match.height = vec3_dot(gap, match.direction);
	return match;
}

/* Returns the cost. The weight is that of iteratively reweighted least squares. */
static inline double
match_cost(const Match *match, double width, double *weight)
{
	if (isinf(match->distance))
	{
		*weight = 0;
		return width * width;
	}

	double share = 1 / (1 + match->slack / width), gap = match->distance * share;
	double say = 1 / (1 + (gap / width) * (gap / width));

	double trust = 1 / (1 + DISTRUST * match->slack / width);

	*weight = trust * share * share * say * say;
	return trust * gap * gap * say;
}

double
probe_cost(const Fitting *fitting, const Motion *motion, int side, int point, double width)
{
	Match match = match_point(fitting, motion, side, point, width, NULL);
	double weight;

	check_interrupts();
	return match_cost(&match, width, &weight);
}

double
motion_cost(const Fitting *fitting, const Motion *motion, double width, double bound)
{
	const Probes *sides = fitting->sides;
	double sum = 0, count = sides[0].count + sides[1].count;

	for (int i = 0; i < MAX(sides[0].count, sides[1].count) && sum <= bound * count; i++)
		for (int side = 0; side < 2; side++)
			if (i < sides[side].count)
				sum += probe_cost(fitting, motion, side, i, width);
	return sum <= bound * count ? sum / count : INFINITY;
}

static void
match_all(const Fitting *fitting, const Motion *motion, double width, const Match *last, Match *out)
{
	for (int side = 0; side < 2; side++)
		for (int i = 0; i < fitting->sides[side].count; i++)
		{
			check_interrupts();
			*out++ = match_point(fitting, motion, side, i, width, last ? last++ : NULL);
		}
}

static double
mean_cost(const Match *matches, int count, double width)
{
	double sum = 0, weight;

	for (int i = 0; i < count; i++)
		sum += match_cost(&matches[i], width, &weight);
	return sum / count;
}

static Motion
step_from(const Fitting *fitting, const Motion *motion, const Match *matches, int count,
		  double width, double damping)
{
	Equations equations = {
		{motion_apply(motion, fitting->ball.centre), fitting->ball.radius * motion->scale}};

	for (const Match *match = matches; match < matches + count; match++)
	{
		double weight;

		(void) match_cost(match, width, &weight);
		if (weight > 0)
			equations_add(&equations, match->moved, match->direction, match->height, weight);
	}

	Motion step = equations_solve(&equations, fitting->free_scale, damping);

	return motion_product(&step, motion);
}

double
refine_motion(const Fitting *fitting, Motion *motion, Schedule schedule)
{
	ScratchMark mark = scratch_mark();
	int count = fitting->sides[0].count + fitting->sides[1].count;
	Match *matches = scratch_alloc(count, sizeof(Match)),
		  *trial = scratch_alloc(count, sizeof(Match));
	double width = fmax(schedule.first_width, schedule.last_width), damping = FIRST_DAMPING;
	double exact = CONTACT * fitting->ball.radius * motion->scale / 3;

	match_all(fitting, motion, width, NULL, matches);
	for (int step = 0; step < schedule.steps && damping < MOST_DAMPING; step++)
	{
		width = step > 0 ? fmax(width / 2, schedule.last_width) : width;

		double before = mean_cost(matches, count, width);

		if (before < exact * exact)
		{
			width = schedule.last_width;
			break;
		}

		Motion next = step_from(fitting, motion, matches, count, width, damping);

		match_all(fitting, &next, width, matches, trial);

		double after = mean_cost(trial, count, width);
		bool last = width <= schedule.last_width;

		if (after < before)
		{
			Match *spare = matches;

			matches = trial;
			trial = spare;
			*motion = next;
			damping = fmax(damping / 10, LEAST_DAMPING);
		}
		else
			damping = fmin(100 * damping, last ? MOST_DAMPING : 1);
		if (last && after > STALLED * before && STALLED * after < before)
			break;
	}

	double cost = mean_cost(matches, count, width);

	scratch_release(mark);
	return cost;
}
