#include "encoder/distance.h"

#include "base/simd.h"

#define CHAINS 2

typedef struct Sums
{
	vf ab, aa, bb;
} Sums;

SIMD_INLINE void
add_lanes(Sums *sums, bool gap, bool half, const void *a, const void *b)
{
	vf x = half ? vf_load_half(a) : vf_load(a);
	vf y = half ? vf_load_half(b) : vf_load(b);

	sums->ab += gap ? (x - y) * (x - y) : x * y;
	sums->aa += x * x;
	sums->bb += y * y;
}

/* With `gap`, ab is the sum of squared differences. */
SIMD_INLINE Products
sum_products(bool gap, bool half, const ShapeVec *left, const ShapeVec *right)
{
	const uint8_t *a = left->values, *b = right->values;
	size_t width = half ? sizeof(uint16_t) : sizeof(float);
	size_t step = LANES * width, size = left->dim * width, i = 0;
	Sums sums[CHAINS] = {0};

	while (i + CHAINS * step <= size)
		for (int c = 0; c < CHAINS; c++, i += step)
			add_lanes(&sums[c], gap, half, a + i, b + i);
	for (; i < size; i += step)
	{
		float x[LANES] = {0}, y[LANES] = {0};

		memcpy(x, a + i, MIN(step, size - i));
		memcpy(y, b + i, MIN(step, size - i));
		add_lanes(&sums[0], gap, half, x, y);
	}
	return (Products){vf_sum(sums[0].ab + sums[1].ab), vf_sum(sums[0].aa + sums[1].aa),
					  vf_sum(sums[0].bb + sums[1].bb)};
}

Products
Kernel(vector_products)(const ShapeVec *a, const ShapeVec *b)
{
	return a->kind == HALF_NUMBERS ? sum_products(false, true, a, b)
								   : sum_products(false, false, a, b);
}

double
Kernel(vector_squared_gap)(const ShapeVec *a, const ShapeVec *b)
{
	return a->kind == HALF_NUMBERS ? sum_products(true, true, a, b).ab
								   : sum_products(true, false, a, b).ab;
}
