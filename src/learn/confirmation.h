/*
 * Vectors propose, and geometry confirms: a classifier that kept likenesses lays the input on them,
 * and weighs how well it fits with the scores of its vector. The scores are changed in place.
 */
#pragma once

#include "learn/classifier.h"
#include "learn/method/scores.h"

/* Fails if the classifier kept the range of its sizes, and a sensor's crop is far outside it. */
void confirm_size(const Classifier *classifier, const Isolation *crop);

/*
 * A sensor's crop is tried on all likenesses, if the classifier kept all. Any other view is tried
 * only where its best label has a twin.
 */
void confirm_view(const Classifier *classifier, const Isolation *crop, Scores *scores);

/* Only where its best label has a twin. */
void confirm_mesh(const Classifier *classifier, Bytes mesh, Scores *scores);
