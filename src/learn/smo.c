#include "learn/smo.h"

#include "base/vector.h"
#include "learn/shortlist.h"

/* The usual stopping rule, in units of the margin. */
#define TOLERANCE 1e-3F

/* A working set is solved until its violation is this share of the whole problem's. */
#define INNER_SHARE 0.1F

/* Bounds the time that an ill-conditioned problem takes. */
#define MAX_SWEEPS 500

#define UPDATE_COLUMNS 1024

/* The highest gradient of a weight that can rise, and the lowest of one that can fall. */
typedef struct Extremes
{
	float rising, falling;
} Extremes;

static Extremes
extremes(const Dual *dual, const float *gradient)
{
	Extremes found = {-INFINITY, INFINITY};

	for (size_t i = 0; i < dual->size; i++)
	{
		if (dual_room_above(dual, i) > 0)
			found.rising = MAX(found.rising, gradient[i]);
		if (dual_room_below(dual, i) > 0)
			found.falling = MIN(found.falling, gradient[i]);
	}
	return found;
}

/* Takes into the gradient the changes of at most WORKING_SET weights. */
static void
update_gradient(const Dual *dual, const Gram *gram, const uint32_t *positions,
				const double *changes, size_t count, float *gradient)
{
	ScratchMark mark = scratch_mark();
	uint32_t moved[WORKING_SET];
	float factors[WORKING_SET];
	size_t moves = 0;

	for (size_t i = 0; i < count; i++)
		if (changes[i] != 0)
		{
			moved[moves] = positions[i];
			factors[moves++] = (float) -changes[i];
		}

	float *block = scratch_alloc(moves * UPDATE_COLUMNS, sizeof(float));

	for (size_t left = 0; left < dual->size && moves > 0; left += UPDATE_COLUMNS)
	{
		size_t columns = MIN(UPDATE_COLUMNS, dual->size - left), stride = GRAM_STRIDE(columns);

		check_interrupts();
		gram_block(gram, moved, moves, dual->positions + left, columns, block);
		for (size_t m = 0; m < moves; m++)
			KERNEL(add_scaled)(gradient + left, factors[m], block + m * stride, columns);
	}
	scratch_release(mark);
}

static void
solve_whole(const Dual *dual, const Gram *gram, float *gradient)
{
	size_t stride = GRAM_STRIDE(dual->size);
	float *block = scratch_alloc(dual->size * stride, sizeof(float));

	gram_block(gram, dual->positions, dual->size, dual->positions, dual->size, block);
	for (size_t i = 0; i < dual->size; i++)
		if (dual->weights[i] != 0)
			KERNEL(add_scaled)(gradient, (float) -dual->weights[i], block + i * stride, stride);
	KERNEL(smo_steps)(dual, block, gradient, TOLERANCE);
}

/*
 * Marks with this round the worst violators in each direction, and then fills the set with rows of
 * the last round, free ones first: without them, successive sets would undo each other's work.
 */
static void
choose_rows(const Dual *dual, const float *gradient, uint32_t round, uint32_t *last_round)
{
	ScratchMark mark = scratch_mark();
	Shortlist rising = shortlist_create(WORKING_SET / 4);
	Shortlist falling = shortlist_create(WORKING_SET / 4);
	Shortlist kept = shortlist_create(WORKING_SET / 2);

	for (uint32_t i = 0; i < dual->size; i++)
	{
		if (dual_room_above(dual, i) > 0)
			shortlist_offer(&rising, (Candidate){-gradient[i], i});
		if (dual_room_below(dual, i) > 0)
			shortlist_offer(&falling, (Candidate){gradient[i], i});
	}
	for (int i = 0; i < rising.count; i++)
		last_round[rising.items[i].row] = round;
	for (int i = 0; i < falling.count; i++)
		last_round[falling.items[i].row] = round;
	for (uint32_t i = 0; i < dual->size; i++)
		if (last_round[i] == round - 1)
		{
			double room = MIN(dual_room_above(dual, i), dual_room_below(dual, i));

			shortlist_offer(&kept, (Candidate){(float) -room, i});
		}
	for (int i = 0; i < kept.count; i++)
		last_round[kept.items[i].row] = round;
	scratch_release(mark);
}

static void
solve_round(const Dual *dual, const Gram *gram, const uint32_t *last_round, uint32_t round,
			float tolerance, float *gradient)
{
	ScratchMark mark = scratch_mark();
	uint32_t rows[WORKING_SET], positions[WORKING_SET];
	bool positive[WORKING_SET];
	double weights[WORKING_SET], changes[WORKING_SET];
	float part_gradient[WORKING_SET] = {0};
	Dual part = {0, positions, positive, weights, dual->c};

	for (uint32_t i = 0; i < dual->size; i++)
		if (last_round[i] == round)
		{
			rows[part.size] = i;
			positions[part.size] = dual->positions[i];
			positive[part.size] = dual->positive[i];
			weights[part.size] = dual->weights[i];
			part_gradient[part.size++] = gradient[i];
		}

	float *block = scratch_alloc(part.size * GRAM_STRIDE(part.size), sizeof(float));

	gram_block(gram, positions, part.size, positions, part.size, block);
	KERNEL(smo_steps)(&part, block, part_gradient, tolerance);
	scratch_release(mark);
	for (size_t i = 0; i < part.size; i++)
	{
		changes[i] = weights[i] - dual->weights[rows[i]];
		dual->weights[rows[i]] = weights[i];
	}
	update_gradient(dual, gram, positions, changes, part.size, gradient);
}

static void
solve_in_parts(const Dual *dual, const Gram *gram, float *gradient)
{
	uint32_t *last_round = scratch_zero(dual->size, sizeof(uint32_t));

	for (size_t first = 0; first < dual->size; first += WORKING_SET)
		update_gradient(dual, gram, dual->positions + first, dual->weights + first,
						MIN(WORKING_SET, dual->size - first), gradient);

	/* Rounds count from 2, so that the first has no forerunner. */
	for (uint32_t round = 2; round < MAX_SWEEPS * dual->size / WORKING_SET; round++)
	{
		Extremes found = extremes(dual, gradient);
		float violation = found.rising - found.falling;

		if (violation <= TOLERANCE)
			break;
		choose_rows(dual, gradient, round, last_round);
		solve_round(dual, gram, last_round, round, MAX(INNER_SHARE * violation, TOLERANCE / 2),
					gradient);
	}
}

float
dual_solve(const Dual *dual, const Gram *gram)
{
	ScratchMark mark = scratch_mark();
	float *gradient = scratch_zero(GRAM_STRIDE(dual->size), sizeof(float));

	for (size_t i = 0; i < dual->size; i++)
		gradient[i] = dual->positive[i] ? 1 : -1;
	if (dual->size <= WORKING_SET)
		solve_whole(dual, gram, gradient);
	else
		solve_in_parts(dual, gram, gradient);

	/* The optimality conditions hold the bias between the extremes. */
	Extremes found = extremes(dual, gradient);

	scratch_release(mark);
	return (found.rising + found.falling) / 2;
}
