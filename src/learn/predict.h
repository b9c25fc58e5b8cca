/* From an input to scores. */
#pragma once

#include "learn/classifier.h"
#include "learn/method/scores.h"

typedef enum Detail
{
	PROBABILITIES_ONLY, /* the familiarity means nothing */
	WITH_FAMILIARITY,
} Detail;

/*
 * A classifier that was trained on views scores a mesh by the average over its views, joined with
 * the mesh head if it has one. A sensor's crop loses its background first. See confirmation.h too.
 */
Scores classifier_scores(const Classifier *classifier, Input input, Detail detail);
