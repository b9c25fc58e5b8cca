/*
 * Encodings have much in common, and the bias adds more, so one direction u (their mean) dominates
 * the curvature of the dual and keeps coordinate steps short. Each pass therefore solves a proximal
 * problem, which ties u.w to its last value, the anchor. With v = sum alpha y x,
 *
 *		w = v - damping (u.v - anchor) u
 *
 * and the curvature along u falls by 1 - damping. At the fixed point w = v, as in the plain SVM.
 *
 * A round is one pass over all rows, and then passes over those that shrinking has kept, until the
 * plane seems to have converged. The planes start each round together, to share its reads.
 */
#include "learn/linear/hinge.h"

#include "base/random.h"
#include "learn/linear/alphas.h"
#include "linalg/vector.h"

/* Any direction near the mean does as well for u, so it comes from this many rows. */
#define MEAN_SAMPLE 256

/*
 * More damping makes for longer steps, but an anchor that settles more slowly. With this many rows
 * or fewer the plain problem is the quicker to solve, so damping is 1 - that / rows, up to a limit.
 */
#define UNDAMPED_ROWS 10.0
#define MOST_DAMPING 0.95

/*
 * Shrinking sets a row aside for the rest of a round if its alpha is at a bound, and its gradient
 * points outwards by more than the slack. Less slack means shorter passes, but more rounds to mend
 * wrong guesses. It starts as a share of the margin, and then follows the root mean square of the
 * last pass's violations, since those show how far the plane may still move.
 */
#define FIRST_SLACK 0.3
#define SLACK_IN_VIOLATIONS 2.2

/*
 * Coordinate descent converges fastest in random order, but memory is fastest in sequence. So a
 * pass shuffles blocks of rows that fit in the second-level cache, and keeps them small enough that
 * there are many. A block's rows are the bits of a word.
 */
#define BLOCK_BYTES ((size_t) 256 << 10)
#define MOST_BLOCK_ROWS 64
#define FEWEST_BLOCKS 256

/* Screening a row costs as much as trying it on about 20 planes, so it pays only for more. */
#define FEWEST_SCREENED_PLANES 32

/* Screening rules out no row for a plane of zeros, so planes first learn from a sample. */
#define WARM_UP_ROWS 500
#define WARM_UP_ROWS_OF_CLASS 64
#define WARM_UP_PASSES 2

/*
 * The planes move most early in a pass, so their snapshot is renewed after each doubling of the
 * blocks done. That costs as much as screening some 200 rows, so only a long pass starts early.
 */
#define LONG_PASS_BLOCKS 1024
#define EARLY_RENEWAL 32

/*
 * With screening, passes over all rows take most of the time. A gap this wide dwarfs what shrinking
 * overlooks, even with this share of the slack, so no last pass over all rows has to prove it.
 */
#define WIDE_GAP 0.1
#define SLACK_FOR_WIDE_GAP 0.5

/* Alphas may go to a file while that adds at most one part in this many to what a pass reads. */
#define PAGED_SHARE 8

/* One plane's dual solution, and what a pass has seen of it. */
typedef struct Dual
{
	double bias;  /* the last number of v */
	double along; /* u.v */
	double anchor;
	double alpha_sum;
	double gap;
	double violation; /* the sum of squared projected gradients */
	size_t violators;
	double slack; /* a row at a bound is set aside when its gradient is past this */
} Dual;

typedef struct RowState
{
	PlaneSet active; /* a bit for each plane that visits the row */
	float along;     /* u.x */
	float curvature; /* 0 until the row is first read */
} RowState;

struct HingeSolver
{
	HingeProblem problem;
	double damping;
	float *direction; /* u */
	double direction_bias;
	RowState *rows;
	uint32_t *order;
	char *buffer; /* for a block */
	float *floats;
	Screening *screening; /* or NULL */
	int batch;

	int count;
	bool cold; /* nothing is solved yet */
	double slack_share;
	Plane *planes;
	Dual duals[MAX_BATCH];
	Alphas alphas;
	float *weights;    /* [plane][stride]: v while solving, and otherwise w */
	PlaneSet *seen_by; /* for each class, a bit for each plane that it takes part in */
};

