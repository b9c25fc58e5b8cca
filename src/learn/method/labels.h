/* The names of classes: UTF-8, distinct, and in byte order, whatever the database's own order. */
#pragma once

#include "base/bytes.h"

#define MAX_CLASSES 10000
#define MAX_LABEL_BYTES 10000

typedef struct Labels
{
	int count;
	const char **names;
	Bytes text; /* the names end to end, each with its terminating zero */
} Labels;

void write_labels(Writer *writer, const Labels *labels);
Labels read_labels(Reader *reader, int most);
bool labels_equal(const Labels *a, const Labels *b);

/* The position of a name, or -1. */
int labels_find(const Labels *labels, const char *name);

/* Labels being collected, numbered as they first appear. Start one with {.most = limit}. */
typedef struct LabelSet
{
	int most;
	int count;
	size_t text_bytes;
	size_t capacity;
	struct LabelEntry
	{
		const char *name;
		int number;
	} * entries; /* in byte order */
} LabelSet;

/* Returns the name's number. */
int label_set_add(LabelSet *set, const char *name);

Labels label_set_labels(const LabelSet *set);
