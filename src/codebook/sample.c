#include "codebook/sample.h"

static size_t
row_bytes(const Sample *sample)
{
	return sample->cols * sizeof(float);
}

/* About 256 kB, but with enough rows for an efficient product. */
size_t
sweep_block_rows(int cols)
{
	return CLAMP(65536 / cols / 48, 2, 20) * 48UL;
}

Sample
sample_create(int cols, size_t memory)
{
	return (Sample){.cols = cols, .values = spill_create(memory), .memory = memory};
}

void
sample_free(Sample *sample)
{
	spill_free(sample->values);
	*sample = (Sample){0};
}

void
sample_add(Sample *sample, const float *rows, size_t count)
{
	spill_append(sample->values, rows, count * row_bytes(sample));
	sample->rows += count;
}

void
sample_row(const Sample *sample, size_t row, float *out)
{
	size_t size = row_bytes(sample);

	memmove(out, spill_read(sample->values, row * size, size, out), size);
}

void
sample_moments(const Sample *sample, float *means, float *variances)
{
	ScratchMark mark = scratch_mark();
	double *sums = scratch_zero(sample->cols, sizeof(double));
	double *squares = scratch_zero(sample->cols, sizeof(double));
	double count = (double) sample->rows;

	for (Sweep sweep = sweep_begin(sample, sample->rows); sweep_next(&sweep);)
		for (size_t r = 0; r < sweep.block.rows; r++)
		{
			const float *row = matrix_row(&sweep.block, r);

			for (int c = 0; c < sample->cols; c++)
			{
				sums[c] += row[c];
				squares[c] += (double) row[c] * row[c];
			}
		}
	for (int c = 0; c < sample->cols; c++)
	{
		double mean = sums[c] / count;

		means[c] = (float) mean;
		variances[c] = (float) fmax(squares[c] / count - mean * mean, 0);
	}
	scratch_release(mark);
}

Sweep
sweep_begin(const Sample *sample, size_t rows)
{
	return (Sweep){.sample = sample,
				   .end = MIN(rows, sample->rows),
				   .block.cols = sample->cols,
				   .buffer = scratch_alloc(sweep_block_rows(sample->cols), row_bytes(sample))};
}

bool
sweep_next(Sweep *sweep)
{
	size_t size = row_bytes(sweep->sample);

	check_interrupts();
	sweep->first += sweep->block.rows;
	sweep->block.rows = MIN(sweep_block_rows(sweep->block.cols), sweep->end - sweep->first);
	sweep->block.data = (float *) spill_read(sweep->sample->values, sweep->first * size,
											 sweep->block.rows * size, sweep->buffer);
	return sweep->block.rows > 0;
}