static size_t
stride(const TrainingSet *set)
{
	return ROUND_UP((size_t) set->dim, 16);
}

static bool
is_screened(const HingeProblem *problem)
{
	return problem->planes == problem->set->classes && problem->planes >= FEWEST_SCREENED_PLANES &&
		   problem->set->rows >= (size_t) FEWEST_BLOCKS * PANEL_TILE_ROWS;
}

static size_t
block_rows(const HingeProblem *problem)
{
	const TrainingSet *set = problem->set;
	size_t unit = is_screened(problem) ? PANEL_TILE_ROWS : 1;
	size_t rows = MIN(BLOCK_BYTES / training_row_bytes(set), set->rows / FEWEST_BLOCKS);

	return CLAMP(rows, unit, MOST_BLOCK_ROWS) / unit * unit;
}

size_t
hinge_least_memory(const HingeProblem *problem)
{
	const TrainingSet *set = problem->set;
	size_t block = block_rows(problem);

	return sizeof(HingeSolver) + set->classes * sizeof(PlaneSet) +
		   set->rows * (sizeof(RowState) + sizeof(uint32_t) + sizeof(float)) +
		   4 * stride(set) * sizeof(float) + block * training_row_bytes(set) +
		   (is_screened(problem) ? screening_memory(block, (int) stride(set)) : 0);
}

static void
find_direction(HingeSolver *solver)
{
	const TrainingSet *set = solver->problem.set;
	size_t sample = MIN(set->rows, MEAN_SAMPLE);
	double bias = solver->problem.bias_multiplier;

	for (size_t i = 0; i < sample; i++)
		training_row_add(set, solver->direction, 1 / (float) sample,
						 training_row_stored(set, i * set->rows / sample, solver->buffer));

	double length =
		sqrt(Kernel(dot)(solver->direction, solver->direction, set->dim) + bias * bias) + 1e-20;

	Kernel(scale)(solver->direction, (float) (1 / length), set->dim);
	solver->direction_bias = bias / length;
}

/*
 * How many planes to solve at once. Every batch reads all rows many times, so it prefers few
 * batches. A plane needs memory for its weights and its alphas; where that allows more planes, the
 * alphas go to a file and only the weights stay. The planes are then dealt out evenly.
 */
static int
choose_batch(const HingeProblem *problem, size_t spare)
{
	const TrainingSet *set = problem->set;
	size_t weights = stride(set) * sizeof(float);
	size_t resident = 1 + spare / (weights + set->rows * sizeof(float));
	size_t paged = MIN(1 + spare / weights, training_row_bytes(set) / PAGED_SHARE / sizeof(float));
	int most = (int) MIN(MAX(resident, paged), MAX_BATCH);
	int batches = (problem->planes + most - 1) / most;

	return (problem->planes + batches - 1) / batches;
}

HingeSolver *
hinge_create(const HingeProblem *problem, size_t spare_memory)
{
	const TrainingSet *set = problem->set;
	HingeSolver *solver = scratch_zero(1, sizeof(HingeSolver));
	size_t batch = choose_batch(problem, spare_memory), block = block_rows(problem);
	size_t for_alphas = spare_memory - (batch - 1) * stride(set) * sizeof(float);

	solver->problem = *problem;
	solver->batch = (int) batch;
	solver->damping = 1 - CLAMP(UNDAMPED_ROWS / (double) set->rows, 1 - MOST_DAMPING, 1);
	solver->direction = scratch_zero(set->dim, sizeof(float));
	solver->rows = scratch_zero(set->rows, sizeof(RowState));
	solver->order = scratch_alloc(set->rows, sizeof(uint32_t));
	solver->buffer = scratch_alloc(block, training_row_bytes(set));
	solver->floats = scratch_alloc(set->dim, sizeof(float));
	solver->screening = is_screened(problem) ? screening_create(block, (int) stride(set)) : NULL;
	solver->weights = scratch_alloc(batch * stride(set), sizeof(float));
	solver->seen_by = scratch_alloc(set->classes, sizeof(PlaneSet));
	solver->alphas = alphas_create(set->rows, batch, block, for_alphas + set->rows * sizeof(float));
	find_direction(solver);
	return solver;
}

