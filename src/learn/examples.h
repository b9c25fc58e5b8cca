/* The vectors that a method is trained on, and the choice of those held out for calibration. */
#pragma once

#include "encoder/corpus.h"
#include "encoder/shapevec.h"
#include "learn/scaling.h"

typedef struct Example
{
	uint64_t offset; /* in the spill of values */
	uint64_t shape;  /* the same for sibling views */
	uint32_t label;
	uint32_t row; /* of the corpus */
} Example;

/* Start one with the values, dim and half. */
typedef struct Examples
{
	Spill *values;
	int dim;
	bool half, bytes; /* as in a TrainingSet */
	size_t count;
	size_t capacity;
	Example *items;
} Examples;

/* The most bytes that an example takes, apart from its values, on its way into a training set. */
#define EXAMPLE_BYTES (2 * sizeof(Example))

/* An encoder's numbers as halves, and plain ones as floats. They may be in scratch memory. */
Bytes example_numbers(const ShapeVec *vec);

/* The same as a row of bytes. */
Bytes example_bytes(const ShapeVec *vec);

/* The order in which different rows are added does not matter. */
void examples_add(Examples *examples, const Corpus *corpus, size_t row, uint64_t offset);

/*
 * Frees the items, and counts them by label. The set's classes are the labels that have any.
 *
 * About a fifth of each class's shapes is held out, or a fifth of its views if it has one shape.
 * Nothing is held out if most classes have nothing to spare.
 */
TrainingSet examples_finish(Examples *examples, int labels, uint32_t *counts, uint64_t seed);

/*
 * Copies the rows in the set's order to a new spill, if they are to be scaled, or if they are short
 * and some are in the file, since one read then fetches many. Otherwise returns NULL. The old
 * spill and the new share `memory`.
 */
Spill *training_set_rewrite(TrainingSet *set, Spill *values, const Scaling *scaling, size_t memory);

void training_set_free(const TrainingSet *set);
