/* The rows that a model is trained on, in an order that depends only on their content. */
#pragma once

#include "base/spill.h"

typedef enum InputKind
{
	INPUT_MESH,
	INPUT_DEPTH,
	INPUT_PHOTO,
	INPUT_VECTOR,
} InputKind;

/* A stored value of one of those types. */
typedef struct Input
{
	InputKind kind;
	Bytes bytes;
	const struct DepthImage *decoded; /* for embedding, it may stand in for the bytes */
} Input;

typedef struct CorpusRow
{
	uint64_t hash; /* of the value */
	uint64_t offset;
	uint64_t label; /* the caller's own; orders rows that are otherwise equal */
	uint64_t group; /* likewise */
	uint32_t size;
} CorpusRow;

typedef struct Corpus
{
	InputKind kind;
	size_t count;
	size_t scans; /* the depth images among them that a sensor took */
	bool classes; /* the labels are classes that an encoder is to learn from, or 0 for none */
	size_t capacity;
	CorpusRow *rows;
	Spill *values;
} Corpus;

/* Keeps at most `memory` bytes of values in memory. */
Corpus *corpus_create(InputKind kind, size_t memory);
void corpus_free(Corpus *corpus);
void corpus_add(Corpus *corpus, Bytes value, uint64_t label, uint64_t group);

/* Call it after the last row is added. */
void corpus_sort(Corpus *corpus);

/* The bytes may be in scratch memory. */
Input corpus_input(const Corpus *corpus, size_t row);