void
hinge_free(HingeSolver *solver)
{
	alphas_free(&solver->alphas);
	if (solver->screening)
		screening_free(solver->screening);
}

int
hinge_batch(const HingeSolver *solver)
{
	return solver->batch;
}

static bool
plane_sees(const Plane *plane, int label)
{
	return plane->negative == THE_REST || label == plane->positive || label == plane->negative;
}

void
hinge_begin(HingeSolver *solver, Plane *planes, int count)
{
	const TrainingSet *set = solver->problem.set;

	solver->planes = planes;
	solver->count = count;
	solver->cold = true;
	memset(solver->duals, 0, sizeof(solver->duals));
	alphas_clear(&solver->alphas);
	memset(solver->weights, 0, count * stride(set) * sizeof(float));
	memset(solver->seen_by, 0, set->classes * sizeof(PlaneSet));
	for (int m = 0; m < count; m++)
	{
		planes[m].weights = solver->weights + m * stride(set);
		for (int label = 0; label < set->classes; label++)
			solver->seen_by[label] |= plane_sees(&planes[m], label) ? plane_bit(m) : 0;
	}
}

static void
measure_row(HingeSolver *solver, RowState *state, const void *row)
{
	const TrainingSet *set = solver->problem.set;
	double bias = solver->problem.bias_multiplier;
	double along = training_row_dot(set, row, solver->direction) + bias * solver->direction_bias;

	training_row_floats(set, row, solver->floats);

	double square = training_row_dot(set, row, solver->floats) + bias * bias;

	state->along = (float) along;
	state->curvature = (float) MAX(square - solver->damping * along * along, 1e-20);
}

/* w = v + offset u. */
static double
offset(const HingeSolver *solver, const Dual *dual)
{
	return solver->damping * (dual->anchor - dual->along);
}

/* Minimises over one dual variable. */
static void
step(HingeSolver *solver, int m, size_t index, const void *row, float *alpha)
{
	const HingeProblem *problem = &solver->problem;
	RowState *state = &solver->rows[index];
	Dual *dual = &solver->duals[m];
	float *weights = solver->planes[m].weights;
	float c = (float) problem->c;
	double y = (int) problem->set->labels[index] == solver->planes[m].positive ? 1 : -1;
	double margin = training_row_dot(problem->set, row, weights) +
					dual->bias * problem->bias_multiplier + offset(solver, dual) * state->along;
	double gradient = y * margin - 1;

	if (gradient > 0 ? *alpha == 0 : *alpha == c)
	{
		if (fabs(gradient) > dual->slack)
			state->active &= ~plane_bit(m);
		return;
	}

	float next = (float) CLAMP(*alpha - gradient / state->curvature, 0, c);
	double change = y * (next - *alpha);

	dual->gap += gradient * (gradient > 0 ? *alpha : *alpha - c);
	dual->violation += gradient * gradient;
	dual->violators++;
	dual->alpha_sum += next - *alpha;
	dual->bias += change * problem->bias_multiplier;
	dual->along += change * state->along;
	*alpha = next;
	training_row_add(problem->set, weights, (float) change, row);
}

/* Screening keeps a row if its margin is above the point at which step() would set it aside. */
static void
load_screening(HingeSolver *solver)
{
	ScreeningPlanes planes = {{solver->count, (int) stride(solver->problem.set), solver->weights}};

	for (int m = 0; m < solver->count; m++)
	{
		const Dual *dual = &solver->duals[m];

		planes.shifts[m] = (float) offset(solver, dual);
		planes.biases[m] = (float) (dual->bias * solver->problem.bias_multiplier + 1 + dual->slack);
	}
	screening_load(solver->screening, &planes);
}

/* A bit for the plane in this batch, if any, that takes the row's class against the rest. */
static PlaneSet
own_plane(const HingeSolver *solver, size_t row)
{
	int m = (int) solver->problem.set->labels[row] - solver->planes[0].positive;

	return m >= 0 && m < solver->count ? plane_bit(m) : 0;
}

