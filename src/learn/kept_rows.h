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
} KeptRows;

/* Settles the option "confirm". The rows are sorted. The result is from mem_alloc(). */
KeptRows choose_kept_rows(const LabelledRows *rows, Classifier *classifier);

/* As read_gallery() reads it. There is at least one row. */
void write_gallery(Writer *writer, const Corpus *corpus, const KeptRows *kept);
