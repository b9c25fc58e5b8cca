/* Kernels on arrays of floats, of half-precision numbers and of bytes. */
#pragma once

#include "base/cpu.h"
#include "base/half.h"

DECLARE_KERNEL(float, dot, (const float *a, const float *b, size_t n));
DECLARE_KERNEL(float, dot_half, (const uint16_t *a, const float *b, size_t n));

/* out = a b, where a has rows of n numbers. For a large matrix, it beats dot_half() on each row. */
DECLARE_KERNEL(void, multiply_half,
			   (const uint16_t *a, size_t rows, const float *b, size_t n, float *out));

DECLARE_KERNEL(int32_t, dot_bytes, (const int8_t *a, const int8_t *b, size_t n));
DECLARE_KERNEL(float, squared_distance, (const float *a, const float *b, size_t n));

/* y += factor * x */
DECLARE_KERNEL(void, add_scaled, (float *y, float factor, const float *x, size_t n));
DECLARE_KERNEL(void, add_scaled_half, (float *y, float factor, const uint16_t *x, size_t n));

/* y += a * b, number by number */
DECLARE_KERNEL(void, add_products, (float *y, const float *a, const float *b, size_t n));

/* y += a - b, and returns |a - b|^2 */
DECLARE_KERNEL(float, add_difference, (float *y, const float *a, const float *b, size_t n));

DECLARE_KERNEL(void, scale, (float *x, float factor, size_t n));

/* Scales to unit length, unless all is zero. Returns the length that it had. */
DECLARE_KERNEL(float, normalise, (float *x, size_t n));

/* sign(x) sqrt|x| */
DECLARE_KERNEL(void, signed_sqrt, (float *x, size_t n));

DECLARE_KERNEL(void, halves_to_floats, (const uint16_t *x, size_t n, float *out));

/* Magnitudes past HALF_MAX saturate. */
DECLARE_KERNEL(void, floats_to_halves, (const float *x, size_t n, uint16_t *out));

DECLARE_KERNEL(bool, floats_finite, (const float *x, size_t n));
DECLARE_KERNEL(bool, halves_finite, (const uint16_t *x, size_t n));