static void
screen_block(HingeSolver *solver, size_t first, size_t count, const void **rows,
			 const float *alphas)
{
	screening_rows(solver->screening, solver->problem.set, rows, count);
	for (size_t i = 0; i < count; i++, alphas += solver->batch)
	{
		RowState *state = &solver->rows[first + i];
		PlaneSet kept =
			screening_passes(solver->screening, i, state->along) | own_plane(solver, first + i);

		for (int m = 0; m < solver->count; m++)
			if (alphas[m] != 0)
				kept |= plane_bit(m);
		state->active &= kept;
	}
}

/* The block stays in the cache while the planes take turns, and a plane while it meets the rows. */
static void
step_block(HingeSolver *solver, size_t first, size_t count, const void **rows, float *alphas)
{
	uint64_t visits[MAX_BATCH] = {0};
	PlaneSet visitors = 0;

	for (size_t i = 0; i < count; i++)
	{
		visitors |= solver->rows[first + i].active;
		for (PlaneSet left = solver->rows[first + i].active; left != 0; left &= left - 1)
			visits[lowest_plane(left)] |= (uint64_t) 1 << i;
	}
	for (; visitors != 0; visitors &= visitors - 1)
	{
		int m = lowest_plane(visitors);

		for (uint64_t left = visits[m]; left != 0; left &= left - 1)
		{
			size_t i = __builtin_ctzll(left);

			step(solver, m, first + i, rows[i], &alphas[i * solver->batch + m]);
		}
	}
}

static void
visit_block(HingeSolver *solver, size_t first, size_t count, bool screened)
{
	RowState *states = solver->rows + first;
	const void *rows[MOST_BLOCK_ROWS];
	uint64_t wanted = 0;

	for (size_t i = 0; i < count; i++)
		wanted |= (uint64_t) (states[i].active != 0) << i;
	if (wanted == 0)
		return;
	check_interrupts();
	training_rows_stored(solver->problem.set, first, count, wanted, solver->buffer, rows);
	for (size_t i = 0; i < count; i++)
		if (rows[i] && states[i].curvature == 0)
			measure_row(solver, &states[i], rows[i]);

	float *alphas = alphas_open(&solver->alphas, first);

	if (screened)
		screen_block(solver, first, count, rows, alphas);
	step_block(solver, first, count, rows, alphas);
	alphas_close(&solver->alphas, first);
}

/*
 * A pass of the planes in `busy`; the first of a round is over all their rows. All blocks are
 * shuffled, so that those which other planes visit cannot change the order.
 */
static void
run_pass(HingeSolver *solver, const bool *left_out, PlaneSet busy, uint64_t round, int turn)
{
	const TrainingSet *set = solver->problem.set;
	size_t each = block_rows(&solver->problem), blocks = (set->rows + each - 1) / each;
	Rng rng = {(solver->problem.seed << 32) + (round << 20) + turn};
	bool screened = turn == 0 && solver->screening;
	size_t first_renewal = blocks >= LONG_PASS_BLOCKS ? EARLY_RENEWAL : FEWEST_BLOCKS;

	for (size_t i = 0; i < set->rows; i++)
	{
		PlaneSet visitors = left_out && left_out[i] ? 0 : solver->seen_by[set->labels[i]] & busy;

		solver->rows[i].active = turn == 0 ? visitors : solver->rows[i].active & visitors;
	}
	for (size_t i = 0; i < blocks; i++)
		solver->order[i] = (uint32_t) (i * each);
	rng_shuffle(&rng, solver->order, blocks);
	for (size_t i = 0; i < blocks; i++)
	{
		if (screened && (i == 0 || (i >= first_renewal && (i & (i - 1)) == 0)))
			load_screening(solver);
		visit_block(solver, solver->order[i], MIN(each, set->rows - solver->order[i]), screened);
	}
}

