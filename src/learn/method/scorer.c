#include "learn/method/scorer.h"

void
scorer_score(const void *model, const float *x, float *probabilities)
{
	const Scorer *scorer = model;
	ScratchMark mark = scratch_mark();

	scorer->margins(model, metric_apply(&scorer->metric, x), probabilities);
	margins_to_probabilities(scorer->sigmoid, probabilities, scorer->classes);
	scratch_release(mark);
}
