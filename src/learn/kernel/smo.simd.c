#include "learn/kernel/smo.h"

#include "base/simd.h"

/* Bounds the time that an ill-conditioned problem takes. */
#define MAX_STEPS_PER_ROW 500

/* Stands in for the curvature between equal vectors. */
#define MIN_CURVATURE 1e-6F

/* Added to a gradient, these leave it as it is or put it out of the running. */
typedef struct Barriers
{
	float *rise, *fall;
} Barriers;

typedef struct Best
{
	vf value;
	vi index;
} Best;

SIMD_INLINE void
best_offer(Best *best, vf value, size_t first)
{
	best->index = vi_select(value > best->value, vi_set((int32_t) first), best->index);
	best->value = vf_max(value, best->value);
}

SIMD_INLINE size_t
best_index(const Best *best, float largest)
{
	int lane = __builtin_ctz(vi_bits(best->value == largest));

	return best->index[lane] + lane;
}

SIMD_INLINE void
set_barriers(const Dual *dual, const Barriers *barriers, size_t i)
{
	barriers->rise[i] = i < dual->size && dual_room_above(dual, i) > 0 ? 0 : -INFINITY;
	barriers->fall[i] = i < dual->size && dual_room_below(dual, i) > 0 ? 0 : INFINITY;
}

/* The weight whose fall gains most, when one with this kernel row and gradient rises. */
SIMD_INLINE size_t
choose_partner(const float *row, float top, const float *gradient, const float *fall, size_t size)
{
	Best best = {{0}};

	for (size_t i = 0; i < size; i += LANES)
	{
		vf slope = vf_max(top - (vf_load(gradient + i) + vf_load(fall + i)), vf_set(0));

		best_offer(&best, slope * slope / vf_max(2 - 2 * vf_load(row + i), vf_set(MIN_CURVATURE)),
				   i);
	}
	return best_index(&best, vf_largest(best.value));
}

/* Moves a pair by at most `step`, landing exactly on a bound that stops it. Returns how far. */
SIMD_INLINE double
move_pair(const Dual *dual, size_t up, size_t down, double step)
{
	double above = dual_room_above(dual, up), below = dual_room_below(dual, down);

	step = MIN(step, MIN(above, below));
	dual->weights[up] = step < above ? dual->weights[up] + step : dual->positive[up] * dual->c;
	dual->weights[down] =
		step < below ? dual->weights[down] - step : !dual->positive[down] * -dual->c;
	return step;
}

void
Kernel(smo_steps)(const Dual *dual, const float *block, float *gradient, float tolerance)
{
	ScratchMark mark = scratch_mark();
	size_t size = dual->size, stride = GRAM_STRIDE(size);
	float *both = scratch_alloc(2 * stride, sizeof(float));
	Barriers barriers = {both, both + stride};
	const float *up_row = block, *down_row = block;
	float step = 0;

	for (size_t i = 0; i < stride; i++)
		set_barriers(dual, &barriers, i);
	for (size_t steps = 0;; steps++)
	{
		Best highest = {vf_set(-INFINITY)};
		vf lowest = vf_set(INFINITY);

		for (size_t i = 0; i < size; i += LANES)
		{
			vf g = vf_load(gradient + i) - step * (vf_load(up_row + i) - vf_load(down_row + i));

			vf_store(gradient + i, g);
			best_offer(&highest, g + vf_load(barriers.rise + i), i);
			lowest = vf_min(g + vf_load(barriers.fall + i), lowest);
		}

		float top = vf_largest(highest.value);

		if (!(top + vf_largest(-lowest) > tolerance) || steps == MAX_STEPS_PER_ROW * size)
			break;

		size_t up = best_index(&highest, top);

		up_row = block + up * stride;

		size_t down = choose_partner(up_row, top, gradient, barriers.fall, size);

		down_row = block + down * stride;
		step = (float) move_pair(dual, up, down,
								 (top - gradient[down]) / MAX(2 - 2 * up_row[down], MIN_CURVATURE));
		set_barriers(dual, &barriers, up);
		set_barriers(dual, &barriers, down);
	}
	scratch_release(mark);
}
