/*
 * Finds which of many boxes in space meet or hold another. A node is split when a search first
 * enters it, so a few searches cost little more than a pass over the boxes. Searches may therefore
 * take scratch memory, which must last as long as the tree.
 */
#pragma once

#include "geometry/space.h"

/* The most of -x, -y, -z, x, y and z, so that a larger number is a larger box on every side. */
typedef struct Bounds
{
	float reach[6];
} Bounds;

typedef struct Boxed
{
	Bounds bounds;
	uint32_t number;
} Boxed;

typedef struct BoxTree BoxTree;

#define NO_BOX UINT32_MAX

/* Around one or more points, with a margin on every side. */
Bounds bounds_around(const Vec3 *points, int count, double margin);

Bounds bounds_union(const Bounds *a, const Bounds *b);

/* Returns scratch memory. The tree keeps the items, and reorders them. */
BoxTree *box_tree_create(Boxed *items, uint32_t count);

/* Calls visit for each box that meets the query, until it returns true. Returns whether it did. */
bool box_tree_search(BoxTree *tree, const Bounds *query, bool (*visit)(uint32_t number, void *arg),
					 void *arg);

/* The lowest number, from `least` up, of a box that holds the query; or NO_BOX. */
uint32_t box_tree_first_around(BoxTree *tree, const Bounds *query, uint32_t least);
