#include "importer/solid/crossings.h"

#include <stdlib.h>

typedef __int128 Wide;

typedef struct Box
{
	int64_t low[3], high[3];
} Box;

typedef struct Boxed
{
	Box box;
	uint32_t triangle;
	Box around; /* of all the items in the range of which this one is the middle */
} Boxed;

/* The two ends of a segment, before crossings have their numbers. */
typedef struct Meeting
{
	uint32_t triangles[2];
	Crossing from, to;
} Meeting;

typedef struct Search
{
	const SurfacePair *pair;
	Meeting *meetings;
	size_t count, capacity;
} Search;

/*
 * The determinant of (b - a, d - c, q - p). *sign is never 0, unless the first two are parallel:
 * `shift` is 1 if q alone is of the second surface, and -1 if p alone is.
 */
static Wide
determinant(const GridPoint *a, const GridPoint *b, const GridPoint *c, const GridPoint *d,
			const GridPoint *p, const GridPoint *q, int shift, int *sign)
{
	Wide sum = 0;
	int tie = 0;

	for (int axis = 2; axis >= 0; axis--)
	{
		int i = (axis + 1) % 3, k = (axis + 2) % 3;
		Wide cross = (Wide) (b->at[i] - a->at[i]) * (d->at[k] - c->at[k]) -
					 (Wide) (b->at[k] - a->at[k]) * (d->at[i] - c->at[i]);

		sum += cross * (q->at[axis] - p->at[axis]);
		tie = cross > 0 ? shift : cross < 0 ? -shift : tie;
	}
	*sign = sum > 0 ? 1 : sum < 0 ? -1 : tie;
	return sum;
}

/* 1 if the way from p to q goes in through the triangle, -1 if it comes out, and 0 if it misses. */
static int
passage(const SurfacePair *pair, const GridPoint *p, const GridPoint *q, size_t triangle,
		double *share)
{
	const uint32_t *corners = pair->triangles + 3 * triangle;
	const GridPoint *t[] = {&pair->points[corners[0]], &pair->points[corners[1]],
							&pair->points[corners[2]]};
	int shift = triangle < pair->first_triangles ? 1 : -1, p_side, q_side, turn;
	Wide p_height = determinant(t[0], t[1], t[0], t[2], t[0], p, shift, &p_side);
	Wide q_height = determinant(t[0], t[1], t[0], t[2], t[0], q, shift, &q_side);

	if (p_side == q_side)
		return 0;
	for (int k = 0; k < 3; k++)
	{
		(void) determinant(t[k], t[(k + 1) % 3], p, q, t[k], p, shift, &turn);
		if (turn != p_side)
			return 0;
	}
	*share = (double) p_height / (double) (p_height - q_height);
	return p_side;
}

static void
test_triangles(Search *search, uint32_t first, uint32_t second)
{
	const SurfacePair *pair = search->pair;
	Meeting meeting = {{first, second}};
	int ends = 0;

	for (int side = 0; side < 2; side++)
		for (int k = 0; k < 3; k++)
		{
			const uint32_t *corners = pair->triangles + 3 * (size_t) meeting.triangles[side];
			uint32_t from = corners[k], to = corners[(k + 1) % 3];
			Crossing crossing = {MIN(from, to), MAX(from, to), 0, meeting.triangles[1 - side]};

			crossing.inwards =
				passage(pair, &pair->points[crossing.low], &pair->points[crossing.high],
						crossing.triangle, &crossing.share);
			if (crossing.inwards == 0)
				continue;

			/* It starts where the first's edge goes in, or where the second's comes out. */
			bool goes_in = (crossing.inwards > 0) == (from < to);

			*(goes_in == (side == 0) ? &meeting.from : &meeting.to) = crossing;
			ends++;
		}
	if (ends == 0)
		return;
	search->meetings =
		mem_grow(search->meetings, &search->capacity, search->count + 1, sizeof(Meeting));
	search->meetings[search->count++] = meeting;
}

static Box
triangle_box(const SurfacePair *pair, size_t triangle)
{
	const uint32_t *corners = pair->triangles + 3 * triangle;
	Box box;

	for (int axis = 0; axis < 3; axis++)
	{
		int64_t a = pair->points[corners[0]].at[axis], b = pair->points[corners[1]].at[axis];
		int64_t c = pair->points[corners[2]].at[axis];

		box.low[axis] = MIN(MIN(a, b), c);
		box.high[axis] = MAX(MAX(a, b), c);
	}
	return box;
}

static bool
boxes_touch(const Box *a, const Box *b)
{
	for (int axis = 0; axis < 3; axis++)
		if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis])
			return false;
	return true;
}

static int
by_centre(const void *a, const void *b, void *axis)
{
	const Box *first = a, *second = b;
	int k = *(int *) axis;
	int64_t lead = first->low[k] + first->high[k] - second->low[k] - second->high[k];

	return (lead > 0) - (lead < 0);
}

