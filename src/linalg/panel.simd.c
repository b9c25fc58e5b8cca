#include "linalg/panel.h"

#include "base/simd.h"
#include "linalg/vector.h"

/* A tile of sums that fills the registers: 24 of AVX-512's 32, otherwise 12 of 16. */
#define TILE_ROWS PANEL_TILE_ROWS
#define TILE_VECTORS (LANES == 16 ? 4 : 2)
#define UNROLLED _Pragma("GCC unroll 8")

/* With both lengths under this, no product overflows. */
#define NARROW_LENGTH 32700.0F

/* Rounding both sides leaves an error with a standard deviation of NARROW_LENGTH / sqrt 6. */
#define NARROW_SLACK 67000

float
Kernel(narrow)(const float *x, int count, int16_t *out)
{
	float length = sqrtf(Kernel(dot)(x, x, count));

	if (!(length > 1e-18F && length < INFINITY))
	{
		memset(out, 0, count * sizeof(int16_t));
		return 0;
	}

	float factor = NARROW_LENGTH / length;
	int i = 0;

	for (; i + LANES <= count; i += LANES)
		vf_store_int16(out + i, vf_load(x + i) * factor);
	for (; i < count; i++)
		out[i] = (int16_t) lrintf(x[i] * factor);
	return length / NARROW_LENGTH;
}

/* x holds floats if units is NULL, and otherwise pairs of integers. */
SIMD_INLINE void
apply_tile(const Panel *panel, int first, const int32_t *x, bool narrow, const float *units,
		   size_t rows, float *out)
{
	size_t steps = panel->steps;
	const int32_t *weights = (const int32_t *) panel->weights +
							 (first - first % PANEL_BLOCK) * steps + first % PANEL_BLOCK;
	vi sums[TILE_ROWS][TILE_VECTORS];
	vf float_sums[TILE_ROWS][TILE_VECTORS] = {0}; /* casting one array would spill it */

	UNROLLED for (size_t r = 0; r < rows; r++) UNROLLED for (size_t v = 0; v < TILE_VECTORS; v++)
		sums[r][v] = vi_set(panel->precision == PANEL_UPPER_BOUND ? NARROW_SLACK : 0);
	for (size_t i = 0; i < steps; i++, weights += PANEL_BLOCK)
		UNROLLED for (size_t r = 0; r < rows; r++)
			UNROLLED for (size_t v = 0; v < TILE_VECTORS; v++)
		{
			vi a = vi_set(x[r * steps + i]), b = vi_load(weights + v * LANES);

			if (narrow)
				sums[r][v] = vi_dot16(sums[r][v], a, b);
			else
				float_sums[r][v] += (vf) a * (vf) b;
		}
	UNROLLED for (size_t r = 0; r < rows; r++) UNROLLED for (size_t v = 0; v < TILE_VECTORS; v++)
	{
		size_t at = first + v * LANES;
		vf product = narrow ? vf_from_int(sums[r][v]) * units[r] * vf_load(panel->units + at)
							: float_sums[r][v];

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

static void
apply_loaded(const Panel *panel, PanelRows x, size_t rows, float *out)
{
	if (x.units)
		apply_rows(panel, x.steps, true, x.units, rows, out);
	else
		apply_rows(panel, x.steps, false, NULL, rows, out);
}

PanelRows
Kernel(panel_load)(const Panel *panel, const float *x, size_t rows)
{
	if (panel->precision == PANEL_FLOAT)
		return (PanelRows){(const int32_t *) x};

	int32_t *pairs = scratch_alloc(rows * panel->steps, sizeof(int32_t));
	float *units = scratch_alloc(rows, sizeof(float));

	for (size_t r = 0; r < rows; r++)
	{
		int32_t *row = pairs + r * panel->steps;

		row[panel->steps - 1] = 0;
		units[r] = Kernel(narrow)(x + r * panel->inputs, panel->inputs, (int16_t *) row);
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

SIMD_INLINE Winner
winner_of(const float *outputs, int count)
{
	vf tops = vf_set(-INFINITY);

	for (int block = 0; block < count; block += PANEL_BLOCK)
	{
		vf top = vf_set(-INFINITY);

		UNROLLED for (int i = 0; i < PANEL_BLOCK; i += LANES) top =
			vf_max(vf_load(outputs + block + i), top);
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
