#include "learn/margins.h"

/* Two numbers are fitted, which takes few rows, and fewer where each has many margins. */
#define MAX_PROBES 500
#define MIN_PROBES 100
#define MAX_MARGINS 50000

Probes
probes_choose(const TrainingSet *set)
{
	size_t most = CLAMP(MAX_MARGINS / set->classes, MIN_PROBES, MAX_PROBES);
	Probes probes = {.rows = scratch_alloc(most, sizeof(uint32_t))};

	if (memchr(set->held_out, true, set->rows))
		probes.skip = set->held_out;
	for (size_t row = 0; row < set->rows && probes.count < most; row++)
		if (!probes.skip || probes.skip[row])
			probes.rows[probes.count++] = (uint32_t) row;
	return probes;
}

Sigmoid
margins_calibrate(const TrainingSet *set, const Probes *probes, MarginFunction *margins,
				  const void *model)
{
	ScratchMark mark = scratch_mark();
	size_t classes = set->classes;
	float *x = scratch_alloc(set->dim, sizeof(float));
	float *values = scratch_alloc(probes->count * classes, sizeof(float));
	bool *positive = scratch_zero(probes->count * classes, sizeof(bool));

	for (size_t p = 0; p < probes->count; p++)
	{
		report_progress("calibrating", p, probes->count);
		training_row(set, probes->rows[p], x);
		margins(model, x, values + p * classes);
		positive[p * classes + set->labels[probes->rows[p]]] = true;
	}

	Sigmoid sigmoid = sigmoid_fit(values, positive, probes->count * classes);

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
