/* Moments of a surface: the integrals over its area of x^i y^j z^k, exact for any tessellation. */
#pragma once

#include "base/cpu.h"
#include "mesh/blocks.h"

#define MOMENT_DEGREE 6
#define MOMENT_COUNT 84

/* clang-format off */
/* The exponents in the order in which moments are stored. */
#define EACH_MONOMIAL(i, j, k)                                                                     \
	_Pragma("GCC unroll 7") for (int i = 0; (i) <= MOMENT_DEGREE; (i)++)                           \
	_Pragma("GCC unroll 7") for (int j = 0; (i) + (j) <= MOMENT_DEGREE; (j)++)                     \
	_Pragma("GCC unroll 7") for (int k = 0; (i) + (j) + (k) <= MOMENT_DEGREE; (k)++)
/* clang-format on */

/* Adds the moments of the blocks, with x, y and z measured along the rows of `axes`. */
DECLARE_KERNEL(void, add_moments,
			   (const TriangleBlock *blocks, size_t count, const float axes[3][3],
				double moments[MOMENT_COUNT]));
