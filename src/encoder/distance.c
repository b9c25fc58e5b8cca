#include "encoder/distance.h"

#include "linalg/vector.h"

/* Outside this range, a sum of squares in single precision may have overflowed or underflowed. */
static bool
trustworthy(double squares)
{
	return squares > 1e-24 && squares < 1e37;
}

/* In double precision, for any kinds. With `gap`, ab is the sum of squared differences. */
static Products
careful_products(const ShapeVec *a, const ShapeVec *b, bool gap)
{
	ScratchMark mark = scratch_mark();
	float *left = scratch_alloc(2 * (size_t) a->dim, sizeof(float)), *right = left + a->dim;
	Products sums = {0};

	shapevec_floats(a, left);
	shapevec_floats(b, right);
	for (int i = 0; i < a->dim; i++)
	{
		double x = left[i], y = right[i];

		sums.ab += gap ? (x - y) * (x - y) : x * y;
		sums.aa += x * x;
		sums.bb += y * y;
	}
	scratch_release(mark);
	return sums;
}

static Products
products(const ShapeVec *a, const ShapeVec *b)
{
	Products sums = a->kind == b->kind ? Kernel(vector_products)(a, b) : (Products){0};

	return trustworthy(sums.aa) && trustworthy(sums.bb) ? sums : careful_products(a, b, false);
}

static bool
both_bytes(const ShapeVec *a, const ShapeVec *b)
{
	return a->kind == BYTE_NUMBERS && b->kind == BYTE_NUMBERS;
}

/* The root and the division do not wait for the product, and equal directions give just 0. */
static inline double
direction_distance(const Direction *a, const Direction *b, int dim)
{
	if (a->squares == 0 || b->squares == 0)
		return 1;

	double lengths = sqrt((double) a->squares * b->squares), inverse = 1 / lengths;

	return (lengths - Kernel(dot_bytes)(a->numbers, b->numbers, dim)) * inverse;
}

double
shapevec_cosine(const ShapeVec *a, const ShapeVec *b)
{
	shapevec_check_alike(a, b, "compare");
	if (both_bytes(a, b))
		return direction_distance(a->values, b->values, a->dim);

	Products sums = products(a, b);

	if (sums.aa == 0 || sums.bb == 0)
		return 1;

	double cosine = sums.ab / sqrt(sums.aa * sums.bb);

	return 1 - CLAMP(cosine, -1, 1);
}

double
shapevec_euclidean(const ShapeVec *a, const ShapeVec *b)
{
	shapevec_check_alike(a, b, "compare");
	if (both_bytes(a, b))
		return sqrt((shapevec_norm(a) + shapevec_norm(b)) *
					direction_distance(a->values, b->values, a->dim));

	double sum = a->kind == b->kind ? Kernel(vector_squared_gap)(a, b) : 0;

	return sqrt(trustworthy(sum) ? sum : careful_products(a, b, true).ab);
}

double
shapevec_norm(const ShapeVec *vec)
{
	if (vec->kind == BYTE_NUMBERS)
		return ((const Direction *) vec->values)->squares != 0;
	return sqrt(products(vec, vec).aa);
}
