/*
 * From labelled rows to a shape_classifier value. The result depends on neither the order of the
 * rows nor the memory allowed; what does not fit goes to temporary files.
 */
#pragma once

#include "learn/classifier.h"
#include "learn/embedding.h"

typedef struct Trainer Trainer;

/* The options are as the user gave them. */
Trainer *trainer_create(InputKind kind, const Settings *options, size_t memory);

/* Closes its temporary file. */
void trainer_free(Trainer *trainer);

/* Rows with the same shape_id are views of one shape. It may be NULL. */
void trainer_add(Trainer *trainer, Bytes value, const char *label, const char *shape_id);

/* The id of the encoder that made the vectors added so far, or 0. */
uint64_t trainer_encoder_id(const Trainer *trainer);

/*
 * With no bytes for the encoder, it trains one, unless the rows are vectors. It can be called more
 * than once.
 */
Bytes trainer_finish(Trainer *trainer, Bytes encoder, Embedder *embed);
