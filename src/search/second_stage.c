#include "search/second_stage.h"

#include "base/sort_keys.h"
#include "encoder/view_set.h"

/* These were chosen on PSB's training split. */
#define VIEW_WEIGHT 0.25F
#define AVERAGED_NEIGHBOURS 5
#define GRAPH_NEIGHBOURS 6

/*
 * The nearest candidates keep their cosines with the query as a set, and are dealt them again in a
 * new order. So the query's cosines stay comparable with those among the candidates.
 */
static void
reorder_by_views(const ShapeVec *views, Matrix *cosines)
{
	uint64_t *before = scratch_alloc(cosines->rows, sizeof(uint64_t)), after[CANDIDATES_WITH_VIEWS];
	float *query = matrix_row(cosines, 0), dealt[CANDIDATES_WITH_VIEWS];
	size_t count = 0;

	for (uint32_t i = 1; i < cosines->rows; i++)
		if (views[i].dim > 0)
			before[count++] = falling_key(query[i]) << 32 | i;
	sort_keys(before, count);
	count = MIN(count, CANDIDATES_WITH_VIEWS);
	for (size_t k = 0; k < count; k++)
	{
		uint32_t i = (uint32_t) before[k];

		dealt[k] = query[i];
		after[k] = falling_key(query[i] - VIEW_WEIGHT * (float) view_set_distance(views, &views[i]))
					   << 32 |
				   i;
	}
	sort_keys(after, count);
	for (size_t k = 0; k < count; k++)
	{
		uint32_t i = (uint32_t) after[k];

		query[i] = matrix_row(cosines, i)[0] = dealt[k];
	}
}

void
second_stage_distances(const ShapeVec *points, const ShapeVec *views, int count, double *distances)
{
	if (points->subject == SUBJECT_VIEW && count > 1 && points[1].subject == SUBJECT_MESH)
	{
		for (int i = 0; i < count; i++)
			distances[i] = views[i].dim > 0 ? view_set_distance(views, &views[i]) : 2;
		return;
	}

	ScratchMark mark = scratch_mark();
	Matrix cosines = cosine_matrix(points, count);

	reorder_by_views(views, &cosines);

	Matrix averaged = cosines_after_averaging(&cosines, AVERAGED_NEIGHBOURS);

	diffuse(&averaged, GRAPH_NEIGHBOURS, distances);
	scratch_release(mark);
}
