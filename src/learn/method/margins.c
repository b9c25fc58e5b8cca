#include "learn/method/margins.h"

/* Two numbers are fitted, which takes few rows, and fewer where each has many margins. */
#define MIN_PROBES 100
#define MAX_MARGINS 50000

Probes
probes_choose(const TrainingSet *set)
{
	size_t most = CLAMP(MAX_MARGINS / set->classes, MIN_PROBES, MOST_PROBES);
	Probes probes = {.rows = scratch_alloc(most, sizeof(uint32_t))};

	if (memchr(set->held_out, true, set->rows))
		probes.skip = set->held_out;
	for (size_t row = 0; row < set->rows && probes.count < most; row++)
		if (!probes.skip || probes.skip[row])
			probes.rows[probes.count++] = (uint32_t) row;
	return probes;
}

/* A row for each probe, in scratch memory. */
static Matrix
probe_margins(const TrainingSet *set, const Probes *probes, MarginFunction *margins,
			  const void *model)
{
	Matrix values = {probes->count, set->classes,
					 scratch_alloc(probes->count * set->classes, sizeof(float))};
	float *x = scratch_alloc(set->dim, sizeof(float));

	for (size_t p = 0; p < probes->count; p++)
	{
		report_progress("trying held-out rows", p, probes->count);
		training_row(set, probes->rows[p], x);
		margins(model, x, matrix_row(&values, p));
	}
	return values;
}

size_t
probes_right(const TrainingSet *set, const Probes *probes, MarginFunction *margins,
			 const void *model)
{
	ScratchMark mark = scratch_mark();
	Matrix values = probe_margins(set, probes, margins, model);
	size_t right = 0;

	for (size_t p = 0; p < probes->count; p++)
	{
		const float *row = matrix_row(&values, p);
		int above = 0;

		for (int c = 0; c < set->classes; c++)
			above += row[c] >= row[set->labels[probes->rows[p]]];
		right += above == 1;
	}
	scratch_release(mark);
	return right;
}

Sigmoid
margins_calibrate(const TrainingSet *set, const Probes *probes, MarginFunction *margins,
				  const void *model)
{
	ScratchMark mark = scratch_mark();
	Matrix values = probe_margins(set, probes, margins, model);
	Sigmoid sigmoid = sigmoid_calibrate(set, probes->rows, probes->count, values.data);

	scratch_release(mark);
	return sigmoid;
}

void
margins_to_probabilities(Sigmoid sigmoid, float *margins, int classes)
{
	float margin = NAN, probability = 0;

	/* The neighbour methods give most classes one margin. Only overflow makes one NaN. */
	for (int c = 0; c < classes; c++)
	{
		if (margins[c] != margin)
		{
			margin = margins[c];
			probability = isnan(margin) ? 0 : sigmoid_apply(sigmoid, margin);
		}
		margins[c] = probability;
	}
}
