#include "confirm/lay.h"

#include "match/step.h"

#define REFERENCES 16
#define PROPOSALS 2 /* from each */

/* Each stage refines so many of the best motions, for so many steps, with so many surfels. */
static const struct
{
	int motions, steps;
	size_t surfels;
	double width; /* of the gaps that count, in tolerances */
} stages[] = {{10, 3, 32, 4}, {4, 4, 64, 2.5}, {2, 4, 160, 1.5}};

/* Of the crop's size to that of the mean view, when the size is free. */
static const double view_ratios[] = {0.8, 1, 1.2};

/* Motions that are closer than this, in radii, are one. */
#define SAME_MOTION 0.15

typedef struct Trial
{
	Motion motion; /* from the camera to the likeness */
	double merit;
} Trial;

/* The weight of Geman and McClure. */
static inline double
robust_weight(double gap, double width)
{
	double fall = 1 / (1 + gap * gap / (width * width));

	return fall * fall;
}

/* One step of iterating closest points. A surfel past the likeness's edge is drawn back to it. */
static void
refine(const Glimpse *glimpse, const Likeness *likeness, size_t count, double tolerances,
	   bool free_size, Motion *motion)
{
	double width = tolerances * glimpse->tolerance * motion->scale;
	Equations equations = {
		{motion_apply(motion, glimpse->ball.centre), glimpse->ball.radius * motion->scale}};

	for (size_t i = 0; i < MIN(count, glimpse->count); i++)
	{
		Surfel placed = motion_apply_surfel(motion, glimpse->surfels[i]);
		Gap gap = gap_to(likeness, placed);

		if (gap.facing > 0)
			equations_add(&equations, placed.point, gap.normal, gap.height,
						  gap.facing * robust_weight(gap.height, width));
		if (gap.overhang > 0)
			equations_add(&equations, placed.point, gap.outwards, gap.overhang,
						  robust_weight(gap.overhang, 2 * width));
	}

	Motion step = equations_solve(&equations, free_size, 0.02);

	*motion = motion_product(&step, motion);
}

/* About the share of the surfels that lie on the likeness. */
static double
merit_of(const Glimpse *glimpse, const Likeness *likeness, size_t count, double tolerances,
		 const Motion *motion)
{
	double width = tolerances * glimpse->tolerance * motion->scale, sum = 0;

	for (size_t i = 0; i < MIN(count, glimpse->count); i++)
	{
		Gap gap = gap_to(likeness, motion_apply_surfel(motion, glimpse->surfels[i]));

		sum += fmax(gap.facing, 0) * robust_weight(fabs(gap.height) + gap.overhang, width);
	}
	return sum;
}

/* Moves the best distinct trials to the front, and returns how many there are. */
static int
keep_best(const Glimpse *glimpse, Trial *trials, int count, int most)
{
	int kept = 0;

	for (; kept < MIN(count, most); kept++)
	{
		int best = kept;

		for (int i = kept + 1; i < count; i++)
			best = trials[i].merit > trials[best].merit ? i : best;

		Trial chosen = trials[best];

		trials[best] = trials[kept];
		trials[kept] = chosen;
		for (int i = count - 1; i > kept; i--)
			if (motion_distance(&chosen.motion, &trials[i].motion, glimpse->ball) < SAME_MOTION)
				trials[i] = trials[--count];
	}
	return kept;
}

/* Appends the motions that the references vote for. Returns the new count. */
static int
propose(const Glimpse *glimpse, const Likeness *likeness, double radius, Trial *trials, int count)
{
	for (int reference = 0; reference < REFERENCES; reference++)
	{
		Proposal proposals[PROPOSALS];
		int found = propose_motions(likeness->index->table, &glimpse->voters,
									glimpse->surfels[reference], 1 / radius, proposals, PROPOSALS);

		for (int i = 0; i < found; i++)
			trials[count++].motion = proposals[i].motion;
	}
	return count;
}

Fit
lay_glimpse(const Glimpse *glimpse, const Likeness *likeness, double radius)
{
	Trial trials[COUNT_OF(view_ratios) * REFERENCES * PROPOSALS];
	Fit best = NO_FIT;
	bool free_size = radius == 0;
	int count = 0;

	if (likeness->count == 0)
		return best;
	likeness_prepare(likeness);
	if (!free_size)
		count = propose(glimpse, likeness, radius, trials, count);
	for (size_t i = 0; free_size && i < COUNT_OF(view_ratios); i++)
		count =
			propose(glimpse, likeness,
					glimpse->ball.radius / (view_ratios[i] * likeness->view_size), trials, count);
	for (size_t stage = 0; stage < COUNT_OF(stages); stage++)
	{
		for (Trial *trial = trials; trial < trials + count; trial++)
			trial->merit = merit_of(glimpse, likeness, stages[stage].surfels,
									1.5 * stages[stage].width, &trial->motion);
		count = keep_best(glimpse, trials, count, stages[stage].motions);
		for (Trial *trial = trials; trial < trials + count; trial++)
			for (int step = 0; step < stages[stage].steps; step++)
				refine(glimpse, likeness, stages[stage].surfels, stages[stage].width,
					   free_size && stage > 0, &trial->motion);
	}
	for (const Trial *trial = trials; trial < trials + count; trial++)
	{
		Fit fit = judge_motion(glimpse, likeness, &trial->motion, free_size);

		best = fit.odds > best.odds ? fit : best;
	}
	return best;
}
