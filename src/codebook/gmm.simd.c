/*
 * A row has a few words that matter, but how many cannot be predicted. So each step runs over one
 * list for a whole batch of rows.
 */
#include "codebook/gmm.h"

#include <float.h>

#include "base/simd.h"

/* Far under the floor, but far above the denormal numbers, which are slow. */
#define LEAST_EXPONENT (-30)

typedef struct Candidate
{
	uint16_t row, word;
} Candidate;

_Static_assert(MAX_WORDS - 1 <= UINT16_MAX, "a word's number must fit a Candidate");

typedef struct Batch
{
	Matrix scaled, bounds;
	size_t count;
	Candidate *candidates; /* first, each row's word with the highest bound */
	float *values;         /* for each: its log-density, and later its posterior */
	float *tops, *totals;  /* for each row */
} Batch;

/* Also pads the row. */
SIMD_INLINE void
rescale(const Codebook *codebook, const float *restrict x, float *restrict out)
{
	const Mixture *mixture = &codebook->mixture;
	int dim = codebook->dim, padded = mixture->padded;

	for (int d = 0; d < padded; d += LANES)
	{
		vf u = d + LANES <= dim ? vf_load(x + d)
			   : d < dim        ? vf_load_some(x + d, dim - d)
								: vf_set(0);

		vf_store(out + d, u * vf_load(mixture->rescale + d));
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

/* Lists the words that may matter, with their log-densities. */
SIMD_INLINE void
shortlist(const Codebook *codebook, Batch *batch)
{
	size_t rows = batch->scaled.rows, count = rows;
	Candidate *candidates = batch->candidates;

	for (size_t r = 0; r < rows; r++)
	{
		int word = Kernel(largest_output)(matrix_row(&batch->bounds, r), batch->bounds.cols);

		candidates[r] = (Candidate){r, MIN(word, codebook->words - 1)};
	}
	for (size_t r = 0; r < rows; r++)
	{
		batch->values[r] =
			log_density(&codebook->mixture, candidates[r].word, matrix_row(&batch->scaled, r));
		matrix_row(&batch->bounds, r)[candidates[r].word] = NAN;
	}
	for (size_t r = 0; r < rows; r++)
	{
		const float *bounds = matrix_row(&batch->bounds, r);

		/* The padding's bounds are -FLT_MAX. */
		float least = MAX(batch->values[r] + logf(POSTERIOR_FLOOR), -FLT_MAX / 2);

		for (int first = 0; first < codebook->words; first += PANEL_BLOCK)
			for (uint64_t near = vf_block_at_least(bounds + first, least); near; near &= near - 1)
				candidates[count++] = (Candidate){r, first + __builtin_ctzll(near)};
	}
	for (size_t c = rows; c < count; c++)
		batch->values[c] = log_density(&codebook->mixture, candidates[c].word,
									   matrix_row(&batch->scaled, candidates[c].row));
	batch->count = count;
}

/* Keeps the candidates that reach the floor. Returns the sum of the rows' log-likelihoods. */
SIMD_INLINE double
to_posteriors(Batch *batch)
{
	size_t rows = batch->scaled.rows, count = batch->count, kept = 0;
	Candidate *candidates = batch->candidates;
	float *values = batch->values, *tops = batch->tops, *totals = batch->totals;
	double logs = 0, product = 1; /* of totals, which lie between 1 and the number of words */

	memcpy(tops, values, rows * sizeof(float));
	memset(totals, 0, rows * sizeof(float));
	for (size_t c = rows; c < count; c++)
		tops[candidates[c].row] = MAX(tops[candidates[c].row], values[c]);
	for (size_t c = 0; c < count; c++)
		values[c] -= tops[candidates[c].row];
	for (size_t c = 0; c < count; c += LANES)
		vf_store(values + c, vf_exp(vf_max(vf_load_some(values + c, (int) (count - c)),
										   vf_set(LEAST_EXPONENT))));
	for (size_t c = 0; c < count; c++)
		totals[candidates[c].row] += values[c];
	for (size_t c = 0; c < count; c++)
	{
		float posterior = values[c] / totals[candidates[c].row];

		values[kept] = posterior;
		candidates[kept] = candidates[c];
		kept += posterior >= POSTERIOR_FLOOR;
	}
	batch->count = kept;
	for (size_t r = 0; r < rows; r++)
	{
		logs += tops[r];
		product *= totals[r];
	}
	return logs + log(product);
}

SIMD_INLINE void
add_moments(const Batch *batch, const Moments *moments)
{
	size_t padded = batch->scaled.cols, width = 2 * padded;

	for (size_t c = 0; c < batch->count; c++)
	{
		Candidate candidate = batch->candidates[c];
		const float *x = matrix_row(&batch->scaled, candidate.row);
		float *sums = moments->sums + candidate.word * width, posterior = batch->values[c];

		moments->mass[candidate.word] += posterior;
		for (size_t d = 0; d < padded;)
			for (int p = 0; p < WIDE_PARTS; p++, d += LANES)
			{
				vf u = vf_load(x + d), share = posterior * u;

				vf_store(sums + d, vf_load(sums + d) + share);
				vf_store(sums + padded + d, vf_load(sums + padded + d) + share * u);
			}
	}
}

double
Kernel(gmm_accumulate)(const Codebook *codebook, const Matrix *rows, const Moments *moments)
{
	const Panel *panel = &codebook->panel;
	size_t most = panel_batch(panel);
	ScratchMark mark = scratch_mark();
	Batch batch = {
		.scaled = {0, panel->steps, scratch_alloc(most * panel->steps, sizeof(float))},
		.bounds = {0, panel->stride, scratch_alloc(most * panel->stride, sizeof(float))},
		.candidates = scratch_alloc(most * panel->stride, sizeof(Candidate)),
		.values = scratch_alloc(most * panel->stride, sizeof(float)),
		.tops = scratch_alloc(most, sizeof(float)),
		.totals = scratch_alloc(most, sizeof(float)),
	};
	double likelihood = 0;

	for (size_t first = 0; first < rows->rows; first += most)
	{
		check_interrupts();
		batch.scaled.rows = batch.bounds.rows = MIN(most, rows->rows - first);
		for (size_t r = 0; r < batch.scaled.rows; r++)
			rescale(codebook, matrix_row(rows, first + r), matrix_row(&batch.scaled, r));
		Kernel(panel_apply_quadratic)(panel, batch.scaled.data, batch.scaled.rows,
									  batch.bounds.data);
		shortlist(codebook, &batch);
		likelihood += to_posteriors(&batch);
		add_moments(&batch, moments);
	}
	scratch_release(mark);
	return likelihood;
}

SIMD_INLINE vf
signed_root(vf v)
{
	return vf_with_sign(vf_sqrt(vf_abs(v)), v);
}

void
Kernel(gmm_root_gradients)(const Codebook *codebook, const Moments *moments, float *out)
{
	const Mixture *mixture = &codebook->mixture;
	size_t words = codebook->words, padded = mixture->padded;
	int dim = codebook->dim;

	for (size_t word = 0; word < words; word++)
	{
		float *first = out + word * dim, *second = first + words * dim;
		const float *sums = moments->sums + word * 2 * padded;
		float mass = moments->mass[word], weight = 1 / sqrtf(codebook->priors[word]);

		if (mass == 0)
		{
			memset(first, 0, dim * sizeof(float));
			memset(second, 0, dim * sizeof(float));
			continue;
		}
		for (int d = 0; d < dim; d += LANES)
		{
			vf mean = vf_load(mixture->means + word * padded + d);
			vf sharpness = vf_load(mixture->sharpness + word * padded + d);
			vf offset = vf_load(sums + d) - mass * mean;
			vf spread = vf_load(sums + padded + d) - mean * (vf_load(sums + d) + offset);

			vf_store_some(first + d, signed_root(offset * sharpness * weight), dim - d);
			vf_store_some(
				second + d,
				signed_root((spread * sharpness * sharpness - mass) * weight * (float) M_SQRT1_2),
				dim - d);
		}
	}
}
