#include "catalog/box_index.h"

#include "base/sort_keys.h"

#define LEAF_BOXES 8

/* So many of a node's boxes decide along which dimension it is split. */
#define SPLIT_SAMPLES 64

/* Node 1 is the root, and node n has the children 2n and 2n + 1. All leaves are at one depth. */
struct BoxIndex
{
	Matrix boxes, bounds; /* the latter has a row for each node */
	int dims;
	size_t first_leaf;
	uint32_t *leaves; /* of each box */

	/* The admitted boxes of each leaf, chained by their numbers plus one. */
	uint32_t *heads, *next;
};

/* The one in which the boxes are spread widest for their size. */
static int
split_dimension(const BoxIndex *index, const uint64_t *keys, size_t count)
{
	size_t samples = MIN(count, SPLIT_SAMPLES);
	double widest = 0;
	int best = 0;

	for (int d = 0; d < index->dims; d++)
	{
		double sum = 0, squares = 0, widths = 0;

		for (size_t i = 0; i < samples; i++)
		{
			const float *box = matrix_row(&index->boxes, (uint32_t) keys[i * count / samples]);
			double middle = (double) box[d] + box[index->dims + d];

			sum += middle;
			squares += middle * middle;
			widths += box[index->dims + d] - box[d];
		}

		double spread = (squares - sum * sum / (double) samples) / (widths * widths);

		if (spread > widest)
		{
			widest = spread;
			best = d;
		}
	}
	return best;
}

/* The low half of each key is a box. */
static void
sort_into(BoxIndex *index, size_t node, uint64_t *keys, size_t count)
{
	if (node >= index->first_leaf)
	{
		for (size_t i = 0; i < count; i++)
			index->leaves[(uint32_t) keys[i]] = (uint32_t) node;
		return;
	}

	int d = split_dimension(index, keys, count);

	check_interrupts();
	for (size_t i = 0; i < count; i++)
	{
		const float *box = matrix_row(&index->boxes, (uint32_t) keys[i]);

		keys[i] = falling_key(box[d] + box[index->dims + d]) << 32 | (uint32_t) keys[i];
	}
	sort_keys(keys, count);
	sort_into(index, 2 * node, keys, count / 2);
	sort_into(index, 2 * node + 1, keys + count / 2, count - count / 2);
}

BoxIndex *
box_index_create(const Matrix *boxes)
{
	BoxIndex *index = mem_alloc(1, sizeof(BoxIndex));
	uint64_t *keys = mem_alloc(boxes->rows + 1, sizeof(uint64_t));
	size_t leaves = 1;

	while (leaves * LEAF_BOXES < boxes->rows)
		leaves *= 2;
	*index =
		(BoxIndex){*boxes,
				   {2 * leaves, boxes->cols, mem_alloc(2 * leaves * boxes->cols, sizeof(float))},
				   boxes->cols / 2,
				   leaves,
				   mem_alloc(boxes->rows + 1, sizeof(uint32_t)),
				   mem_zero(leaves, sizeof(uint32_t)),
				   mem_alloc(boxes->rows + 1, sizeof(uint32_t))};
	for (size_t node = 0; node < 2 * leaves; node++)
		for (int d = 0; d < boxes->cols; d++)
			matrix_row(&index->bounds, node)[d] = d < index->dims ? INFINITY : -INFINITY;
	for (size_t i = 0; i < boxes->rows; i++)
		keys[i] = i;
	sort_into(index, 1, keys, boxes->rows);
	mem_free(keys);
	return index;
}

void
box_index_admit(BoxIndex *index, uint32_t box)
{
	const float *own = matrix_row(&index->boxes, box);
	uint32_t *head = &index->heads[index->leaves[box] - index->first_leaf];

	index->next[box] = *head;
	*head = box + 1;
	for (size_t node = index->leaves[box]; node > 0; node /= 2)
	{
		float *bounds = matrix_row(&index->bounds, node);

		for (int d = 0; d < index->dims; d++)
			bounds[d] = MIN(bounds[d], own[d]);
		for (int d = index->dims; d < 2 * index->dims; d++)
			bounds[d] = MAX(bounds[d], own[d]);
	}
}

static bool
meets(const BoxIndex *index, const BoxQuery *query, const float *low)
{
	const float *own_low = matrix_row(&index->boxes, query->box);
	const float *high = low + index->dims, *own_high = own_low + index->dims;
	int apart = 0;

	for (int d = 1; d < index->dims; d++)
		apart |= (low[d] > own_high[d]) | (high[d] < own_low[d]);
	for (int i = 0; i < query->shift_count && !apart; i++)
		if (low[0] <= own_high[0] + query->shifts[i] && high[0] >= own_low[0] + query->shifts[i])
			return true;
	return !apart && query->shift_count == 0;
}

static void
search_node(const BoxIndex *index, const BoxQuery *query, size_t node)
{
	if (!meets(index, query, matrix_row(&index->bounds, node)))
		return;
	if (node < index->first_leaf)
	{
		search_node(index, query, 2 * node);
		search_node(index, query, 2 * node + 1);
		return;
	}
	check_interrupts();
	for (uint32_t i = index->heads[node - index->first_leaf]; i; i = index->next[i - 1])
		if (meets(index, query, matrix_row(&index->boxes, i - 1)))
			query->visit(query->arg, i - 1);
}

void
box_index_search(const BoxIndex *index, const BoxQuery *query)
{
	search_node(index, query, 1);
}
