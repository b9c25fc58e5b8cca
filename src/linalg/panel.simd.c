#include "linalg/panel.h"

#include "base/simd.h"
#include "linalg/vector.h"

/* A tile of sums that fills the registers: 24 of AVX-512's 32, otherwise 12 of 16. */
#define TILE_ROWS PANEL_TILE_ROWS
#define TILE_VECTORS (LANES == 16 ? 4 : 2)

/* A tile that skips zeros: few rows, which have more in common, but enough sums to hide latency. */
#define SPARSE_ROWS 2
#define SPARSE_VECTORS 4

/*
 * Over half of a depth view's histograms is zeros. Skipping them pays once more than one step in so
 * many is zero; with fewer, tiles win by loading each weight once for several rows.
 */
#define SPARSE_ONE_IN 3
#define SAMPLED_ROWS 4

/* Without tiles, a block of weights must stay in the nearest caches. */
#define MOST_SPARSE_STEPS 256

/* With both lengths under this, no product overflows. */
#define NARROW_LENGTH 32700.0F

/* Rounding both sides leaves an error with a standard deviation of NARROW_LENGTH / sqrt 6. */
#define NARROW_SLACK 67000

/* Rows are mostly short, and Kernel(dot) takes long to start and to finish. */
SIMD_INLINE float
length_of(const float *x, int count)
{
	WideSum squares = {0};
	float rest = 0;
	int i = 0;

	while (i + WIDEST_LANES <= count)
		UNROLLED_FOR(int p = 0; p < WIDE_PARTS; p++, i += LANES)
			squares.parts[p] += vf_load(x + i) * vf_load(x + i);
	for (; i < count; i++)
		rest += x[i] * x[i];
	return sqrtf(wide_total(squares) + rest);
}

SIMD_INLINE bool
can_narrow(float length)
{
	return length > 1e-18F && length < INFINITY;
}

SIMD_INLINE float
narrow_by_length(const float *x, int count, float length, int16_t *out)
{
	if (!can_narrow(length))
	{
		memset(out, 0, count * sizeof(int16_t));
		return 0;
	}

	float factor = NARROW_LENGTH / length;
	int i = 0;

	for (; i + 2 * LANES <= count; i += 2 * LANES)
		vf_store_int16(out + i, vf_load(x + i) * factor, vf_load(x + i + LANES) * factor);
	for (; i < count; i++)
		out[i] = (int16_t) lrintf(x[i] * factor);
	return length / NARROW_LENGTH;
}

float
Kernel(narrow)(const float *x, int count, int16_t *out)
{
	return narrow_by_length(x, count, sqrtf(Kernel(dot)(x, x, count)), out);
}

/* Those of the first step, from an output on. */
SIMD_INLINE const int32_t *
weights_from(const Panel *panel, size_t first)
{
	return (const int32_t *) panel->weights + (first - first % PANEL_BLOCK) * panel->steps +
		   first % PANEL_BLOCK;
}

SIMD_INLINE vi
first_sum(const Panel *panel)
{
	return vi_set(panel->precision == PANEL_UPPER_BOUND ? NARROW_SLACK : 0);
}

/* The products that the sums of a row with this unit stand for, from output `at` on. */
SIMD_INLINE vf
widen(const Panel *panel, vi sums, float unit, size_t at)
{
	return vf_from_int(sums) * unit * vf_load(panel->units + at);
}

/* x holds floats if units is NULL, and otherwise pairs of integers. */
SIMD_INLINE void
apply_tile(const Panel *panel, int first, const int32_t *x, bool narrow, const float *units,
		   size_t rows, float *out)
{
	size_t steps = panel->steps;
	const int32_t *weights = weights_from(panel, first);
	vi sums[TILE_ROWS][TILE_VECTORS];
	vf float_sums[TILE_ROWS][TILE_VECTORS] = {0}; /* casting one array would spill it */

	UNROLLED_FOR(size_t r = 0; r < rows; r++)
		UNROLLED_FOR(size_t v = 0; v < TILE_VECTORS; v++)
			sums[r][v] = first_sum(panel);
	for (size_t i = 0; i < steps; i++, weights += PANEL_BLOCK)
		UNROLLED_FOR(size_t r = 0; r < rows; r++)
			UNROLLED_FOR(size_t v = 0; v < TILE_VECTORS; v++)
			{
				vi a = vi_set(x[r * steps + i]), b = vi_load(weights + v * LANES);

				if (narrow)
					sums[r][v] = vi_dot16(sums[r][v], a, b);
				else
					float_sums[r][v] += (vf) a * (vf) b;
			}
	UNROLLED_FOR(size_t r = 0; r < rows; r++)
		UNROLLED_FOR(size_t v = 0; v < TILE_VECTORS; v++)
		{
			size_t at = first + v * LANES;
			vf product = narrow ? widen(panel, sums[r][v], units[r], at) : float_sums[r][v];

			vf_store(out + r * panel->stride + at, product + vf_load(panel->bias + at));
		}
}

