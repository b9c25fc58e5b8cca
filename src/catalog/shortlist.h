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

/* A score that is not finite is ignored. */
static inline void
shortlist_offer(Shortlist *list, int64_t id, double score)
{
	int place = list->count;

	if (!isfinite(score))
		return;
	for (; place > 0; place--)
	{
		Ranked before = list->items[place - 1];

		if (before.score < score || (before.score == score && before.id <= id))
			break;
		list->items[place] = before;
	}
	list->items[place] = (Ranked){score, id};
	list->count = MIN(list->count + 1, list->room);
}
