#include "match/search.h"

#include "match/refine.h"

/* Of the highest peaks of one key's votes, so many that differ are tried. */
#define PEAKS 8
#define TRIES 2

#define SCREEN_POINTS 40
#define REFINE_POINTS 192
#define POLISH_POINTS 1024
#define MAX_JUDGED 256

/* A cost is a share of its most. A motion goes on if it costs at most this more than the least. */
#define PROMISING 0.1

/*
 * What a proposal may cost beyond the share that need not fit, once screened and before that. Of
 * 220 pieces and scans that found their place, 19 in 20 had such a proposal among their first 16.
 */
#define SCREENED_MARGIN 0.12
#define PROPOSED_MARGIN 0.15

/* A motion is clearly better than another if it fits so many more points. */
#define CLEAR_LEAD 2

/* A rival is dropped once the square of its lag is this many times what chance would make it. */
#define HOPELESS 12

#define EXACT 0.002 /* the cost of a point at a twentieth of the tolerance */

/* The search ends once the best has come up again so often, and so many keys have proposed. */
#define CONFIRMATIONS 4
#define LEAST_EFFORT 12

/* Sizes are tried in steps of 12%, which voting bridges. */
#define SCALE_STEP 1.1225
#define SCALE_STEPS 16

typedef struct Search
{
	const Piece *piece;
	Target *target;
	SearchPlan plan;
	Fitting fitting; /* keys and points in turn, and then the other points */

	Motion judged[MAX_JUDGED];
	int judged_count;
	double least_screened;

	Motion best;
	float *costs, *rival_costs; /* of each point */
	int confirmations;
	bool found, exact;
} Search;

static Fitting
fitting_of(const Piece *piece, Target *target, bool free_scale)
{
	Vec3 *points = scratch_alloc((size_t) piece->key_count + (size_t) piece->count, sizeof(Vec3));
	int count = 0;

	for (int i = 0; i < MAX(piece->key_count, piece->count); i++)
	{
		/* The last keys are those of small faces, so they are taken from both ends. */
		if (i < piece->key_count)
			points[count++] = piece->keys[i % 2 ? piece->key_count - 1 - i / 2 : i / 2].point;
		if (i < piece->count)
			points[count++] = piece->points[i];
	}
	return (Fitting){{{points, count, target->tree}}, piece->ball, free_scale};
}

static bool
are_near(const Search *search, const Motion *a, const Motion *b, double spacings)
{
	return motion_distance(a, b, search->piece->ball) <
		   spacings * search->piece->spacing * a->scale;
}

/* Returns how many more points' worth the rival costs than the best, or INFINITY if far more. */
static double
excess_cost(Search *search, const Motion *rival)
{
	double width = search->plan.tolerance * rival->scale, excess = 0, squares = 0;

	for (int i = 0; i < search->fitting.sides[0].count; i++)
	{
		double cost = probe_cost(&search->fitting, rival, 0, i, width) / (width * width);
		double more = cost - search->costs[i];

		search->rival_costs[i] = (float) cost;
		excess += more;
		squares += more * more;
		if (excess > CLEAR_LEAD && excess * excess > HOPELESS * squares)
			return INFINITY;
	}
	return excess;
}

static void
judge(Search *search, const Motion *rival)
{
	double excess = excess_cost(search, rival);
	bool first_mirror = search->found && motion_mirrors(rival) && !motion_mirrors(&search->best);

	if (fabs(excess) <= CLEAR_LEAD)
		search->confirmations++;
	if (search->found && excess >= (first_mirror ? -4 * CLEAR_LEAD : 0))
		return;

	float *spare = search->costs;

	if (excess < -CLEAR_LEAD)
		search->confirmations = 0;
	search->best = *rival;
	search->costs = search->rival_costs;
	search->rival_costs = spare;
	search->found = search->exact = true;
	for (int i = 0; i < search->fitting.sides[0].count; i++)
		search->exact &= search->costs[i] < EXACT;
}

/* Widths follow the motion's scale, so that shrinking the piece gains nothing. */
static double
refine_on(const Search *search, Motion *motion, int points, double first, double last, int steps)
{
	Fitting fitting = fitting_with(search->fitting, points);
	double scale = motion->scale;
	double cost = refine_motion(&fitting, motion, (Schedule){first * scale, last * scale, steps});

	return cost / (last * last * scale * fmin(scale, motion->scale));
}

