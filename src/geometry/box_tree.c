#include "geometry/box_tree.h"

#define LEAF_BOXES 8
#define SPARE_NODES 512

typedef struct Node
{
	Bounds bounds;
	uint32_t lowest, highest; /* of the boxes' numbers */
	uint32_t count;
	int side; /* it is split by whether boxes reach past `cut` on this side */
	float cut;
	Boxed *items;
	struct Node *children; /* two, once it is split */
} Node;

struct BoxTree
{
	Node root;
	Node *spare;
	uint32_t spare_count;
	uint32_t steps;
};

Bounds
bounds_around(const Vec3 *points, int count, double margin)
{
	Vec3 low = points[0], high = points[0];

	for (int i = 1; i < count; i++)
	{
		low = vec3_min(low, points[i]);
		high = vec3_max(high, points[i]);
	}
	return (Bounds){{(float) (margin - low.x), (float) (margin - low.y), (float) (margin - low.z),
					 (float) (margin + high.x), (float) (margin + high.y),
					 (float) (margin + high.z)}};
}

Bounds
bounds_union(const Bounds *a, const Bounds *b)
{
	Bounds both;

	for (int side = 0; side < 6; side++)
		both.reach[side] = MAX(a->reach[side], b->reach[side]);
	return both;
}

static bool
bounds_meet(const Bounds *a, const Bounds *b)
{
	bool meet = true;

	for (int side = 0; side < 6; side++)
		meet &= a->reach[side] >= -b->reach[(side + 3) % 6];
	return meet;
}

static bool
bounds_hold(const Bounds *outer, const Bounds *inner)
{
	bool hold = true;

	for (int side = 0; side < 6; side++)
		hold &= outer->reach[side] >= inner->reach[side];
	return hold;
}

/* Cutting by sides, and not by centres, also parts boxes that lie one within another. */
static Node
make_node(Boxed *items, uint32_t count)
{
	Node node = {.lowest = NO_BOX, .count = count, .items = items};
	float least[6], widest = -1;

	for (int side = 0; side < 6; side++)
		node.bounds.reach[side] = -(least[side] = INFINITY);
	for (const Boxed *item = items; item < items + count; item++)
	{
		node.bounds = bounds_union(&node.bounds, &item->bounds);
		node.lowest = MIN(node.lowest, item->number);
		node.highest = MAX(node.highest, item->number);
		for (int side = 0; side < 6; side++)
			least[side] = MIN(least[side], item->bounds.reach[side]);
	}
	for (int side = 0; side < 6; side++)
		if (node.bounds.reach[side] - least[side] > widest)
		{
			widest = node.bounds.reach[side] - least[side];
			node.side = side;
			node.cut = least[side] + widest / 2;
		}
	return node;
}

BoxTree *
box_tree_create(Boxed *items, uint32_t count)
{
	BoxTree *tree = scratch_alloc(1, sizeof(BoxTree));

	*tree = (BoxTree){make_node(items, count)};
	return tree;
}

static void
split(BoxTree *tree, Node *node)
{
	uint32_t below = 0;

	check_interrupts();
	for (uint32_t i = 0; i < node->count; i++)
	{
		Boxed item = node->items[i];

		node->items[i] = node->items[below];
		node->items[below] = item;
		below += item.bounds.reach[node->side] <= node->cut;
	}
	if (below == 0 || below == node->count)
		below = node->count / 2;
	if (tree->spare_count < 2)
	{
		tree->spare_count = MIN(tree->root.count / 2, SPARE_NODES);
		tree->spare = scratch_alloc(tree->spare_count, sizeof(Node));
	}
	tree->spare_count -= 2;
	node->children = tree->spare + tree->spare_count;
	node->children[0] = make_node(node->items, below);
	node->children[1] = make_node(node->items + below, node->count - below);
}

/* NULL for a leaf. */
static Node *
children_of(BoxTree *tree, Node *node)
{
	if (++tree->steps % 4096 == 0)
		check_interrupts();
	if (!node->children && node->count > LEAF_BOXES)
		split(tree, node);
	return node->children;
}

static bool
search(BoxTree *tree, Node *node, const Bounds *query, bool (*visit)(uint32_t, void *), void *arg)
{
	if (!bounds_meet(&node->bounds, query))
		return false;

	Node *children = children_of(tree, node);

	if (children)
		return search(tree, &children[0], query, visit, arg) ||
			   search(tree, &children[1], query, visit, arg);
	for (const Boxed *item = node->items; item < node->items + node->count; item++)
		if (bounds_meet(&item->bounds, query) && visit(item->number, arg))
			return true;
	return false;
}

bool
box_tree_search(BoxTree *tree, const Bounds *query, bool (*visit)(uint32_t number, void *arg),
				void *arg)
{
	return search(tree, &tree->root, query, visit, arg);
}

static uint32_t
first_around(BoxTree *tree, Node *node, const Bounds *query, uint32_t least, uint32_t best)
{
	if (node->highest < least || node->lowest >= best || !bounds_hold(&node->bounds, query))
		return best;

	Node *children = children_of(tree, node);

	if (children)
	{
		int lower = children[1].lowest < children[0].lowest;

		best = first_around(tree, &children[lower], query, least, best);
		return first_around(tree, &children[!lower], query, least, best);
	}
	for (const Boxed *item = node->items; item < node->items + node->count; item++)
		if (item->number >= least && item->number < best && bounds_hold(&item->bounds, query))
			best = item->number;
	return best;
}

uint32_t
box_tree_first_around(BoxTree *tree, const Bounds *query, uint32_t least)
{
	return first_around(tree, &tree->root, query, least, NO_BOX);
}