static void
measure_gap(HingeSolver *solver, int m)
{
	Plane *plane = &solver->planes[m];
	const Dual *dual = &solver->duals[m];
	double shift = offset(solver, dual);
	double square = Kernel(dot)(plane->weights, plane->weights, solver->problem.set->dim) +
					dual->bias * dual->bias;
	double gap = dual->gap + shift * shift / 2;
	double objective = dual->alpha_sum - square / 2 + gap;

	if (!isfinite(objective))
		fail_hint(BAD_DATA,
				  "Leave option \"scaling\" out, or scale the vectors to a length of about 1.",
				  "the SVM overflowed on these vectors");
	plane->objective = (float) objective;
	plane->gap = objective > gap ? (float) (gap / objective) : 1;
}

static void
prepare_pass(const HingeSolver *solver, Dual *dual)
{
	dual->slack = solver->slack_share * SLACK_IN_VIOLATIONS *
				  sqrt(dual->violation / (double) MAX(dual->violators, 1));
	dual->anchor = dual->along + offset(solver, dual);
	dual->gap = dual->violation = 0;
	dual->violators = 0;
}

/* The sample is the first rows, and the first of each plane's own class. */
static void
warm_up(HingeSolver *solver, const bool *left_out, PlaneSet planes)
{
	const TrainingSet *set = solver->problem.set;
	size_t own = (size_t) WARM_UP_ROWS_OF_CLASS * set->classes;

	for (size_t i = 0; i < set->rows; i++)
		solver->rows[i].active = i < WARM_UP_ROWS ? planes : i < own ? own_plane(solver, i) : 0;
	for (int turn = 1; turn <= WARM_UP_PASSES; turn++)
	{
		run_pass(solver, left_out, planes, 0, turn);
		for (int m = 0; m < solver->count; m++)
			prepare_pass(solver, &solver->duals[m]);
	}
}

/* Turns v into w, with sign 1, or back, with sign -1. */
static void
shift_weights(HingeSolver *solver, int sign)
{
	for (int m = 0; m < solver->count; m++)
	{
		const Dual *dual = &solver->duals[m];
		double shift = sign * offset(solver, dual);

		Kernel(add_scaled)(solver->planes[m].weights, (float) shift, solver->direction,
						   solver->problem.set->dim);
		solver->planes[m].bias = (float) ((dual->bias + shift * solver->direction_bias) *
										  solver->problem.bias_multiplier);
	}
}

void
hinge_solve(HingeSolver *solver, const bool *left_out, double epsilon, float *trace,
			const char *phase)
{
	PlaneSet unsolved = ~(PlaneSet) 0 >> (MAX_BATCH - solver->count);
	uint64_t passes = 0;
	int most = solver->problem.max_passes;
	bool wide = solver->screening && epsilon >= WIDE_GAP;

	solver->slack_share = wide ? SLACK_FOR_WIDE_GAP : 1;
	shift_weights(solver, -1);
	if (solver->cold && solver->screening)
		warm_up(solver, left_out, unsolved);
	solver->cold = false;
	for (int m = 0; m < solver->count; m++)
	{
		Dual *dual = &solver->duals[m];

		*dual = (Dual){dual->bias, dual->along, dual->anchor, dual->alpha_sum,
					   .slack = solver->slack_share * FIRST_SLACK};
		solver->planes[m].passes = 0;
	}
	for (uint64_t round = 0; unsolved != 0; round++)
	{
		PlaneSet busy = unsolved;

		for (int turn = 0; busy != 0; turn++)
		{
			report_progress(phase, passes++, 0);
			run_pass(solver, left_out, busy, round, turn);
			for (PlaneSet left = busy; left != 0; left &= left - 1)
			{
				int m = lowest_plane(left);
				Plane *plane = &solver->planes[m];

				measure_gap(solver, m);
				if (trace)
					trace[plane->passes] = MAX(trace[plane->passes], plane->gap);
				plane->passes++;

				/* Only a pass over all rows proves the gap, so the last pass is such a one. */
				if (plane->passes == most ||
					(plane->gap <= epsilon && (turn == 0 || left_out || wide)))
					unsolved &= ~plane_bit(m);
				else
					prepare_pass(solver, &solver->duals[m]);
				if (plane->passes >= most - 1 || plane->gap <= epsilon)
					busy &= ~plane_bit(m);
			}
		}
	}
	shift_weights(solver, 1);
}
