/*
 * k-means by Lloyd's algorithm, from random rows of the sample. word_search.h spares it most of
 * the distances.
 */
#pragma once

#include "codebook/codebook.h"

/* The sample has at least `words` rows, in random order. The result is ready for use. */
Codebook kmeans_train(const Sample *sample, int words, StoppingRule stop, Rng *rng);
