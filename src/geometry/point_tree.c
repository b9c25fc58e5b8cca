#include "geometry/point_tree.h"

#include "base/sort_keys.h"

#define LEAF_POINTS 8
#define REMOVED UINT32_MAX

typedef struct Box
{
	Point2 low, high;
} Box;

static const Box empty_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/* A complete binary tree: box 1 is the root, and the children of box i are 2i and 2i + 1. */
struct PointTree
{
	const Point2 *points;
	uint32_t *members; /* LEAF_POINTS for each leaf */
	uint32_t *place;   /* of each point among the members */
	Box *boxes;
	size_t leaves;
	uint64_t work;
};

static Box
box_union(Box a, Box b)
{
	return (Box){{MIN(a.low.x, b.low.x), MIN(a.low.y, b.low.y)},
				 {MAX(a.high.x, b.high.x), MAX(a.high.y, b.high.y)}};
}

static Box
box_around(const Point2 *points, size_t count)
{
	Box box = empty_box;

	for (size_t i = 0; i < count; i++)
		box = box_union(box, (Box){points[i], points[i]});
	return box;
}

/* The place of a value in its range, as 16 bits with a zero between each two. */
static uint64_t
spread_bits(double value, double low, double high)
{
	uint64_t bits = high > low ? (uint64_t) ((value - low) / (high - low) * UINT16_MAX) : 0;

	bits = (bits | bits << 8) & 0x00ff00ff;
	bits = (bits | bits << 4) & 0x0f0f0f0f;
	bits = (bits | bits << 2) & 0x33333333;
	return (bits | bits << 1) & 0x55555555;
}

static void
fit_box(PointTree *tree, size_t node)
{
	Box box = empty_box;

	if (node < tree->leaves)
		box = box_union(tree->boxes[2 * node], tree->boxes[2 * node + 1]);
	else
		for (size_t i = 0; i < LEAF_POINTS; i++)
		{
			uint32_t point = tree->members[(node - tree->leaves) * LEAF_POINTS + i];

			if (point != REMOVED)
				box = box_union(box, box_around(&tree->points[point], 1));
		}
	tree->boxes[node] = box;
}

PointTree *
point_tree_build(const Point2 *points, uint32_t count)
{
	PointTree *tree = scratch_alloc(1, sizeof(PointTree));
	size_t leaves = 1;

	while (leaves * LEAF_POINTS < count)
		leaves *= 2;
	*tree = (PointTree){points, scratch_alloc(leaves * LEAF_POINTS, sizeof(uint32_t)),
						scratch_alloc(count, sizeof(uint32_t)),
						scratch_alloc(2 * leaves, sizeof(Box)), leaves};

	ScratchMark mark = scratch_mark();
	uint64_t *keys = scratch_alloc(count, sizeof(uint64_t));
	Box all = box_around(points, count);

	for (uint32_t i = 0; i < count; i++)
		keys[i] = spread_bits(points[i].x, all.low.x, all.high.x) << 33 |
				  spread_bits(points[i].y, all.low.y, all.high.y) << 32 | i;
	sort_keys(keys, count);
	for (size_t i = 0; i < leaves * LEAF_POINTS; i++)
		tree->members[i] = i < count ? (uint32_t) keys[i] : REMOVED;
	for (uint32_t i = 0; i < count; i++)
		tree->place[tree->members[i]] = i;
	for (size_t node = 2 * leaves - 1; node > 0; node--)
		fit_box(tree, node);
	scratch_release(mark);
	return tree;
}

void
point_tree_remove(PointTree *tree, uint32_t point)
{
	uint32_t place = tree->place[point];

	if (tree->members[place] == REMOVED)
		return;
	tree->members[place] = REMOVED;
	for (size_t node = tree->leaves + place / LEAF_POINTS; node > 0; node /= 2)
		fit_box(tree, node);
}

static bool
box_meets(Box box, Box bounds, const Point2 triangle[3])
{
	if (box.low.x > bounds.high.x || box.high.x < bounds.low.x || box.low.y > bounds.high.y ||
		box.high.y < bounds.low.y)
		return false;
	for (int i = 0; i < 3; i++)
	{
		Point2 a = triangle[i], b = triangle[(i + 1) % 3];
		Point2 leftmost = {b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y};

		if (turn(a, b, leftmost) < 0)
			return false;
	}
	return true;
}

bool
point_tree_search(PointTree *tree, const Point2 triangle[3],
				  bool (*visit)(uint32_t point, void *arg), void *arg)
{
	Box bounds = box_around(triangle, 3);
	size_t stack[40] = {1};

	for (int depth = 1; depth > 0;)
	{
		size_t node = stack[--depth];

		if (++tree->work % 65536 == 0)
			check_interrupts();
		if (!box_meets(tree->boxes[node], bounds, triangle))
			continue;
		if (node < tree->leaves)
		{
			stack[depth++] = 2 * node;
			stack[depth++] = 2 * node + 1;
			continue;
		}
		for (size_t i = 0; i < LEAF_POINTS; i++)
		{
			uint32_t point = tree->members[(node - tree->leaves) * LEAF_POINTS + i];

			if (point != REMOVED &&
				box_meets((Box){tree->points[point], tree->points[point]}, bounds, triangle) &&
				visit(point, arg))
				return true;
		}
	}
	return false;
}

uint64_t
point_tree_work(const PointTree *tree)
{
	return tree->work;
}
