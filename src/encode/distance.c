#include "encode/distance.h"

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

static double
cosine_distance(Products sums)
{
	if (sums.aa == 0 || sums.bb == 0)
		return 1;

	double cosine = sums.ab / sqrt(sums.aa * sums.bb);

	return 1 - CLAMP(cosine, -1, 1);
}

double
shapevec_cosine(const ShapeVec *a, const ShapeVec *b)
{
	shapevec_check_alike(a, b, "compare");
	return cosine_distance(products(a, b));
}

double
shapevec_euclidean(const ShapeVec *a, const ShapeVec *b)
{
	shapevec_check_alike(a, b, "compare");
	if (a->kind == BYTE_NUMBERS && b->kind == BYTE_NUMBERS)
	{
		Products sums = products(a, b);

		/* Each has a length of 1 or 0. */
		return sqrt(((sums.aa > 0) + (sums.bb > 0)) * cosine_distance(sums));
	}

	double sum = a->kind == b->kind ? Kernel(vector_squared_gap)(a, b) : 0;

	return sqrt(trustworthy(sum) ? sum : careful_products(a, b, true).ab);
}

double
shapevec_norm(const ShapeVec *vec)
{
	return vec->kind == BYTE_NUMBERS ? !shapevec_is_blank(vec) : sqrt(products(vec, vec).aa);
}
