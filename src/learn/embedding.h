/* From the meshes or images of a corpus to examples. The host may share that among processes. */
#pragma once

#include "encoder/embed.h"
#include "learn/examples.h"

/* A classifier has a model of single views, and may have a second of whole meshes: mesh_head.h. */
typedef enum Head
{
	VIEW_HEAD,
	MESH_HEAD,
	HEADS,
} Head;

/* Which examples to make of each row. It has no pointers, so it can go to another process. */
typedef struct ExamplePlan
{
	InputKind kind;
	ViewCounts counts;
	bool mesh_head, geometry_head;
	uint64_t seed;
	bool bytes; /* the views' examples are rows of bytes, and not of halves */
} ExamplePlan;

/* The examples of one row, in a loop like that of Views. Callers read `head` and `numbers`. */
typedef struct RowExamples
{
	Head head;
	Bytes numbers;

	const Encoder *encoder;
	Views views;
	bool bytes, mesh_head_due, geometry_head;
} RowExamples;

/* The hash is the row's. Blank views give no example. */
RowExamples row_examples_begin(const Encoder *encoder, const ExamplePlan *plan, Bytes value,
							   uint64_t hash);
bool row_examples_next(RowExamples *examples);

/* The work of making the examples of every row of a corpus. */
typedef struct Embedding
{
	const Corpus *corpus;
	const Encoder *encoder;
	Bytes encoder_bytes;
	ExamplePlan plan;
	Examples examples[HEADS];
} Embedding;

/* Keeps an example of a row. Those of one row come in order, but rows may be interleaved. */
void embedding_keep(Embedding *embedding, size_t row, Head head, Bytes numbers);
