/* How much memory training a classifier needs, and how it shares out what it is allowed. */
#pragma once

#include "learn/classifier.h"
#include "learn/embedding.h"
#include "learn/labelled_rows.h"

/* All of it is known before any row is embedded. */
typedef struct MemoryNeed
{
	size_t examples[HEADS];    /* the most that there can be */
	size_t value_bytes[HEADS]; /* of their numbers, which may go to temporary files */
	size_t model;              /* the result, without its encoder */
	size_t work;               /* of the step that needs most */
	size_t total;              /* the least in which training runs */
} MemoryNeed;

/* The classifier has its settings, its vectors' sizes and any encoder, which may be untrained. */
MemoryNeed memory_need(const LabelledRows *rows, const Classifier *classifier,
					   const ExamplePlan *plan);

/* Fails, with the setting that will do, unless that and training the encoder can both be done. */
void require_memory(const LabelledRows *rows, const MemoryNeed *need, size_t for_encoder);

typedef struct MemoryShares
{
	size_t values[HEADS]; /* for the numbers of examples */
	size_t work;
} MemoryShares;

/* It moves meshes and images to their file as far as it has to. */
MemoryShares share_memory(const LabelledRows *rows, const MemoryNeed *need);
