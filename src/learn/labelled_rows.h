/* The rows that a classifier is to be trained on, as they are gathered one by one. */
#pragma once

#include "encoder/corpus.h"
#include "encoder/shapevec.h"
#include "learn/scaling.h"

typedef struct LabelledRows
{
	size_t memory;
	Corpus *corpus; /* of vectors, only their numbers; blank ones are left out */

	/*
	 * More than the corpus has, if even the list of its rows outgrew the memory. The rest were then
	 * only counted, so that training can say how much it needs for all of them.
	 */
	size_t count;

	LabelSet labels;
	ShapeVec vectors;    /* what all have in common, once there is one */
	LengthRange lengths; /* of plain vectors */
} LabelledRows;

/* What does not fit in `memory` goes to a temporary file, which corpus_free() closes. */
LabelledRows *labelled_rows_create(InputKind kind, size_t memory);

/* Rows with the same shape_id are views of one shape. It may be NULL. */
void labelled_rows_add(LabelledRows *rows, Bytes value, const char *label, const char *shape_id);

/* The most that they take apart from their values. It does not depend on the memory. */
size_t labelled_rows_bytes(const LabelledRows *rows);

/* Numbers the labels in byte order, and sorts the rows, so that the order they came in is lost. */
void labelled_rows_sort(LabelledRows *rows);