SIMD_INLINE void
apply_rows(const Panel *panel, const int32_t *x, bool narrow, const float *units, size_t rows,
		   float *out)
{
	for (int first = 0; first < panel->stride; first += TILE_VECTORS * LANES)
	{
		size_t r = 0;

		for (; r + TILE_ROWS <= rows; r += TILE_ROWS)
			apply_tile(panel, first, x + r * panel->steps, narrow, narrow ? units + r : NULL,
					   TILE_ROWS, out + r * panel->stride);
		for (; r < rows; r++)
			apply_tile(panel, first, x + r * panel->steps, narrow, narrow ? units + r : NULL, 1,
					   out + r * panel->stride);
	}
}

/* Lists the steps that are not zero in some row. It may overwrite a vector's worth more. */
SIMD_INLINE int
list_steps(const int32_t *x, size_t rows, size_t steps, int32_t *listed)
{
	int count = 0;

	for (size_t i = 0; i < steps; i += LANES)
	{
		vi any = {0};

		for (size_t r = 0; r < rows; r++)
			any |= (vi) vf_load_some((const float *) x + r * steps + i, (int) (steps - i));
		count += vi_store_chosen(listed + count, vi_iota() + (int) i, vi_bits(any != 0));
	}
	return count;
}

/* A tile of outputs for rows of pairs, from the listed steps. */
SIMD_INLINE void
apply_listed(const Panel *panel, size_t first, PanelRows x, const int32_t *listed,
			 const int32_t *end, float *out)
{
	size_t steps = panel->steps;
	const int32_t *block = weights_from(panel, first);
	vi sums[SPARSE_ROWS][SPARSE_VECTORS];

	UNROLLED_FOR(size_t r = 0; r < SPARSE_ROWS; r++)
		UNROLLED_FOR(size_t v = 0; v < SPARSE_VECTORS; v++)
			sums[r][v] = first_sum(panel);
	for (; listed < end; listed++)
	{
		const int32_t *weights = block + (ptrdiff_t) *listed * PANEL_BLOCK;

		UNROLLED_FOR(size_t r = 0; r < SPARSE_ROWS; r++)
			UNROLLED_FOR(size_t v = 0; v < SPARSE_VECTORS; v++)
				sums[r][v] = vi_dot16(sums[r][v], vi_set(x.steps[r * steps + *listed]),
									  vi_load(weights + v * LANES));
	}
	UNROLLED_FOR(size_t r = 0; r < SPARSE_ROWS; r++)
		UNROLLED_FOR(size_t v = 0, at = first; v < SPARSE_VECTORS; v++, at += LANES)
			vf_store(out + r * panel->stride + at,
					 widen(panel, sums[r][v], x.units[r], at) + vf_load(panel->bias + at));
}

/* The sums are whole numbers, so the result is exactly that of apply_rows(). */
static void
apply_sparse(const Panel *shared, PanelRows x, size_t rows, float *out)
{
	const Panel panel = *shared; /* no store can change a copy, so it stays in registers */
	ScratchMark mark = scratch_mark();
	size_t steps = panel.steps, groups = rows / SPARSE_ROWS;
	int32_t **lists = scratch_alloc(groups + 1, sizeof(int32_t *));

	lists[0] = scratch_alloc(groups * steps + LANES, sizeof(int32_t));
	for (size_t g = 0; g < groups; g++)
		lists[g + 1] =
			lists[g] + list_steps(x.steps + g * SPARSE_ROWS * steps, SPARSE_ROWS, steps, lists[g]);
	for (int first = 0; first < panel.stride; first += SPARSE_VECTORS * LANES)
		for (size_t g = 0, r = 0; g < groups; g++, r += SPARSE_ROWS)
			apply_listed(&panel, first, (PanelRows){x.steps + r * steps, x.units + r}, lists[g],
						 lists[g + 1], out + r * panel.stride);
	scratch_release(mark);
}

static bool
is_sparse(const int32_t *steps, size_t count)
{
	uint32_t zeros = 0;

	for (size_t i = 0; i < count; i++)
		zeros += steps[i] == 0;
	return zeros > count / SPARSE_ONE_IN;
}

static void
apply_loaded(const Panel *panel, PanelRows x, size_t rows, float *out)
{
	size_t done = 0;

	if (!x.units)
	{
		apply_rows(panel, x.steps, false, NULL, rows, out);
		return;
	}
	if (panel->steps <= MOST_SPARSE_STEPS &&
		is_sparse(x.steps, MIN(rows, SAMPLED_ROWS) * panel->steps))
	{
		done = rows - rows % SPARSE_ROWS;
		apply_sparse(panel, x, done, out);
	}
	apply_rows(panel, x.steps + done * panel->steps, true, x.units + done, rows - done,
			   out + done * panel->stride);
}