static void
try_motion(Search *search, Motion motion)
{
	double spacing = search->piece->spacing, tolerance = search->plan.tolerance;
	double rough = fmax(spacing / 8, tolerance);
	double may_miss = 1 - search->plan.least_overlap, width = 4 * rough * motion.scale;
	Fitting few = fitting_with(search->fitting, SCREEN_POINTS);

	if (may_miss < 1 &&
		isinf(motion_cost(&few, &motion, width, (may_miss + PROPOSED_MARGIN) * width * width)))
		return;

	double cost = refine_on(search, &motion, SCREEN_POINTS, 4 * rough, rough, 4);

	if (cost > search->least_screened + PROMISING ||
		(may_miss < 1 && cost > may_miss + SCREENED_MARGIN))
		return;
	search->least_screened = fmin(search->least_screened, cost);
	for (int pass = 0; pass < 2; pass++)
	{
		double same = pass == 0 ? 0.1 : tolerance / spacing;

		if (search->found && are_near(search, &search->best, &motion, same))
		{
			search->confirmations++;
			return;
		}
		for (int i = 0; i < search->judged_count; i++)
			if (are_near(search, &search->judged[i], &motion, same))
				return;
		if (pass == 0)
			(void) refine_on(search, &motion, REFINE_POINTS, rough, tolerance, 10);
	}
	if (search->judged_count < MAX_JUDGED)
		search->judged[search->judged_count++] = motion;
	judge(search, &motion);
}

static void
try_proposals(Search *search, Surfel reference, double scale)
{
	const PairTable *table = target_table(search->target, search->piece->spacing * fabs(scale));
	Proposal proposals[PEAKS];
	int count = propose_motions(table, &search->piece->voters, reference, scale, proposals, PEAKS);

	for (int i = 0, tried = 0; i < count && tried < TRIES && !search->exact; i++)
	{
		bool differs = true;

		for (int k = 0; k < i; k++)
			differs &= !are_near(search, &proposals[k].motion, &proposals[i].motion, 2);
		if (differs)
			try_motion(search, proposals[i].motion);
		tried += differs;
	}
}

/* The next key that has not proposed. On odd turns, one that the best motion leaves off, if any. */
static int
next_key(const Search *search, bool *used, int turn)
{
	const Piece *piece = search->piece;
	double width = search->plan.tolerance * search->best.scale;
	int first = -1;

	for (int key = 0; key < piece->key_count; key++)
	{
		if (used[key])
			continue;
		first = first < 0 ? key : first;
		if (turn % 2 == 0)
			break;
		if (isinf(surface_nearest(search->target->tree,
								  motion_apply(&search->best, piece->keys[key].point), width)
					  .distance))
		{
			first = key;
			break;
		}
	}
	used[first] = true;
	return first;
}

static void
search_hand(Search *search, int hand)
{
	const Piece *piece = search->piece;
	SearchPlan plan = search->plan;
	bool *used = scratch_zero((size_t) piece->key_count, sizeof(bool));
	double largest = plan.free_scale ? SCALE_STEP * search->target->ball.radius / piece->ball.radius
									 : plan.scale;

	search->confirmations = 0;
	for (int turn = 0; turn < MIN(plan.effort, piece->key_count) && !search->exact; turn++)
	{
		Surfel key = piece->keys[next_key(search, used, turn)];

		for (int step = 0; step < (plan.free_scale ? SCALE_STEPS : 1); step++)
			for (int side = 1; side >= -1 && !search->exact; side -= 2)
				try_proposals(search, (Surfel){key.point, vec3_scale(key.normal, side)},
							  hand * largest * pow(SCALE_STEP, -step));
		if (search->confirmations >= CONFIRMATIONS && turn + 1 >= LEAST_EFFORT)
			break;
		if (!search->found && turn + 1 == plan.patience)
			break;
	}
}

bool
find_motion(const Piece *piece, Target *target, SearchPlan plan, Motion *out)
{
	ScratchMark mark = scratch_mark();
	Search *search = scratch_alloc(1, sizeof(Search));

	*search = (Search){
		piece,
		target,
		plan,
		fitting_of(piece, target, plan.free_scale),
		.least_screened = INFINITY,
		.best = motion_taking(MAT3_IDENTITY, plan.scale, piece->ball.centre, target->ball.centre)};

	int count = search->fitting.sides[0].count;

	search->costs = scratch_alloc((size_t) count, sizeof(float));
	search->rival_costs = scratch_alloc((size_t) count, sizeof(float));
	for (int i = 0; i < count; i++)
		search->costs[i] = 1;
	search_hand(search, 1);
	if (plan.mirror)
		search_hand(search, -1);

	bool found = search->found;

	/* An exact piece is then laid exactly, on the faces that it shares with the target. */
	*out = search->best;
	if (found)
		(void) refine_on(search, out, search->exact ? REFINE_POINTS : POLISH_POINTS, plan.tolerance,
						 fmax(plan.tolerance / 8, 3 * piece->noise), 6);
	scratch_release(mark);
	return found;
}

Motion
search_motion(const Piece *piece, Target *target, SearchPlan plan)
{
	Motion motion;

	(void) find_motion(piece, target, plan, &motion);
	return motion;
}
