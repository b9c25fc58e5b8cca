#include "geometry/kd_tree.h"

#define LEAF_POINTS 16
#define PAUSE_ABOVE 4096 /* points in a cell */

typedef struct Entry
{
	float point[3];
	uint32_t number;
} Entry;

typedef struct Cut
{
	float place;
	int axis;
} Cut;

/* Each cell is cut at its median, so cell i has the children 2i and 2i + 1 and needs no links. */
struct KdTree
{
	Entry *entries;
	uint32_t count;
	Cut *cuts;
};

static int
widest_axis(const Entry *entries, uint32_t count)
{
	uint32_t stride = 1 + count / 64;
	float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
	int widest = 0;

	for (uint32_t i = 0; i < count; i += stride)
		for (int axis = 0; axis < 3; axis++)
		{
			low[axis] = MIN(low[axis], entries[i].point[axis]);
			high[axis] = MAX(high[axis], entries[i].point[axis]);
		}
	for (int axis = 1; axis < 3; axis++)
		if (high[axis] - low[axis] > high[widest] - low[widest])
			widest = axis;
	return widest;
}

/* Moves the entries below the pivot to the front, without a branch, and counts them. */
static uint32_t
partition(Entry *entries, uint32_t count, int axis, float pivot)
{
	uint32_t below = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		Entry entry = entries[i];
		bool is_below = entries[i].point[axis] < pivot;

		entries[i] = entries[below];
		entries[below] = entry;
		below += is_below;
	}
	return below;
}

/* Quickselect: no entry before `rank` is above the one at it, and none after it is below. */
static void
select_rank(Entry *entries, uint32_t count, uint32_t rank, int axis, Rng *rng)
{
	while (count > 1)
	{
		float pivot = entries[rng_below(rng, count)].point[axis];
		uint32_t below = partition(entries, count, axis, pivot);

		if (count > PAUSE_ABOVE)
			check_interrupts();
		if (below == 0)
		{
			below = partition(entries, count, axis, nextafterf(pivot, INFINITY));
			if (rank < below)
				return;
		}
		if (rank < below)
			count = below;
		else
		{
			entries += below;
			count -= below;
			rank -= below;
		}
	}
}

static void
cut_cell(KdTree *tree, size_t cell, Entry *entries, uint32_t count, Rng *rng)
{
	if (count <= LEAF_POINTS)
		return;

	int axis = widest_axis(entries, count);
	uint32_t half = count / 2;

	select_rank(entries, count, half, axis, rng);
	tree->cuts[cell] = (Cut){entries[half].point[axis], axis};
	cut_cell(tree, 2 * cell, entries, half, rng);
	cut_cell(tree, 2 * cell + 1, entries + half, count - half, rng);
}

KdTree *
kd_tree_build(const float *points, uint32_t count)
{
	KdTree *tree = scratch_alloc(1, sizeof(KdTree));

	*tree = (KdTree){scratch_alloc(count, sizeof(Entry)), count,
					 scratch_alloc(2 * (count / LEAF_POINTS + 1), sizeof(Cut))};
	for (uint32_t i = 0; i < count; i++)
	{
		memcpy(tree->entries[i].point, points + 3 * (size_t) i, sizeof(float[3]));
		tree->entries[i].number = i;
	}
	cut_cell(tree, 1, tree->entries, count, &(Rng){0});
	return tree;
}

uint32_t
kd_tree_point(const KdTree *tree, uint32_t i)
{
	return tree->entries[i].number;
}

typedef struct Search
{
	const Cut *cuts;
	double place[3];
	double outside[3]; /* how far the place is from the cell at hand, along each axis */
	double bound;      /* the squared distance that a point must beat */
	Neighbour *found;
	int count, wanted;
} Search;

static void
search_leaf(Search *search, const Entry *entries, uint32_t count)
{
	Vec3 place = {search->place[0], search->place[1], search->place[2]};

	for (const Entry *entry = entries; entry < entries + count; entry++)
	{
		Vec3 gap = vec3_sub(vec3_load(entry->point), place);
		double square = vec3_dot(gap, gap);

		if (square >= search->bound)
			continue;

		int rank = search->count < search->wanted ? search->count++ : search->wanted - 1;

		for (; rank > 0 && search->found[rank - 1].squared_distance > square; rank--)
			search->found[rank] = search->found[rank - 1];
		search->found[rank] =
			(Neighbour){square, {entry->point[0], entry->point[1], entry->point[2]}, entry->number};
		if (search->count == search->wanted)
			search->bound = search->found[search->wanted - 1].squared_distance;
	}
}

static void
search_cell(Search *search, size_t cell, const Entry *entries, uint32_t count)
{
	if (count <= LEAF_POINTS)
	{
		search_leaf(search, entries, count);
		return;
	}

	Cut cut = search->cuts[cell];
	double *outside = search->outside, before = outside[cut.axis];
	double beyond = search->place[cut.axis] - cut.place;
	const Entry *starts[2] = {entries, entries + count / 2};
	uint32_t counts[2] = {count / 2, count - count / 2};
	int near = beyond >= 0, far = !near;

	search_cell(search, 2 * cell + near, starts[near], counts[near]);
	outside[cut.axis] = beyond;
	if (outside[0] * outside[0] + outside[1] * outside[1] + outside[2] * outside[2] < search->bound)
		search_cell(search, 2 * cell + far, starts[far], counts[far]);
	outside[cut.axis] = before;
}

int
kd_tree_nearest(const KdTree *tree, const float place[3], int wanted, Neighbour *out)
{
	Search search = {tree->cuts, {place[0], place[1], place[2]}, {0}, INFINITY, out, 0, wanted};

	search_cell(&search, 1, tree->entries, tree->count);
	return search.count;
}
