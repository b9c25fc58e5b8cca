/*
 * Encodings have much in common, and the bias adds more, so one direction u (their mean) dominates
 * the curvature of the dual and keeps coordinate steps short. Each pass therefore solves a proximal
 * problem, which ties u.w to its last value, the anchor. With v = sum alpha y x,
 *
 *		w = v - damping (u.v - anchor) u
 *
 * and the curvature along u falls by 1 - damping. At the fixed point w = v, as in the plain SVM.
 */
#include "learn/hinge.h"

#include "base/random.h"
#include "base/vector.h"

#define MEAN_SAMPLE 256
#define MOST_DAMPING 0.95

/* The slack starts as a margin, and then follows the root mean square of the last pass's errors. */
#define FIRST_SLACK 0.3
#define SLACK_IN_VIOLATIONS 2.2

/* A pass takes blocks of rows in random order. It needs many, to be as good as one on single rows.
 */
#define BLOCK_BYTES ((size_t) 256 << 10)
#define MOST_BLOCK_ROWS 64
#define FEWEST_BLOCKS 256

/* A system call costs as much as copying this many bytes. */
#define READ_COST 8192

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
	bool whole;   /* this pass visits all the plane's rows */
} Dual;

typedef struct RowState
{
	uint64_t active; /* a bit for each plane that visits the row */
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

	int count;
	Plane *planes;
	Dual duals[MAX_BATCH];
	float *alphas;     /* [row][plane] */
	float *weights;    /* [plane][stride]: v while solving, and otherwise w */
	uint64_t *seen_by; /* for each class, a bit for each plane that it takes part in */
};

static size_t
stride(const TrainingSet *set)
{
	return ROUND_UP((size_t) set->dim, 16);
}

static size_t
block_rows(const TrainingSet *set)
{
	size_t rows = MIN(BLOCK_BYTES / training_row_bytes(set), set->rows / FEWEST_BLOCKS);

	return CLAMP(rows, 1, MOST_BLOCK_ROWS);
}

size_t
hinge_memory(const TrainingSet *set, int batch)
{
	return sizeof(HingeSolver) + set->classes * sizeof(uint64_t) +
		   set->rows * (sizeof(RowState) + sizeof(uint32_t) + batch * sizeof(float)) +
		   (batch + 3) * stride(set) * sizeof(float) + block_rows(set) * training_row_bytes(set);
}

static float
row_dot(const TrainingSet *set, const void *row, const float *weights)
{
	return set->half ? Kernel(dot_half)(row, weights, set->dim)
					 : Kernel(dot)(row, weights, set->dim);
}

static void
row_add(const TrainingSet *set, float *weights, float factor, const void *row)
{
	if (set->half)
		Kernel(add_scaled_half)(weights, factor, row, set->dim);
	else
		Kernel(add_scaled)(weights, factor, row, set->dim);
}

float
plane_margin(const Plane *plane, const TrainingSet *set, const void *row)
{
	return row_dot(set, row, plane->weights) + plane->bias;
}

static void
find_direction(HingeSolver *solver)
{
	const TrainingSet *set = solver->problem.set;
	size_t sample = MIN(set->rows, MEAN_SAMPLE);
	double bias = solver->problem.bias_multiplier;

	for (size_t i = 0; i < sample; i++)
		row_add(set, solver->direction, 1 / (float) sample,
				training_row_stored(set, i * set->rows / sample, solver->buffer));

	double length =
		sqrt(Kernel(dot)(solver->direction, solver->direction, set->dim) + bias * bias) + 1e-20;

	Kernel(scale)(solver->direction, (float) (1 / length), set->dim);
	solver->direction_bias = bias / length;
}

