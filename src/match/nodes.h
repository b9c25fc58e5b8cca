/* The nodes of a SurfaceTree, laid out so that a kernel tests all of a node's children at once. */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

#define BRANCHES 16

typedef float Lanes[BRANCHES];

/*
 * Each triangle in a frame of its own, which keeps slivers exact: its corners are (0, 0),
 * (length, 0) and the apex. Spare lanes repeat the last.
 */
typedef struct Leaf
{
	Lanes corner[3];
	Lanes along[3], across[3];
	Lanes length, apex[2];
	uint32_t triangles[BRANCHES];
} Leaf;

/* A child is a Leaf if it has at most BRANCHES triangles, and else a Node. */
typedef struct Node
{
	Lanes axes[3][3];
	Lanes middle[3], half[3]; /* of the box, along each axis; `half` is -INFINITY in spare lanes */
	void *children[BRANCHES]; /* NULL until a search enters it */
	uint32_t first[BRANCHES], count[BRANCHES];
	int depth;
} Node;

/* In the tree's own coordinates. */
typedef struct TreeSearch
{
	struct SurfaceTree *tree;
	void *(*open_child)(struct SurfaceTree *tree, Node *node, int child);
	float query[3];
	float bound;  /* a squared distance */
	float leeway; /* a box is entered only if this many times its own is less */

	/* The nearest triangle so far, and the way from it to the query. */
	const Leaf *leaf;
	int lane;
	float gap[3]; /* in its frame */
} TreeSearch;

DECLARE_KERNEL(void, search_nearest, (TreeSearch * search, Node *root, const Leaf *first));
DECLARE_KERNEL(float, search_largest, (const TreeSearch *search, Node *node, const float *values));
