#include "learn/extremes.h"

#include "linalg/vector.h"

Extremes
extremes_create(int dim)
{
	return (Extremes){dim, 0, scratch_alloc(2 * (size_t) dim, sizeof(float))};
}

void
extremes_add(Extremes *extremes, const ShapeVec *vec)
{
	if (shapevec_is_blank(vec))
		return;

	float *restrict largest = extremes->values, *restrict smallest = largest + vec->dim;
	ScratchMark mark = scratch_mark();
	float *restrict x = scratch_alloc(vec->dim, sizeof(float));
	bool first = extremes->views++ == 0;

	shapevec_floats(vec, x);
	for (int i = 0, dim = vec->dim; i < dim; i++)
	{
		largest[i] = first ? x[i] : MAX(largest[i], x[i]);
		smallest[i] = first ? x[i] : MIN(smallest[i], x[i]);
	}
	scratch_release(mark);
}

const float *
extremes_finish(Extremes *extremes)
{
	Kernel(normalise)(extremes->values, 2 * (size_t) extremes->dim);
	return extremes->values;
}
