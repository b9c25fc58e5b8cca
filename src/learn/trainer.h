/*
 * From labelled rows to a shape_classifier value, in three steps:
 *
 *	1. training_prepare() settles every option, plans the memory, and trains an encoder if need be.
 *	2. The caller does the training's `embedding`, unless the rows are vectors already.
 *	3. training_fit() fits the method, calibrates familiarity, fits any mesh head, and samples
 *	   the surfaces that the classifier keeps.
 *
 * The result depends on neither the order of the rows nor the memory allowed: the excess goes to
 * temporary files. The rows can be trained on again.
 */
#pragma once

#include "learn/kept_rows.h"
#include "learn/training_options.h"

typedef struct Training
{
	LabelledRows *rows;
	const Settings *given;
	Classifier classifier;
	KeptRows kept;
	MemoryNeed need;
	MemoryShares shares;
	Embedding embedding;
} Training;

/*
 * The options have passed check_training_options(). With no bytes for the encoder it trains one,
 * unless the rows are vectors.
 */
Training *training_prepare(LabelledRows *rows, const Settings *given, Bytes encoder);

Bytes training_fit(Training *training);
