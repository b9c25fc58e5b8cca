#include "feature/describe/freak.h"

#include <stdlib.h>

#include "feature/describe/pattern.h"
#include "linalg/blas.h"

#define RINGS 7
#define RING_FIELDS 6
#define FIELDS (RINGS * RING_FIELDS + 1)
#define CANDIDATES (FIELDS * (FIELDS - 1) / 2)

/* In keypoint scales. It is BRISK's too. */
#define OUTER_RADIUS 7.65

/* Each ring is smaller by sqrt 2 and turned by half a place. Opposite fields give the angle. */
static void
add_fields(Pattern *pattern)
{
	double radius = OUTER_RADIUS * M_SQRT2;

	for (int ring = 0; ring < RINGS; ring++)
	{
		int first = pattern->field_count;

		radius /= M_SQRT2;
		pattern_add_ring(pattern, RING_FIELDS, radius, radius / 2, ring * M_PI / RING_FIELDS);
		for (int i = first; i < first + RING_FIELDS / 2; i++)
			pattern_orient_by(pattern, i, i + RING_FIELDS / 2);
	}
	pattern_add_ring(pattern, 1, 0, radius / 2, 0);
}

static Matrix
describe(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	Pattern pattern = {.pair_count = selection ? selection->count : CANDIDATES};
	Pair candidates[CANDIDATES];
	int count = 0;

	add_fields(&pattern);
	for (int i = 1; i < FIELDS; i++)
		for (int j = 0; j < i; j++)
			candidates[count++] = (Pair){i, j};
	for (int i = 0; i < pattern.pair_count; i++)
		pattern.pairs[i] = candidates[selection ? selection->columns[i] : (uint32_t) i];
	return pattern_describe(&pattern, &view->grey, settings, keypoints);
}

typedef struct Column
{
	uint32_t index;
	double mean, variance;
	double redundancy; /* its largest correlation with a kept column; infinite once it is kept */
} Column;

static int
by_variance(const void *left, const void *right)
{
	const Column *a = left;
	const Column *b = right;

	if (a->variance != b->variance)
		return a->variance > b->variance ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

/* together has, for two columns, the share of rows where both are set. */
static void
keep_column(Column *kept, Column *columns, const Matrix *together)
{
	const float *shares = matrix_row(together, kept->index);

	for (Column *other = columns; other < columns + CANDIDATES; other++)
	{
		double covariance = shares[other->index] - kept->mean * other->mean;

		if (kept->variance > 0 && other->variance > 0)
			other->redundancy =
				fmax(other->redundancy, fabs(covariance) / sqrt(kept->variance * other->variance));
	}
	kept->redundancy = INFINITY;
}

/* Passes over the columns by falling variance, allowing more correlation each time. */
static void
select_pairs(const Matrix *sample, uint32_t *chosen)
{
	ScratchMark mark = scratch_mark();
	Matrix together = {CANDIDATES, CANDIDATES, scratch_zero(CANDIDATES, sizeof(float[CANDIDATES]))};
	Column *columns = scratch_alloc(CANDIDATES, sizeof(Column));
	int count = 0;

	if (sample->rows > 0)
		matrix_multiply(1 / (float) sample->rows, sample, TRANSPOSED, sample, AS_IS, 0, &together);
	for (uint32_t i = 0; i < CANDIDATES; i++)
	{
		double mean = matrix_row(&together, i)[i];
		double variance = mean * (1 - mean);

		/* A constant column says nothing, so it comes after even a copy of a kept one. */
		columns[i] = variance > 1e-6 ? (Column){i, mean, variance, 0} : (Column){i, mean, 0, 2};
	}
	qsort(columns, CANDIDATES, sizeof(Column), by_variance);
	for (int percent = 20; count < PATTERN_BITS; percent += 2)
		for (int i = 0; i < CANDIDATES && count < PATTERN_BITS; i++)
			if (100 * columns[i].redundancy < percent)
			{
				chosen[count++] = columns[i].index;
				keep_column(&columns[i], columns, &together);
			}
	scratch_release(mark);
}

const Descriptor freak_descriptor = {
	.name = "freak",
	.options = pattern_options,
	.needs = NEEDS_GREY,
	.dim = PATTERN_BITS,
	.suggests = "pca=64",
	.describe = describe,
	.candidates = CANDIDATES,
	.select = select_pairs,
};
