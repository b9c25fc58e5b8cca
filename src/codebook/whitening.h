/*
 * Short vectors from long ones: the leading principal components, each divided by a power of its
 * spread so that the common ones do not drown the telling ones, and scaled to unit length.
 */
#pragma once

#include "base/bytes.h"
#include "base/random.h"
#include "codebook/sample.h"

typedef struct Whitening
{
	int dims; /* 0 if there is none */
	int length;
	const uint16_t *axes; /* halves, a row for each of the dims */
	const float *offsets; /* the mean's product with each axis */
	const float *gains;
} Whitening;

/* The size of one, and the most that training it on so many rows holds at once, apart from them. */
size_t whitening_bytes(int length, int dims);
size_t whitening_memory(size_t rows, int length, int dims);

/* x -> axes (x - centre), with gains of 1. */
Whitening whitening_from_axes(const Matrix *axes, const float *centre);

Whitening whitening_train(const Sample *vectors, int dims, float power, Rng *rng);
void whiten(const Whitening *whitening, const float *vector, float *out);

void write_whitening(Writer *writer, const Whitening *whitening);
Whitening read_whitening(Reader *reader, int dims, int length);
