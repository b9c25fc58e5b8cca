/* The items of lowest key among those offered, as a heap with the worst on top. */
#pragma once

#include "base/base.h"

typedef struct Candidate
{
	float key;
	uint32_t row;
} Candidate;

typedef struct Shortlist
{
	int count, capacity;
	Candidate *items;
} Shortlist;

/* In scratch memory. */
static inline Shortlist
shortlist_create(int capacity)
{
	return (Shortlist){0, capacity, scratch_alloc(capacity, sizeof(Candidate))};
}

/* No key above this can get on the list. */
static inline float
shortlist_limit(const Shortlist *list)
{
	return list->count < list->capacity ? INFINITY : list->items[0].key;
}

static inline bool
candidate_before(Candidate a, Candidate b)
{
	return a.key < b.key || (a.key == b.key && a.row < b.row);
}

static inline void
shortlist_replace_top(Candidate *items, int count, Candidate item)
{
	int at = 0;

	for (int child = 1; child < count; at = child, child = 2 * at + 1)
	{
		child += child + 1 < count && candidate_before(items[child], items[child + 1]);
		if (!candidate_before(item, items[child]))
			break;
		items[at] = items[child];
	}
	items[at] = item;
}

/* Ties go to the lower row. */
static inline void
shortlist_offer(Shortlist *list, Candidate item)
{
	if (list->count < list->capacity)
	{
		int at = list->count++;

		for (; at > 0 && candidate_before(list->items[(at - 1) / 2], item); at = (at - 1) / 2)
			list->items[at] = list->items[(at - 1) / 2];
		list->items[at] = item;
	}
	else if (candidate_before(item, list->items[0]))
		shortlist_replace_top(list->items, list->count, item);
}

/* Puts the lowest key first. Nothing may be offered afterwards. */
static inline void
shortlist_sort(Shortlist *list)
{
	for (int last = list->count - 1; last > 0; last--)
	{
		Candidate worst = list->items[0];

		shortlist_replace_top(list->items, last, list->items[last]);
		list->items[last] = worst;
	}
}
