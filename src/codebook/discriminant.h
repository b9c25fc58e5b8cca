/*
 * Short vectors from long ones, learned from classes: whatever varies within a class is damped, so
 * that what is left tells classes apart, and not only those that it has seen.
 *
 * The rows' leading principal components are scaled to unit length. With W their covariance within
 * classes, they are multiplied by (W + ridge)^(-power / 2), and the leading principal components of
 * the result are kept. All of that is one matrix.
 */
#pragma once

#include "base/random.h"
#include "codebook/byte_map.h"
#include "codebook/sample.h"

/* A row of this class belongs with no other. */
#define NO_CLASS 0

/* There is a class for each row of the sample, and more rows than dims. */
ByteMap discriminant_train(const Sample *vectors, const uint64_t *classes, int dims, float power,
						   Rng *rng);

/* The most that it holds at once, apart from the sample. */
size_t discriminant_memory(size_t rows, int length, int dims);

/*
 * Writes the rows' covariance within their classes. Returns its degrees of freedom: the rows that
 * have a class, less the classes.
 */
size_t within_covariance(const Matrix *rows, const uint64_t *classes, Matrix *out);

/*
 * Turns a covariance into the symmetric map that damps each of its axes by (1 + variance / ridge)
 * to the power -power / 2. The ridge is given in mean variances.
 */
void covariance_to_damping(Matrix *covariance, float ridge, float power);
