/* Training an encoder: each channel, then the whitening of their joined vectors. */
#pragma once

#include "encoder/encoder.h"

/* An encoder with its recipe and measures, from a user's options. It has learned nothing yet. */
Encoder *encoder_design(const Corpus *corpus, const Settings *options);

/* The least memory in which it can be trained on so many rows, apart from the list of them. */
size_t encoder_least_memory(const Encoder *design, size_t rows);

/*
 * Returns a shape_encoder value. The corpus is sorted. Its values count against the memory, and may
 * be moved to their file.
 */
Bytes encoder_train(Encoder *design, const Corpus *corpus, size_t memory);

/* Fails if no two rows of a corpus with classes are in one class. */
void require_shared_label(const Corpus *corpus);

/* Fails, with the setting that will do, unless `needed` bytes fit in `memory`. */
void require_training_memory(size_t needed, size_t memory, const char *work, const char *or_else);
