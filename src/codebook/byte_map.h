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

/* Writes `dims` numbers, scaled to unit length. */
void byte_map_apply(const ByteMap *map, const float *vector, float *out);

void write_byte_map(Writer *writer, const ByteMap *map);
ByteMap read_byte_map(Reader *reader, int dims, int length);

/* The numbers' total length is under 2^15, as narrow() leaves it. */
DECLARE_KERNEL(int64_t, dot_bytes_narrow, (const int8_t *bytes, const int16_t *numbers, size_t n));
