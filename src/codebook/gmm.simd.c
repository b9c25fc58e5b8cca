#include "codebook/gmm.h"

#include "base/simd.h"

typedef struct Candidates
{
	int *words;
	float *values; /* log-densities, and then unnormalised posteriors */
} Candidates;

/* Writes (x, x^2), rescaled and padded. */
SIMD_INLINE void
expand(const Codebook *codebook, const float *restrict x, float *restrict out)
{
	const Mixture *mixture = &codebook->mixture;
	int d = 0;

	for (; d + LANES <= codebook->dim; d += LANES)
	{
		vf u = vf_load(x + d) * vf_load(mixture->rescale + d);

		vf_store(out + d, u);
		vf_store(out + mixture->padded + d, u * u);
	}
	for (; d < codebook->dim; d++)
	{
		out[d] = x[d] * mixture->rescale[d];
		out[mixture->padded + d] = out[d] * out[d];
	}
}

SIMD_INLINE float
log_density(const Mixture *mixture, size_t word, const float *x)
{
	const float *mean = mixture->means + word * mixture->padded;
	const float *sharpness = mixture->sharpness + word * mixture->padded;
	WideSum sum = {0};

	for (int d = 0; d < mixture->padded;)
		for (int p = 0; p < WIDE_PARTS; p++, d += LANES)
		{
			vf z = (vf_load(x + d) - vf_load(mean + d)) * vf_load(sharpness + d);

			sum.parts[p] += z * z;
		}
	return mixture->log_heights[word] - wide_total(sum) / 2;
}

/* Lists the words that may matter, with their log-densities, and returns their number. */
SIMD_INLINE int
shortlist(const Codebook *codebook, const float *x, const float *bounds, float likely,
		  const Candidates *candidates)
{
	int count = 0;

	for (int first = 0; first < codebook->words; first += PANEL_BLOCK)
		for (uint64_t near = vf_block_at_least(bounds + first, likely + logf(POSTERIOR_FLOOR));
			 near; near &= near - 1)
			candidates->words[count++] = first + __builtin_ctzll(near);
	while (count > 0 && candidates->words[count - 1] >= codebook->words)
		count--;
	for (int c = 0; c < count; c++)
		candidates->values[c] = log_density(&codebook->mixture, candidates->words[c], x);
	return count;
}

/* Returns the row's log-likelihood. */
SIMD_INLINE float
accumulate_row(const Codebook *codebook, const float *x, const float *bounds, float likely,
			   const Candidates *candidates, const Moments *moments)
{
	int count = shortlist(codebook, x, bounds, likely, candidates);
	size_t width = 2 * (size_t) codebook->mixture.padded;
	float top = likely, total = 0;

	for (int c = 0; c < count; c++)
		top = MAX(top, candidates->values[c]);
	for (int c = 0; c < count; c++)
	{
		float below = candidates->values[c] - top;

		total += candidates->values[c] = below == 0 ? 1 : expf(MAX(below, -30));
	}
	for (int c = 0; c < count; c++)
	{
		float posterior = candidates->values[c] / total;
		float *sums = moments->sums + candidates->words[c] * width;

		if (posterior < POSTERIOR_FLOOR)
			continue;
		moments->mass[candidates->words[c]] += posterior;
		for (size_t d = 0; d < width; d += LANES)
			vf_store(sums + d, vf_load(sums + d) + posterior * vf_load(x + d));
	}
	return total > 1 ? top + logf(total) : top;
}

double
Kernel(gmm_accumulate)(const Codebook *codebook, const Matrix *rows, const Moments *moments)
{
	const Panel *panel = &codebook->panel;
	size_t batch = panel_batch(panel);
	ScratchMark mark = scratch_mark();
	Matrix expanded = {batch, panel->inputs, scratch_zero(batch * panel->inputs, sizeof(float))};
	Matrix bounds = {batch, panel->stride, scratch_alloc(batch * panel->stride, sizeof(float))};
	float *likely = scratch_alloc(batch, sizeof(float));
	Candidates candidates = {scratch_alloc(panel->stride, sizeof(int)),
							 scratch_alloc(panel->stride, sizeof(float))};
	double likelihood = 0;

	for (size_t first = 0; first < rows->rows; first += batch)
	{
		size_t count = MIN(batch, rows->rows - first);

		check_interrupts();
		for (size_t r = 0; r < count; r++)
			expand(codebook, matrix_row(rows, first + r), matrix_row(&expanded, r));
		Kernel(panel_apply)(panel, expanded.data, count, bounds.data);
		for (size_t r = 0; r < count; r++)
		{
			int word = Kernel(largest_output)(matrix_row(&bounds, r), panel->stride);

			likely[r] = log_density(&codebook->mixture, MIN(word, codebook->words - 1),
									matrix_row(&expanded, r));
			matrix_row(&bounds, r)[word] = INFINITY;
		}
		for (size_t r = 0; r < count; r++)
			likelihood += accumulate_row(codebook, matrix_row(&expanded, r), matrix_row(&bounds, r),
										 likely[r], &candidates, moments);
	}
	scratch_release(mark);
	return likelihood;
}
