/*
 * The mean directions of the larger training classes. A short vector x is drawn a little towards
 * those that it resembles, which no linear map can do:
 *
 *		x + pull sum_k softmax(sharpness x.m_k) m_k
 *
 * That takes a share off what sets it apart within its kind. Near neighbours move together.
 */
#pragma once

#include "codebook/byte_map.h"
#include "codebook/sample.h"

#define MOST_PROTOTYPES 256

/* Of the sample's rows after the map; there may be none. The result is from mem_alloc(). */
Matrix prototypes_train(const Sample *vectors, const uint64_t *classes, const ByteMap *map);

/* The vector has unit length before and after. */
void pull_to_prototypes(const Matrix *prototypes, float *vector);

void write_prototypes(Writer *writer, const Matrix *prototypes);

/* The result points into the bytes. */
Matrix read_prototypes(Reader *reader, int dims);
