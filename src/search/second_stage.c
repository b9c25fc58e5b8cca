#include "search/second_stage.h"

#include "base/sort_keys.h"
#include "linalg/vector.h"
#include "search/grids.h"

/* These were chosen on PSB's training split. */
#define GRID_SHARE 0.33F
#define COMPARED_BY_VIEWS 50
#define VIEW_WEIGHT 0.25F
#define CROWD 10
#define CROWD_WEIGHT 0.33F
#define AVERAGED_NEIGHBOURS 5
#define GRAPH_NEIGHBOURS 6

/* Turning a mesh, or meshing it again, moves its vector by a smaller cosine distance than this. */
#define COPY_DISTANCE 0.005

#define JUST_UNDER 0.999

static bool
all_have_grids(const ShapeVec *views, int count)
{
	for (int i = 0; i < count; i++)
		if (views[i].dim == 0 || !view_set_grid(&views[i]))
			return false;
	return true;
}

static void
blend_in_grids(const ShapeVec *views, Matrix *cosines)
{
	Matrix grids = grid_cosines(views, cosines->cols);
	size_t size = cosines->rows * cosines->rows;

	Kernel(scale)(cosines->data, 1 - GRID_SHARE, size);
	Kernel(add_scaled)(cosines->data, GRID_SHARE, grids.data, size);
}

/* The mean cosine of a point with its CROWD nearest. */
static float
crowding(const Matrix *cosines, int point)
{
	float nearest[CROWD] = {0}, sum = 0;

	for (int other = 0; other < cosines->cols; other++)
	{
		float cosine = other == point ? 0 : matrix_row(cosines, point)[other];

		for (int k = 0; k < CROWD && cosine > nearest[CROWD - 1]; k++)
		{
			float lesser = MIN(cosine, nearest[k]);

			nearest[k] = MAX(cosine, nearest[k]);
			cosine = lesser;
		}
	}
	for (int k = 0; k < CROWD; k++)
		sum += nearest[k];
	return sum / CROWD;
}

/*
 * The graph finds the query's cluster, but is no better than the cosine at finding one match. A
 * candidate in a crowd is near to many queries by chance, so its cosine counts for less (Conneau et
 * al. 2018). Copies are dealt with apart. Returns 0 if there are only those.
 */
static int
best_match(const Matrix *cosines, const float *plain)
{
	float highest = -INFINITY;
	int best = 0;

	for (int i = 1; i < cosines->cols; i++)
	{
		float merit = cosines->data[i] - CROWD_WEIGHT * crowding(cosines, i);

		check_interrupts();
		if (1 - plain[i] >= COPY_DISTANCE && merit > highest)
		{
			highest = merit;
			best = i;
		}
	}
	return best;
}

static void
put_first(int best, const float *plain, int count, double *distances)
{
	for (int i = 1; i < count; i++)
		if (i != best && 1 - plain[i] >= COPY_DISTANCE)
			distances[best] = fmin(distances[best], JUST_UNDER * distances[i]);
}

/*
 * The nearest candidates keep their cosines with the query as a set, and are dealt them again in a
 * new order. So the query's cosines stay comparable with those among the candidates.
 */
static void
reorder_by_views(const ShapeVec *views, Matrix *cosines)
{
	uint64_t *before = scratch_alloc(cosines->rows, sizeof(uint64_t)), after[COMPARED_BY_VIEWS];
	float *query = matrix_row(cosines, 0), dealt[COMPARED_BY_VIEWS];
	size_t count = 0;

	for (uint32_t i = 1; i < cosines->rows; i++)
		if (views[i].dim > 0)
			before[count++] = falling_key(query[i]) << 32 | i;
	sort_keys(before, count);
	count = MIN(count, COMPARED_BY_VIEWS);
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

/*
 * In a series of like parts the graph sees one cluster, and may rank the query's own copy behind
 * another member. So what may be a copy goes before all the rest, in the order of its cosine.
 */
static void
put_copies_first(const float *cosines, int count, double *distances)
{
	double nearest_other = COPY_DISTANCE;

	for (int i = 1; i < count; i++)
		if (1 - cosines[i] >= COPY_DISTANCE)
			nearest_other = fmin(nearest_other, distances[i]);
	for (int i = 1; i < count; i++)
		if (1 - cosines[i] < COPY_DISTANCE)
			distances[i] = nearest_other * fmax(1 - cosines[i], 0) / COPY_DISTANCE;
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
	float *plain = scratch_alloc(count, sizeof(float));

	memcpy(plain, cosines.data, count * sizeof(float));
	if (all_have_grids(views, count))
		blend_in_grids(views, &cosines);

	int best = best_match(&cosines, plain);

	reorder_by_views(views, &cosines);

	Matrix averaged = cosines_after_averaging(&cosines, AVERAGED_NEIGHBOURS);

	diffuse(&averaged, GRAPH_NEIGHBOURS, distances);
	put_first(best, plain, count, distances);
	put_copies_first(plain, count, distances);
	scratch_release(mark);
}
