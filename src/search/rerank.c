#include "search/rerank.h"

void
rerank(const ShapeVec *points, int count, double neighbours, double *distances)
{
	if (!(neighbours >= 1 && neighbours <= MAX_CANDIDATES))
		fail(BAD_ARGUMENT, "\"neighbours\" must be between 1 and %d", MAX_CANDIDATES);

	ScratchMark mark = scratch_mark();
	Matrix cosines = cosine_matrix(points, count);

	diffuse(&cosines, neighbours, distances);
	scratch_release(mark);
}
