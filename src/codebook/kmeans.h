/*
 * k-means by Lloyd's algorithm, from random rows of the sample. The nearest centre to x is the one
 * with the largest x.c - |c|^2 / 2, so that all distances are one matrix product. Training skips
 * much of it: see word_search.h.
 */
#pragma once

#include "codebook/codebook.h"

/* The sample has at least `words` rows, in random order. The result is ready for use. */
Codebook kmeans_train(const Sample *sample, int words, Patience patience, Rng *rng);

void kmeans_prepare(Codebook *codebook);

/* Writes the nearest word to each row. */
void kmeans_assign(const Codebook *codebook, const Matrix *rows, int *nearest);
