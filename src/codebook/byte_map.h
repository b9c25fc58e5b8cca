/*
 * An affine map from long vectors to short ones, with a byte for each weight. The products are of
 * whole numbers, so every processor gets the same result.
 */
#pragma once

#include "base/bytes.h"
#include "base/cpu.h"

typedef struct ByteMap
{
	int dims; /* 0 if there is none */
	int length;
	const int8_t *weights; /* a row for each of the dims */
	const float *units;    /* what 1 stands for in each row */
	const float *offsets;
} ByteMap;

size_t byte_map_bytes(int length, int dims);

/* Rounds x -> weights (x - centre). The result is from mem_alloc(). */
ByteMap byte_map_create(const Matrix *weights, const float *centre);
void byte_map_free(const ByteMap *map);

/* Reading the weights is the main cost, and so many vectors can share it. */
#define BYTE_MAP_BATCH 4

/* For each of 1 to BYTE_MAP_BATCH rows, writes `dims` numbers, scaled to unit length. */
void byte_map_apply(const ByteMap *map, const Matrix *vectors, float *const out[]);

void write_byte_map(Writer *writer, const ByteMap *map);
ByteMap read_byte_map(Reader *reader, int dims, int length);

/* Each row times each array of numbers, whose length is under 2^15, as narrow() leaves it. */
DECLARE_KERNEL(void, multiply_bytes,
			   (const ByteMap *map, const int16_t *const numbers[BYTE_MAP_BATCH],
				int64_t (*products)[BYTE_MAP_BATCH]));
