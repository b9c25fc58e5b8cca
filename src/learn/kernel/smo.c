#include "learn/kernel/smo.h"

#include "learn/method/shortlist.h"
#include "linalg/vector.h"

/* The usual stopping rule, in units of the margin. */
#define TOLERANCE 1e-3F

/* A working set is solved until its violation is this share of the whole problem's. */
#define INNER_SHARE 0.1F

/* Bounds the time that an ill-conditioned problem takes. */
#define MAX_SWEEPS 500

#define MIN_ROUNDS 16
#define UPDATE_COLUMNS 256

/* The highest gradient of a weight that can rise, and the lowest of one that can fall. */
typedef struct Violators
{
	float rising, falling;
} Violators;

static Violators
worst_violators(const Dual *dual, const float *gradient)
{
	Violators found = {-INFINITY, INFINITY};

	for (size_t i = 0; i < dual->size; i++)
	{
		if (dual_room_above(dual, i) > 0)
			found.rising = MAX(found.rising, gradient[i]);
		if (dual_room_below(dual, i) > 0)
			found.falling = MIN(found.falling, gradient[i]);
	}
	return found;
}

/* Takes into the gradient the changes of weight that another problem's weights stand for. */
static void
update_gradient(const Dual *dual, const Gram *gram, const Dual *changes, float *gradient)
{
	ScratchMark mark = scratch_mark();
	float *block = scratch_alloc((size_t) WORKING_SET * UPDATE_COLUMNS, sizeof(float));
	uint32_t moved[WORKING_SET];
	float factors[WORKING_SET];

	for (size_t i = 0; i < changes->size;)
	{
		size_t moves = 0;

		for (; i < changes->size && moves < WORKING_SET; i++)
			if (changes->weights[i] != 0)
			{
				moved[moves] = changes->positions[i];
				factors[moves++] = (float) -changes->weights[i];
			}
		for (size_t left = 0; left < dual->size && moves > 0; left += UPDATE_COLUMNS)
		{
			size_t columns = MIN(UPDATE_COLUMNS, dual->size - left), stride = GRAM_STRIDE(columns);

			check_interrupts();
			gram_block(gram, moved, moves, dual->positions + left, columns, block);
			for (size_t m = 0; m < moves; m++)
				Kernel(add_scaled)(gradient + left, factors[m], block + m * stride, columns);
		}
	}
	scratch_release(mark);
}

/* The kernel between a problem's own rows, in scratch memory. */
static const float *
own_block(const Dual *dual, const Gram *gram)
{
	float *block = scratch_alloc(dual->size * GRAM_STRIDE(dual->size), sizeof(float));

	gram_block(gram, dual->positions, dual->size, dual->positions, dual->size, block);
	return block;
}

static void
solve_whole(const Dual *dual, const Gram *gram, float *gradient)
{
	size_t stride = GRAM_STRIDE(dual->size);
	const float *block = own_block(dual, gram);

	for (size_t i = 0; i < dual->size; i++)
		if (dual->weights[i] != 0)
			Kernel(add_scaled)(gradient, (float) -dual->weights[i], block + i * stride, stride);
	Kernel(smo_steps)(dual, block, gradient, TOLERANCE);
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

/* Some of a problem's rows, as a problem of their own. */
typedef struct Part
{
	Dual dual;
	uint32_t *rows;
	float *gradient;
} Part;

/* The rows whose mark is this one, in scratch memory. */
static Part
part_create(const Dual *dual, const float *gradient, const uint32_t *marks, uint32_t mark)
{
	size_t size = 0;

	for (size_t i = 0; i < dual->size; i++)
		size += marks[i] == mark;

	Part part = {{0, scratch_alloc(size, sizeof(uint32_t)), scratch_alloc(size, sizeof(bool)),
				  scratch_alloc(size, sizeof(double)), dual->c},
				 scratch_alloc(size, sizeof(uint32_t)),
				 scratch_zero(GRAM_STRIDE(size), sizeof(float))};

	for (uint32_t i = 0; i < dual->size; i++)
		if (marks[i] == mark)
		{
			size_t at = part.dual.size++;

			part.rows[at] = i;
			part.gradient[at] = gradient[i];
			part.dual.positions[at] = dual->positions[i];
			part.dual.positive[at] = dual->positive[i];
			part.dual.weights[at] = dual->weights[i];
		}
	return part;
}

/* Takes a solved part's weights into the whole, and leaves their changes in their place. */
static void
part_merge(const Part *part, const Dual *dual, const Gram *gram, float *gradient)
{
	double *weights = part->dual.weights;

	for (size_t i = 0; i < part->dual.size; i++)
	{
		double before = dual->weights[part->rows[i]];

		dual->weights[part->rows[i]] = weights[i];
		weights[i] -= before;
	}
	update_gradient(dual, gram, &part->dual, gradient);
}

/* Solves at most this many working sets. */
static void
run_rounds(const Dual *dual, const Gram *gram, float *gradient, uint32_t rounds, float tolerance)
{
	uint32_t *last_round = scratch_zero(dual->size, sizeof(uint32_t));

	/* Rounds count from 2, so that the first has no forerunner. */
	for (uint32_t round = 2; round < rounds + 2; round++)
	{
		Violators found = worst_violators(dual, gradient);
		float violation = found.rising - found.falling;

		if (violation <= tolerance)
			break;
		choose_rows(dual, gradient, round, last_round);

		ScratchMark mark = scratch_mark();
		Part part = part_create(dual, gradient, last_round, round);
		const float *block = own_block(&part.dual, gram);

		Kernel(smo_steps)(&part.dual, block, part.gradient,
						  MAX(INNER_SHARE * violation, tolerance / 2));
		part_merge(&part, dual, gram, gradient);
		scratch_release(mark);
	}
}

/* Marks with 1 the rows that are in a violating pair, and counts them. */
static size_t
mark_unsettled(const Dual *dual, const float *gradient, Violators found, uint32_t *marks)
{
	size_t count = 0;

	for (size_t i = 0; i < dual->size; i++)
		count += marks[i] = (dual_room_above(dual, i) > 0 && gradient[i] > found.falling) ||
							(dual_room_below(dual, i) > 0 && gradient[i] < found.rising);
	return count;
}

/*
 * Most weights soon settle on a bound. From then on a sweep is over the others alone, and brings
 * the gradient of the settled ones up to date just once, at its end.
 */
static void
solve_in_parts(const Dual *dual, const Gram *gram, float *gradient)
{
	uint32_t *marks = scratch_alloc(dual->size, sizeof(uint32_t));
	uint32_t rounds = (uint32_t) (dual->size / WORKING_SET) + MIN_ROUNDS;

	update_gradient(dual, gram, dual, gradient);
	for (int sweep = 0; sweep < MAX_SWEEPS; sweep++)
	{
		Violators found = worst_violators(dual, gradient);
		float violation = found.rising - found.falling;

		if (violation <= TOLERANCE)
			break;

		ScratchMark mark = scratch_mark();

		if (mark_unsettled(dual, gradient, found, marks) < dual->size / 2)
		{
			Part part = part_create(dual, gradient, marks, 1);

			run_rounds(&part.dual, gram, part.gradient, 4 * rounds,
					   MAX(INNER_SHARE * violation, TOLERANCE / 2));
			part_merge(&part, dual, gram, gradient);
		}
		else
			run_rounds(dual, gram, gradient, rounds / 4, TOLERANCE);
		scratch_release(mark);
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

	/* The optimality conditions hold the bias between the two. */
	Violators found = worst_violators(dual, gradient);

	scratch_release(mark);
	return (found.rising + found.falling) / 2;
}
