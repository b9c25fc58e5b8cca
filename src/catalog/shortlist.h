/* The few items with the least scores, of any number that are offered. Ties go to the lower id. */
#pragma once

#include "base/base.h"

typedef struct Ranked
{
	double score;
	int64_t id;
} Ranked;

typedef struct Shortlist
{
	int count, room;
	Ranked *items; /* best first */
} Shortlist;

static inline Shortlist
shortlist_create(int room)
{
	return (Shortlist){0, room, mem_alloc((size_t) room + 1, sizeof(Ranked))};
}

/* No higher score would be kept. */
static inline double
shortlist_bound(const Shortlist *list)
{
	return list->count < list->room ? INFINITY : list->items[list->count - 1].score;
}

/* A score that is not finite is ignored, and so is an item that is offered again with its score. */
static inline void
shortlist_offer(Shortlist *list, int64_t id, double score)
{
	Ranked *items = list->items;
	int place = list->count;

	if (!isfinite(score))
		return;
	while (place > 0 && (items[place - 1].score > score ||
						 (items[place - 1].score == score && items[place - 1].id > id)))
		place--;
	if (place == list->room ||
		(place > 0 && items[place - 1].id == id && items[place - 1].score == score))
		return;
	memmove(items + place + 1, items + place, (size_t) (list->count - place) * sizeof(Ranked));
	items[place] = (Ranked){score, id};
	list->count = MIN(list->count + 1, list->room);
}
