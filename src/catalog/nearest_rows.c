#include "catalog/nearest_rows.h"

#include "linalg/blas.h"
#include "linalg/vector.h"

#define BLOCK 1024

/* A row that is farther off than the nearest by this cosine distance has 1/e of its vote. */
#define VOTE_DECAY 0.1

/* Fills the block with vectors from `first` on, each of unit length. */
static void
load_block(Matrix *block, const ShapeVec *vectors, size_t first, size_t count, const ShapeVec *like)
{
	block->rows = MIN(count - first, BLOCK);
	for (size_t i = 0; i < block->rows; i++)
	{
		shapevec_check_alike(like, &vectors[first + i], "compare");
		shapevec_floats(&vectors[first + i], matrix_row(block, i));
		(void) Kernel(normalise)(matrix_row(block, i), (size_t) block->cols);
	}
}

Shortlist *
nearest_rows(const ShapeVec *queries, size_t query_count, const ShapeVec *rows, size_t row_count,
			 int wanted)
{
	Shortlist *lists = mem_alloc(query_count + 1, sizeof(Shortlist));
	ScratchMark mark = scratch_mark();
	int dim = query_count > 0 ? queries->dim : 1;
	Matrix some = {0, dim, scratch_alloc(BLOCK, (size_t) dim * sizeof(float))};
	Matrix others = {0, dim, scratch_alloc(BLOCK, (size_t) dim * sizeof(float))};
	float *products = scratch_alloc(BLOCK, BLOCK * sizeof(float));

	for (size_t q = 0; q < query_count; q++)
		lists[q] = shortlist_create(wanted);
	for (size_t q = 0; q < query_count; q += BLOCK)
	{
		report_progress("finding neighbours", q, query_count);
		load_block(&some, queries, q, query_count, queries);
		for (size_t r = 0; r < row_count; r += BLOCK)
		{
			load_block(&others, rows, r, row_count, queries);

			Matrix cosines = {some.rows, (int) others.rows, products};

			matrix_multiply(1, &some, AS_IS, &others, TRANSPOSED, 0, &cosines);
			for (size_t i = 0; i < some.rows; i++)
				for (size_t j = 0; j < others.rows; j++)
					if (&queries[q + i] != &rows[r + j])
						shortlist_offer(&lists[q + i], (int64_t) (r + j),
										1 - matrix_row(&cosines, i)[j]);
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