/* Makes a tree of the items: the middle one parts the rest along their longest side. */
static void
build_tree(Boxed *items, size_t count)
{
	if (count == 0)
		return;

	Box around = items[0].box;
	int longest = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		for (size_t i = 1; i < count; i++)
		{
			around.low[axis] = MIN(around.low[axis], items[i].box.low[axis]);
			around.high[axis] = MAX(around.high[axis], items[i].box.high[axis]);
		}
		if (around.high[axis] - around.low[axis] > around.high[longest] - around.low[longest])
			longest = axis;
	}
	qsort_r(items, count, sizeof(Boxed), by_centre, &longest);
	items[count / 2].around = around;
	build_tree(items, count / 2);
	build_tree(items + count / 2 + 1, count - count / 2 - 1);
}

static void
search_tree(Search *search, const Boxed *items, size_t count, uint32_t triangle, const Box *box)
{
	const Boxed *middle = items + count / 2;

	if (count == 0 || !boxes_touch(&middle->around, box))
		return;
	if (boxes_touch(&middle->box, box))
		test_triangles(search, triangle, middle->triangle);
	search_tree(search, items, count / 2, triangle, box);
	search_tree(search, middle + 1, count - count / 2 - 1, triangle, box);
}

static void
find_meetings(Search *search)
{
	const SurfacePair *pair = search->pair;
	ScratchMark mark = scratch_mark();
	size_t count = pair->triangle_count - pair->first_triangles;
	Boxed *items = scratch_alloc(count, sizeof(Boxed));

	for (uint32_t t = (uint32_t) pair->first_triangles; t < pair->triangle_count; t++)
		items[t - pair->first_triangles] = (Boxed){triangle_box(pair, t), t};
	build_tree(items, count);
	for (uint32_t t = 0; t < pair->first_triangles; t++)
	{
		Box box = triangle_box(pair, t);

		search_tree(search, items, count, t, &box);
	}
	scratch_release(mark);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
crossing_order(const void *first, const void *second)
{
	const Crossing *a = first, *b = second;

	if (a->low != b->low || a->high != b->high)
		return a->low != b->low ? COMPARE(a->low, b->low) : COMPARE(a->high, b->high);
	return a->share != b->share ? COMPARE(a->share, b->share) : COMPARE(a->triangle, b->triangle);
}

static int
segment_order(const void *a, const void *b)
{
	return COMPARE(((const Segment *) a)->triangle, ((const Segment *) b)->triangle);
}

/* The number of the first crossing that is not before this one. */
static uint32_t
find_crossing(const Intersection *found, const Crossing *wanted)
{
	size_t low = 0, high = found->crossing_count;

	while (low < high)
		if (crossing_order(&found->crossings[(low + high) / 2], wanted) < 0)
			low = (low + high) / 2 + 1;
		else
			high = (low + high) / 2;
	return (uint32_t) low;
}

Intersection
intersect_surfaces(const SurfacePair *pair)
{
	Search search = {pair};

	find_meetings(&search);

	size_t ends = 2 * search.count;
	Intersection found = {mem_alloc(ends, sizeof(Crossing)), 0, mem_alloc(ends, sizeof(Segment)),
						  ends};

	for (size_t i = 0; i < ends; i++)
		found.crossings[i] = i % 2 ? search.meetings[i / 2].to : search.meetings[i / 2].from;
	qsort(found.crossings, ends, sizeof(Crossing), crossing_order);
	for (size_t i = 0; i < ends; i++)
		if (i == 0 || crossing_order(&found.crossings[i - 1], &found.crossings[i]) != 0)
			found.crossings[found.crossing_count++] = found.crossings[i];
	for (size_t i = 0; i < ends; i++)
	{
		const Meeting *meeting = &search.meetings[i / 2];

		found.segments[i] =
			(Segment){meeting->triangles[i % 2], find_crossing(&found, &meeting->from),
					  find_crossing(&found, &meeting->to)};
	}
	qsort(found.segments, ends, sizeof(Segment), segment_order);
	mem_free(search.meetings);
	return found;
}

size_t
edge_crossings(const Intersection *found, uint32_t low, uint32_t high, size_t *count)
{
	size_t first = find_crossing(found, &(Crossing){low, high, -INFINITY});

	*count = find_crossing(found, &(Crossing){low, high, INFINITY}) - first;
	return first;
}

/* A ray along each axis counts, and the median stands, since one may leave by a gap. */
int
winding_number(const SurfacePair *pair, uint32_t vertex)
{
	bool in_first = vertex < pair->first_points;
	size_t end = in_first ? pair->triangle_count : pair->first_triangles;
	GridPoint far[3];
	Box rays[3];
	int counts[3] = {0};
	double share;

	for (int axis = 0; axis < 3; axis++)
	{
		far[axis] = pair->points[vertex];
		far[axis].at[axis] = GRID_REACH + 1;
		memcpy(rays[axis].low, pair->points[vertex].at, sizeof(GridPoint));
		memcpy(rays[axis].high, far[axis].at, sizeof(GridPoint));
	}
	for (size_t t = in_first ? pair->first_triangles : 0; t < end; t++)
	{
		Box box = triangle_box(pair, t);

		for (int axis = 0; axis < 3; axis++)
			if (boxes_touch(&box, &rays[axis]))
				counts[axis] -= passage(pair, &pair->points[vertex], &far[axis], t, &share);
	}
	return CLAMP(counts[2], MIN(counts[0], counts[1]), MAX(counts[0], counts[1]));
}
