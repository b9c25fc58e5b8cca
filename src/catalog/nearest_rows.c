#include "catalog/nearest_rows.h"

#include "base/random.h"
#include "base/sort_keys.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

#define LEAF_ROWS 512
#define TREES 8

/* The trees take about as long as comparing each point with so many. */
#define TREES_WORTH 3000

/* A row that is farther off than the nearest by this score has 1/e of its vote. */
#define VOTE_DECAY 0.1

/* Some of the queries or of the rows. The low half of each key is a point's number. */
typedef struct Some
{
	uint64_t *keys;
	size_t count;
} Some;

/* Up to LEAF_ROWS points side by side, and half the square of each one's length. */
typedef struct Block
{
	Matrix points;
	float halves[LEAF_ROWS];
} Block;

typedef struct Finder
{
	const Matrix *queries, *rows;
	const float *weights;
	Shortlist *lists;
	Block some, others;
	float *products, *direction;
	Rng rng;
	uint64_t done, total; /* of the queries, in all trees */
} Finder;

static void
load_block(Block *block, const Matrix *all, const uint64_t *keys, size_t count)
{
	size_t dim = (size_t) all->cols;

	block->points.rows = MIN(count, LEAF_ROWS);
	for (size_t i = 0; i < block->points.rows; i++)
	{
		const float *point = matrix_row(all, (uint32_t) keys[i]);

		memcpy(matrix_row(&block->points, i), point, dim * sizeof(float));
		block->halves[i] = Kernel(dot)(point, point, dim) / 2;
	}
}

/* Another tree may have rounded its score differently. */
static bool
is_listed(const Shortlist *list, uint32_t row)
{
	for (int i = 0; i < list->count; i++)
		if (list->items[i].id == row)
			return true;
	return false;
}

/* Of the block `others`, from their products with one query. */
static void
offer_rows(const Finder *finder, uint32_t query, float half, const uint64_t *keys,
		   const float *products)
{
	Shortlist *list = &finder->lists[query];
	double bound = shortlist_bound(list);

	for (size_t j = 0; j < finder->others.points.rows; j++)
	{
		uint32_t row = (uint32_t) keys[j];
		float score = MAX(half + finder->others.halves[j] - products[j], 0);

		/* No weight is under 1, so none lowers a score. */
		if (score >= bound || (finder->queries == finder->rows && row == query) ||
			is_listed(list, row))
			continue;
		if (finder->weights)
			score = ward_cost(score, finder->weights[query], finder->weights[row]);
		shortlist_offer(list, row, score);
		bound = shortlist_bound(list);
	}
}

static void
compare_all(Finder *finder, Some queries, Some rows)
{
	Block *some = &finder->some, *others = &finder->others;

	for (size_t q = 0; q < queries.count; q += LEAF_ROWS)
	{
		load_block(some, finder->queries, queries.keys + q, queries.count - q);
		for (size_t r = 0; r < rows.count; r += LEAF_ROWS)
		{
			report_progress("finding neighbours", finder->done, finder->total);
			load_block(others, finder->rows, rows.keys + r, rows.count - r);

			Matrix products = {some->points.rows, (int) others->points.rows, finder->products};

			matrix_multiply(1, &some->points, AS_IS, &others->points, TRANSPOSED, 0, &products);
			for (size_t i = 0; i < products.rows; i++)
				offer_rows(finder, (uint32_t) queries.keys[q + i], some->halves[i], rows.keys + r,
						   matrix_row(&products, i));
		}
		finder->done += some->points.rows;
	}
}

static void
sort_along(const float *direction, const Matrix *all, Some some)
{
	for (uint64_t *key = some.keys; key < some.keys + some.count; key++)
	{
		float place = Kernel(dot)(direction, matrix_row(all, (uint32_t) *key), (size_t) all->cols);

		check_interrupts();
		*key = falling_key(place) << 32 | (uint32_t) *key;
	}
	sort_keys(some.keys, some.count);
}

static const float *
random_row(Finder *finder, Some rows)
{
	return matrix_row(finder->rows, (uint32_t) rows.keys[rng_below(&finder->rng, rows.count)]);
}

/* Halves the rows along the line through two of them, until they fit a leaf. */
static void
compare_within_leaves(Finder *finder, Some queries, Some rows)
{
	size_t dim = (size_t) finder->rows->cols, half = rows.count / 2, before = 0;

	if (rows.count <= LEAF_ROWS || queries.count == 0)
	{
		compare_all(finder, queries, rows);
		return;
	}
	memcpy(finder->direction, random_row(finder, rows), dim * sizeof(float));
	Kernel(add_scaled)(finder->direction, -1, random_row(finder, rows), dim);
	sort_along(finder->direction, finder->rows, rows);
	if (finder->queries != finder->rows)
		sort_along(finder->direction, finder->queries, queries);
	while (before < queries.count && queries.keys[before] < rows.keys[half])
		before++;
	compare_within_leaves(finder, (Some){queries.keys, before}, (Some){rows.keys, half});
	compare_within_leaves(finder, (Some){queries.keys + before, queries.count - before},
						  (Some){rows.keys + half, rows.count - half});
}

/* Returns scratch memory. */
static Some
all_of(const Matrix *points)
{
	Some all = {scratch_alloc(points->rows + 1, sizeof(uint64_t)), points->rows};

	for (size_t i = 0; i < all.count; i++)
		all.keys[i] = i;
	return all;
}

Shortlist *
nearest_rows(const Matrix *queries, const Matrix *rows, const float *weights, int wanted)
{
	ScratchMark mark = scratch_mark();
	bool is_exact = queries->rows * rows->rows <= TREES_WORTH * (queries->rows + rows->rows);
	Finder finder = {queries,
					 rows,
					 weights,
					 mem_alloc(queries->rows + 1, sizeof(Shortlist)),
					 {scratch_matrix(LEAF_ROWS, rows->cols)},
					 {scratch_matrix(LEAF_ROWS, rows->cols)},
					 scratch_alloc(LEAF_ROWS, LEAF_ROWS * sizeof(float)),
					 scratch_alloc((size_t) rows->cols, sizeof(float)),
					 .total = queries->rows * (is_exact ? 1 : TREES)};
	Some all_rows = all_of(rows), all_queries = queries == rows ? all_rows : all_of(queries);

	for (size_t q = 0; q < queries->rows; q++)
		finder.lists[q] = shortlist_create(wanted);
	if (is_exact)
		compare_all(&finder, all_queries, all_rows);
	for (int tree = 0; tree < TREES && !is_exact; tree++)
		compare_within_leaves(&finder, all_queries, all_rows);
	scratch_release(mark);
	return finder.lists;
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
