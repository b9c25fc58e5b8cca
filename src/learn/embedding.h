/* From the meshes or images of a corpus to examples. The host may share that among processes. */
#pragma once

#include "encoder/encoder.h"
#include "learn/examples.h"

/* In place of a number of views: one example of each mesh, its Extremes. */
#define WHOLE_MESH 0

/* What to make of each row. It has no pointers, so that it can be sent to another process. */
typedef struct Treatment
{
	InputKind kind;
	int views;
	uint64_t seed;
} Treatment;

/* Takes an example's numbers, as halves. They last until it returns. */
typedef void ExampleSink(Bytes numbers, void *arg);

/* Blank views give no example. The hash is the row's. */
void treat_row(const Encoder *encoder, const Treatment *treatment, Bytes value, uint64_t hash,
			   ExampleSink *sink, void *arg);

typedef struct Embedding
{
	const Corpus *corpus;
	const Encoder *encoder;
	Bytes encoder_bytes;
	Treatment treatment;
	Examples *examples;
	const char *phase;
} Embedding;

/* Keeps an example of a row. Those of one row come in order, but rows may be interleaved. */
void embedding_keep(const Embedding *embedding, size_t row, Bytes numbers);

/* Treats and keeps the rows from `first` to before `end`. */
typedef void Embedder(const Embedding *embedding, size_t first, size_t end);