PanelRows
Kernel(panel_load)(const Panel *panel, const float *x, size_t rows)
{
	if (panel->precision == PANEL_FLOAT)
		return (PanelRows){(const int32_t *) x};

	int32_t *pairs = scratch_alloc(rows * panel->steps, sizeof(int32_t));
	float *units = scratch_alloc(rows, sizeof(float));

	/* In one loop, each row would wait for its length. */
	for (size_t r = 0; r < rows; r++)
		units[r] = length_of(x + r * panel->inputs, panel->inputs);
	for (size_t r = 0; r < rows; r++)
	{
		int32_t *row = pairs + r * panel->steps;

		row[panel->steps - 1] = 0;
		units[r] =
			narrow_by_length(x + r * panel->inputs, panel->inputs, units[r], (int16_t *) row);
	}
	return (PanelRows){pairs, units};
}

void
Kernel(panel_apply)(const Panel *panel, const float *x, size_t rows, float *out)
{
	ScratchMark mark = scratch_mark();

	apply_loaded(panel, Kernel(panel_load)(panel, x, rows), rows, out);
	scratch_release(mark);
}

SIMD_INLINE float
length_with_squares(const float *x, size_t count)
{
	WideSum sum = {0};

	for (size_t i = 0; i < count;)
		UNROLLED_FOR(int p = 0; p < WIDE_PARTS; p++, i += LANES)
		{
			vf squares = vf_load(x + i) * vf_load(x + i);

			sum.parts[p] += squares + squares * squares;
		}
	return sqrtf(wide_total(sum));
}

SIMD_INLINE float
narrow_with_squares(const float *x, size_t count, float length, int32_t *out)
{
	if (!can_narrow(length))
	{
		memset(out, 0, count * sizeof(int32_t));
		return 0;
	}

	float factor = NARROW_LENGTH / length;

	for (size_t i = 0; i < count; i += LANES)
	{
		vf scaled = vf_load(x + i) * factor;

		/* A float as large as this keeps a rounded integer in its last bits. */
		vi number = (vi) (scaled + 0x1.8p23F), square = (vi) (scaled * vf_load(x + i) + 0x1.8p23F);

		vi_store(out + i, (number & 0xffff) | (square & 0x7fff) << 16);
	}
	return length / NARROW_LENGTH;
}

void
Kernel(panel_apply_quadratic)(const Panel *panel, const float *x, size_t rows, float *out)
{
	ScratchMark mark = scratch_mark();
	size_t steps = panel->steps;
	int32_t *pairs = scratch_alloc(rows * steps, sizeof(int32_t));
	float *units = scratch_alloc(rows, sizeof(float));

	for (size_t r = 0; r < rows; r++)
		units[r] = length_with_squares(x + r * steps, steps);
	for (size_t r = 0; r < rows; r++)
		units[r] = narrow_with_squares(x + r * steps, steps, units[r], pairs + r * steps);
	apply_loaded(panel, (PanelRows){pairs, units}, rows, out);
	scratch_release(mark);
}

SIMD_INLINE Winner
winner_of(const float *outputs, int count)
{
	vf tops = vf_set(-INFINITY);

	for (int block = 0; block < count; block += PANEL_BLOCK)
	{
		vf top = vf_set(-INFINITY);

		UNROLLED_FOR(int i = 0; i < PANEL_BLOCK; i += LANES)
			top = vf_max(vf_load(outputs + block + i), top);
		tops = vf_max(top, tops);
	}

	Winner winner = {0, vf_largest(tops)};

	/* Without an early exit, whose branch could not be predicted. */
	for (int block = count - PANEL_BLOCK; block >= 0; block -= PANEL_BLOCK)
	{
		uint64_t bits = vf_block_at_least(outputs + block, winner.score);
		uint32_t first = block + __builtin_ctzll(bits | (uint64_t) 1 << 63);

		winner.output = bits ? first : winner.output;
	}
	return winner;
}

int
Kernel(largest_output)(const float *outputs, int count)
{
	return (int) winner_of(outputs, count).output;
}

void
Kernel(best_outputs)(const Panel *panel, PanelRows x, const uint32_t *chosen, size_t rows,
					 Winner *out)
{
	ScratchMark mark = scratch_mark();
	int stride = panel->stride;
	size_t batch = panel_batch(panel), length = panel->steps;
	int32_t *steps = scratch_alloc(batch * length, sizeof(int32_t));
	float *units = x.units ? scratch_alloc(batch, sizeof(float)) : NULL;
	float *outputs = scratch_alloc(batch * stride, sizeof(float));

	for (size_t first = 0; first < rows; first += batch)
	{
		size_t count = MIN(batch, rows - first);

		for (size_t r = 0; r < count; r++)
		{
			memcpy(steps + r * length, x.steps + chosen[first + r] * length,
				   length * sizeof(int32_t));
			if (units)
				units[r] = x.units[chosen[first + r]];
		}
		apply_loaded(panel, (PanelRows){steps, units}, count, outputs);
		for (size_t r = 0; r < count; r++)
			out[first + r] = winner_of(outputs + r * stride, stride);
	}
	scratch_release(mark);
}
