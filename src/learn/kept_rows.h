/*
 * The training rows whose likenesses a classifier keeps. With the option "confirm" it keeps all.
 * Otherwise it keeps only twins: meshes of different labels that are mirror images, to which an
 * encoder gives the same vectors.
 */
#pragma once

#include "learn/classifier.h"
#include "learn/labelled_rows.h"

typedef struct KeptRows
{
	int count;
	struct KeptRow
	{
		uint32_t row;
		bool twin;
	} * rows;
	SizeRange sizes; /* zeros, unless the vectors hold sizes and not all rows are kept */
} KeptRows;

/* Settles the option "confirm". The rows are sorted. The result is from mem_alloc(). */
KeptRows choose_kept_rows(const LabelledRows *rows, Classifier *classifier);

/* Which of a classifier's optional parts these make. */
uint32_t kept_parts(const KeptRows *kept);

/* As classifier_decode() reads them. */
void write_kept_parts(Writer *writer, const Corpus *corpus, const KeptRows *kept);
