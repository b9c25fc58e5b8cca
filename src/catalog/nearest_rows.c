#include "catalog/nearest_rows.h"

#include "linalg/blas.h"
#include "linalg/vector.h"

#define BLOCK 1024

/* As much as sizes count in a search by size. */
#define PROPORTIONS_WEIGHT 1.0

/* A row that is farther off than the nearest by this cosine distance has 1/e of its vote. */
#define VOTE_DECAY 0.1

/* Fills the block with vectors from `first` on, each of unit length. */
static void
load_block(Matrix *block, const Shape *shapes, size_t first, size_t count, const ShapeVec *like)
{
	block->rows = MIN(count - first, BLOCK);
	for (size_t i = 0; i < block->rows; i++)
	{
		shapevec_check_alike(like, &shapes[first + i].vec, "compare");
		shapevec_floats(&shapes[first + i].vec, matrix_row(block, i));
		(void) Kernel(normalise)(matrix_row(block, i), (size_t) block->cols);
	}
}

/* Length over width, width over thickness, and the area over length times width. */
static double
proportions_cost(Extent a, Extent b)
{
	int gaps[EXTENT_LENGTHS];

	for (int i = 0; i < EXTENT_LENGTHS; i++)
		gaps[i] = a.logs[i] - b.logs[i];
	return PROPORTIONS_WEIGHT / 3 *
		   (ratio_cost((double) (gaps[1] - gaps[2]) / EXTENT_STEPS) +
			ratio_cost((double) (gaps[2] - gaps[3]) / EXTENT_STEPS) +
			ratio_cost((double) (2 * gaps[0] - gaps[1] - gaps[2]) / EXTENT_STEPS));
}

static inline void
offer_row(Shortlist *list, const Shape *query, const Shape *rows, size_t row, float cosine)
{
	if (query != &rows[row] &&
		(list->count < list->room || 1 - cosine <= list->items[list->count - 1].score))
		shortlist_offer(list, (int64_t) row,
						1 - cosine + proportions_cost(query->extent, rows[row].extent));
}

Shortlist *
nearest_rows(const Shape *queries, size_t query_count, const Shape *rows, size_t row_count,
			 int wanted)
{
	Shortlist *lists = mem_alloc(query_count + 1, sizeof(Shortlist));
	ScratchMark mark = scratch_mark();
	int dim = query_count > 0 ? queries->vec.dim : 1;
	Matrix some = {0, dim, scratch_alloc(BLOCK, (size_t) dim * sizeof(float))};
	Matrix others = {0, dim, scratch_alloc(BLOCK, (size_t) dim * sizeof(float))};
	float *products = scratch_alloc(BLOCK, BLOCK * sizeof(float));

	for (size_t q = 0; q < query_count; q++)
		lists[q] = shortlist_create(wanted);
	for (size_t q = 0; q < query_count; q += BLOCK)
	{
		report_progress("finding neighbours", q, query_count);
		load_block(&some, queries, q, query_count, &queries->vec);
		for (size_t r = 0; r < row_count; r += BLOCK)
		{
			load_block(&others, rows, r, row_count, &queries->vec);

			Matrix cosines = {some.rows, (int) others.rows, products};

			matrix_multiply(1, &some, AS_IS, &others, TRANSPOSED, 0, &cosines);
			for (size_t i = 0; i < some.rows; i++)
				for (size_t j = 0; j < others.rows; j++)
					offer_row(&lists[q + i], &queries[q + i], rows, r + j,
							  matrix_row(&cosines, i)[j]);
		}
	}
	scratch_release(mark);
	return lists;
}

const char *
voted_label(const Shortlist *nearest, char *const *labels, double *confidence)
{
	const Ranked *items = nearest->items;
	const char *winner = NULL;

	*confidence = 0;
	for (int i = 0; i < nearest->count; i++)
	{
		double own = 0, all = 0;

		for (int k = 0; k < nearest->count; k++)
		{
			double vote = exp((items[0].score - items[k].score) / VOTE_DECAY);

			own += strcmp(labels[items[i].id], labels[items[k].id]) == 0 ? vote : 0;
			all += vote;
		}
		if (own / all > *confidence)
		{
			*confidence = own / all;
			winner = labels[items[i].id];
		}
	}
	return winner;
}
