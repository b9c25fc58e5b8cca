/*
 * The mean directions of the larger training classes. A short vector x is drawn a little towards
 * those that it resembles, which no linear map can do:
 *
 *		x + strength sum_k w_k m_k / (w_0 + sum_k w_k),   w_k = exp(sharpness x.m_k)
 *
 * That takes a share off what sets it apart within its kind. Near neighbours move together. w_0 is
 * the weight of a cosine at the threshold, so a vector that is less like every mean hardly moves.
 */
#pragma once

#include "base/bytes.h"

#define MOST_PROTOTYPES 256

typedef struct Pull
{
	float strength, threshold;
} Pull;

/* Short vectors of unit length, with their classes. */
typedef struct ClassedRows
{
	size_t count;
	int dims;
	const uint64_t *classes;
	void (*get)(const void *source, size_t row, float *out);
	const void *source;
} ClassedRows;

/*
 * Of the classes with so many rows; there may be none. The result is from mem_alloc(), and
 * `owners` gets the class of each.
 */
Matrix prototypes_train(const ClassedRows *rows, size_t fewest, uint64_t owners[MOST_PROTOTYPES]);

/* The cosine with the nearest other class's mean, which that share of the rows stays under. */
float stranger_cosine(const ClassedRows *rows, const Matrix *prototypes, const uint64_t *owners,
					  double share);

/* The vector has unit length before and after. */
void pull_to_prototypes(const Matrix *prototypes, Pull pull, float *vector);

void write_prototypes(Writer *writer, const Matrix *prototypes);

/* The result points into the bytes. */
Matrix read_prototypes(Reader *reader, int dims);
