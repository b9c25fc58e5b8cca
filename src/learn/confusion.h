/*
 * How often each true label met each predicted one.
 *
 * Stored as the format version, the labels, and a row of 64-bit counts for each true label. A row
 * ends with the count of cases that had no prediction.
 */
#pragma once

#include "learn/labels.h"

#define MAX_CONFUSION_LABELS 4000

typedef struct Confusion
{
	Labels labels;
	const void *counts;
} Confusion;

/* Validates fully. The result points into the bytes. */
Confusion confusion_decode(Bytes bytes);

/* A column of labels.count stands for no prediction. */
int64_t confusion_count(const Confusion *confusion, int truth, int predicted);

/* A matrix being counted. */
typedef struct ConfusionTally ConfusionTally;

ConfusionTally *confusion_create(void);

/* predicted may be NULL. */
void confusion_add(ConfusionTally *tally, const char *truth, const char *predicted, int64_t count);
void confusion_merge(ConfusionTally *tally, const Confusion *other);

/* The tally has at least one label. */
Bytes confusion_encode(const ConfusionTally *tally);
