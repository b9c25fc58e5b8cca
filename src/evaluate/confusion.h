/*
 * How often each true label met each predicted one.
 *
 * Stored as the format version, the labels, and a row of 64-bit counts for each true label. A row
 * ends with the count of cases that had no prediction. The text form is the same as a table, where
 * columns go by number and a label is quoted as in JSON unless it is one plain word:
 *
 *		                1  2 NULL
 *		1 bowl         10  2    .
 *		2 "coffee mug"  . 12    1
 */
#pragma once

#include "learn/method/labels.h"

#define MAX_CONFUSION_LABELS 4000

typedef struct Confusion
{
	Labels labels;
	const void *counts;
} Confusion;

/* Validates fully. The result points into the bytes. */
Confusion confusion_decode(Bytes bytes);

/* The label that a word or a quoted string stands for. */
typedef const char *LabelReader(const char *token);

/* From the text form, which it cuts up, to the stored one. */
Bytes confusion_parse(char *text, LabelReader *read_label);

/* A column of labels.count stands for no prediction. */
int64_t confusion_count(const Confusion *confusion, int truth, int predicted);

/* A matrix being counted. */
typedef struct ConfusionTally ConfusionTally;

ConfusionTally *confusion_create(void);

/* predicted may be NULL. */
void confusion_add(ConfusionTally *tally, const char *truth, const char *predicted, int64_t count);
void confusion_merge(ConfusionTally *tally, const Confusion *other);

/* The stored form of a tally that has at least one label. */
size_t confusion_size(const ConfusionTally *tally);
void confusion_write(Writer *writer, const ConfusionTally *tally);
Bytes confusion_encode(const ConfusionTally *tally);
