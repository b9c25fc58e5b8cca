#include "search/second_stage.h"

#include "linalg/blas.h"
#include "linalg/vector.h"
#include "search/grids.h"

/* These were chosen on PSB's training split. */
#define GRID_SHARE 0.33F
#define VIEW_SHARE 0.25F
#define CROWD 10
#define CROWD_WEIGHT 0.4F

/* Only near pairs shape the graph: the query's nearest, and those of its nearer candidates. */
#define QUERY_NEIGHBOURS 50
#define NEAR_CANDIDATES 100
#define THEIR_NEIGHBOURS 16

/* One number of neighbours suits a kind with a few shapes, and the other one with dozens. */
static const double graph_scales[] = {3, 12};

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

static bool
is_near(const int *ranks, int count, int from, int to)
{
	return ranks[from] <= NEAR_CANDIDATES &&
		   ranks[from * count + to] <= (from == 0 ? QUERY_NEIGHBOURS : THEIR_NEIGHBOURS);
}

/*
 * Comparing views is costly, so only near pairs are compared. Their distances are scaled to the
 * same sum as those of the vectors, which keeps them comparable with the other pairs.
 */
static void
blend_in_views(const ShapeVec *views, Matrix *cosines)
{
	ScratchMark mark = scratch_mark();
	int count = cosines->cols;
	const int *ranks = neighbour_ranks(cosines);
	Matrix gaps = scratch_matrix((size_t) count, count);
	double by_views = 0, by_vectors = 0;

	for (int i = 0; i < count; i++)
		for (int j = 0; j < i; j++)
		{
			float *gap = &matrix_row(&gaps, i)[j];

			*gap = NAN;
			if (views[i].dim == 0 || views[j].dim == 0 ||
				!(is_near(ranks, count, i, j) || is_near(ranks, count, j, i)))
				continue;
			by_views += *gap = (float) view_set_distance(&views[j], &views[i]);
			by_vectors += MAX(1 - matrix_row(cosines, i)[j], 0);
		}
	for (int i = 0; i < count && by_views > 0; i++)
		for (int j = 0; j < i; j++)
		{
			float gap = matrix_row(&gaps, i)[j] * (float) (by_vectors / by_views);
			float *cosine = &matrix_row(cosines, i)[j];

			if (!isnan(gap))
				matrix_row(cosines, j)[i] = *cosine += VIEW_SHARE * (1 - MIN(gap, 2) - *cosine);
		}
	scratch_release(mark);
}

static void
diffuse_at_each_scale(const Matrix *cosines, double *distances)
{
	const size_t scales = COUNT_OF(graph_scales);

	memset(distances, 0, cosines->rows * sizeof(double));
	for (size_t scale = 0; scale < scales; scale++)
	{
		ScratchMark mark = scratch_mark();
		Matrix averaged = cosines_after_averaging(cosines, graph_scales[scale]);
		double *each = scratch_alloc(cosines->rows, sizeof(double));

		diffuse(&averaged, graph_scales[scale], each);
		for (size_t i = 0; i < cosines->rows; i++)
			distances[i] += each[i] / (double) scales;
		scratch_release(mark);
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
	blend_in_views(views, &cosines);
	diffuse_at_each_scale(&cosines, distances);
	put_first(best_match(&cosines, plain), plain, count, distances);
	put_copies_first(plain, count, distances);
	scratch_release(mark);
}
