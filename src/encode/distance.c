#include "encode/distance.h"

#include "base/half.h"

static double
number(const ShapeVec *vec, int i)
{
	return vec->half ? half_to_float(((const uint16_t *) vec->values)[i])
					 : ((const float *) vec->values)[i];
}

/* Outside this range, a sum of squares in single precision may have overflowed or underflowed. */
static bool
trustworthy(double squares)
{
	return squares > 1e-24 && squares < 1e37;
}

static Products
products(const ShapeVec *a, const ShapeVec *b)
{
	Products sums = a->half == b->half ? Kernel(vector_products)(a, b) : (Products){0};

	if (trustworthy(sums.aa) && trustworthy(sums.bb))
		return sums;
	sums = (Products){0};
	for (int i = 0; i < a->dim; i++)
	{
		double x = number(a, i), y = number(b, i);

		sums.ab += x * y;
		sums.aa += x * x;
		sums.bb += y * y;
	}
	return sums;
}

double
shapevec_cosine(const ShapeVec *a, const ShapeVec *b)
{
	shapevec_check_alike(a, b, "compare");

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

	double sum = a->half == b->half ? Kernel(vector_squared_gap)(a, b) : 0;

	if (trustworthy(sum))
		return sqrt(sum);
	sum = 0;
	for (int i = 0; i < a->dim; i++)
		sum += (number(a, i) - number(b, i)) * (number(a, i) - number(b, i));
	return sqrt(sum);
}

double
shapevec_norm(const ShapeVec *vec)
{
	return sqrt(products(vec, vec).aa);
}