HingeSolver *
hinge_create(const HingeProblem *problem, int batch)
{
	const TrainingSet *set = problem->set;
	HingeSolver *solver = scratch_zero(1, sizeof(HingeSolver));

	solver->problem = *problem;
	/* With few rows the anchor would be slower to settle than the plain problem is to solve. */
	solver->damping = 1 - CLAMP(10.0 / (double) set->rows, 1 - MOST_DAMPING, 1);
	solver->direction = scratch_zero(set->dim, sizeof(float));
	solver->rows = scratch_zero(set->rows, sizeof(RowState));
	solver->order = scratch_alloc(set->rows, sizeof(uint32_t));
	solver->buffer = scratch_alloc(block_rows(set), training_row_bytes(set));
	solver->floats = scratch_alloc(set->dim, sizeof(float));
	solver->alphas = scratch_alloc(set->rows * batch, sizeof(float));
	solver->weights = scratch_alloc(batch * stride(set), sizeof(float));
	solver->seen_by = scratch_alloc(set->classes, sizeof(uint64_t));
	find_direction(solver);
	return solver;
}

void
hinge_begin(HingeSolver *solver, Plane *planes, int count)
{
	const TrainingSet *set = solver->problem.set;

	solver->planes = planes;
	solver->count = count;
	memset(solver->duals, 0, sizeof(solver->duals));
	for (size_t row = 0; row < set->rows; row++)
	{
		check_interrupts();
		memset(solver->alphas + row * count, 0, count * sizeof(float));
	}
	memset(solver->weights, 0, count * stride(set) * sizeof(float));
	memset(solver->seen_by, 0, set->classes * sizeof(uint64_t));
	for (int m = 0; m < count; m++)
	{
		planes[m].weights = solver->weights + m * stride(set);
		for (int label = 0; label < set->classes; label++)
			solver->seen_by[label] |= (uint64_t) plane_sees(&planes[m], label) << m;
	}
}

static void
measure_row(HingeSolver *solver, RowState *state, const void *row)
{
	const TrainingSet *set = solver->problem.set;
	double bias = solver->problem.bias_multiplier;
	double along = row_dot(set, row, solver->direction) + bias * solver->direction_bias;

	if (set->half)
		Kernel(halves_to_floats)(row, set->dim, solver->floats);

	double square = row_dot(set, row, set->half ? solver->floats : row) + bias * bias;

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
step(HingeSolver *solver, int m, size_t index, const void *row)
{
	const HingeProblem *problem = &solver->problem;
	RowState *state = &solver->rows[index];
	Dual *dual = &solver->duals[m];
	float *weights = solver->planes[m].weights;
	float *alpha = &solver->alphas[index * solver->count + m];
	float c = (float) problem->c;
	double y = (int) problem->set->labels[index] == solver->planes[m].positive ? 1 : -1;
	double margin = row_dot(problem->set, row, weights) + dual->bias * problem->bias_multiplier +
					offset(solver, dual) * state->along;
	double gradient = y * margin - 1;

	if (gradient > 0 ? *alpha == 0 : *alpha == c)
	{
		if (fabs(gradient) > dual->slack)
			state->active &= ~((uint64_t) 1 << m);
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
	row_add(problem->set, weights, (float) change, row);
}

/* Finds the active rows of a block. One read serves for many rows that lie end to end. */
static void
fetch_block(HingeSolver *solver, size_t first, size_t count, const void **rows)
{
	const TrainingSet *set = solver->problem.set;
	size_t size = training_row_bytes(set), wanted = 0;
	bool adjacent = true;

	for (size_t i = 0; i < count; i++)
	{
		wanted += solver->rows[first + i].active != 0;
		adjacent &= set->offsets[first + i] == set->offsets[first] + i * size;
	}

	const char *all =
		adjacent && wanted * (size + READ_COST) > count * size
			? spill_read(set->values, set->offsets[first], count * size, solver->buffer)
			: NULL;

	for (size_t i = 0; i < count; i++)
	{
		RowState *state = &solver->rows[first + i];

		if (state->active == 0)
			continue;
		rows[i] =
			all ? all + i * size : training_row_stored(set, first + i, solver->buffer + i * size);
		if (state->curvature == 0)
			measure_row(solver, state, rows[i]);
	}
}

/* A block stays in the cache while the planes take turns, and each plane while it meets the rows.
 */
static void
visit_block(HingeSolver *solver, size_t first, size_t count)
{
	const RowState *states = solver->rows + first;
	const void *rows[MOST_BLOCK_ROWS];
	uint64_t visits[MAX_BATCH] = {0}, visitors = 0;

	for (size_t i = 0; i < count; i++)
	{
		visitors |= states[i].active;
		for (uint64_t left = states[i].active; left != 0; left &= left - 1)
			visits[__builtin_ctzll(left)] |= (uint64_t) 1 << i;
	}
	if (visitors == 0)
		return;
	check_interrupts();
	fetch_block(solver, first, count, rows);
	for (; visitors != 0; visitors &= visitors - 1)
	{
		int m = __builtin_ctzll(visitors);

		for (uint64_t left = visits[m]; left != 0; left &= left - 1)
			step(solver, m, first + __builtin_ctzll(left), rows[__builtin_ctzll(left)]);
	}
}

/* All blocks are shuffled, so that those which other planes visit cannot change the order. */
static void
run_pass(HingeSolver *solver, const bool *left_out, uint64_t running, int pass)
{
	const TrainingSet *set = solver->problem.set;
	size_t each = block_rows(set), blocks = (set->rows + each - 1) / each;
	Rng rng = {solver->problem.seed << 32 | (uint64_t) pass};
	uint64_t whole = 0;

	for (int m = 0; m < solver->count; m++)
		whole |= (uint64_t) solver->duals[m].whole << m;
	for (size_t i = 0; i < set->rows; i++)
	{
		uint64_t visitors = left_out && left_out[i] ? 0 : solver->seen_by[set->labels[i]];

		solver->rows[i].active = (solver->rows[i].active | whole) & visitors & running;
	}
	for (size_t i = 0; i < blocks; i++)
		solver->order[i] = (uint32_t) (i * each);
	rng_shuffle(&rng, solver->order, blocks);
	for (size_t i = 0; i < blocks; i++)
		visit_block(solver, solver->order[i], MIN(each, set->rows - solver->order[i]));
}

/* Judges the pass just made and plans the next. Returns true if the plane has converged. */
static bool
end_pass(HingeSolver *solver, int m, double epsilon, bool rough)
{
	Plane *plane = &solver->planes[m];
	Dual *dual = &solver->duals[m];
	double shift = offset(solver, dual);
	double square = Kernel(dot)(plane->weights, plane->weights, solver->problem.set->dim) +
					dual->bias * dual->bias;
	double gap = dual->gap + shift * shift / 2;
	double objective = dual->alpha_sum - square / 2 + gap;

	if (!isfinite(objective))
		fail_hint(BAD_DATA, "Scale the vectors to a length of about 1.",
				  "the SVM overflowed on these vectors");
	plane->objective = (float) objective;
	plane->gap = objective > gap ? (float) (gap / objective) : 1;
	plane->passes++;
	if ((dual->whole || rough) && plane->gap <= epsilon)
		return true;
	dual->whole = plane->gap <= epsilon;
	dual->slack = SLACK_IN_VIOLATIONS * sqrt(dual->violation / (double) MAX(dual->violators, 1));
	dual->anchor = dual->along + shift;
	dual->gap = dual->violation = 0;
	dual->violators = 0;
	return false;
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
	uint64_t running = UINT64_MAX >> (MAX_BATCH - solver->count);
	int last = solver->problem.max_passes - 1;

	shift_weights(solver, -1);
	for (int m = 0; m < solver->count; m++)
	{
		Dual *dual = &solver->duals[m];

		*dual = (Dual){dual->bias,      dual->along,          dual->anchor,
					   dual->alpha_sum, .slack = FIRST_SLACK, .whole = true};
		solver->planes[m].passes = 0;
	}
	for (int pass = 0; running != 0; pass++)
	{
		report_progress(phase, pass, 0);
		for (int m = 0; m < solver->count; m++)
			solver->duals[m].whole |= pass == last;
		run_pass(solver, left_out, running, pass);
		for (uint64_t left = running; left != 0; left &= left - 1)
		{
			int m = __builtin_ctzll(left);

			if (end_pass(solver, m, epsilon, left_out != NULL) || pass == last)
				running &= ~((uint64_t) 1 << m);
			if (trace)
				trace[pass] = MAX(trace[pass], solver->planes[m].gap);
		}
	}
	shift_weights(solver, 1);
}
