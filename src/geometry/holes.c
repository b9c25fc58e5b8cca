#include "geometry/holes.h"

#include "geometry/point_tree.h"
#include "geometry/polygon.h"

#include <stdlib.h>

/* A corner of the ring that the outline and the holes joined so far make. It turns left. */
typedef struct Corner
{
	Point2 at;
	uint32_t point;
	struct Corner *before, *after;
} Corner;

typedef struct Loop
{
	uint32_t first, count;
	double area;       /* twice, and positive if it turns left */
	Corner *rightmost; /* once it is linked */
} Loop;

static Loop
measure_loop(const Point2 *points, uint32_t first, uint32_t end)
{
	Loop loop = {first, end - first};

	for (uint32_t i = first + 2; i < end; i++)
		loop.area += turn(points[first], points[i - 1], points[i]);
	return loop;
}

static void
join(Corner *before, Corner *after)
{
	before->after = after;
	after->before = before;
}

static void
link_loop(Loop *loop, const Point2 *points, double mirror, bool backwards, Corner *corners)
{
	loop->rightmost = corners;
	for (uint32_t i = 0; i < loop->count; i++)
	{
		uint32_t point = loop->first + (backwards ? loop->count - 1 - i : i);

		corners[i] = (Corner){{points[point].x, mirror * points[point].y}, point};
		if (corners[i].at.x > loop->rightmost->at.x)
			loop->rightmost = &corners[i];
	}
	for (uint32_t i = 0; i < loop->count; i++)
		join(&corners[i], &corners[(i + 1) % loop->count]);
}

/* Whether the way from a corner to a point starts within the polygon. */
static bool
opens_towards(const Corner *corner, Point2 point)
{
	bool left_of_last = turn(corner->before->at, corner->at, point) >= 0;
	bool left_of_next = turn(corner->at, corner->after->at, point) >= 0;

	return turn(corner->before->at, corner->at, corner->after->at) > 0
			   ? left_of_last && left_of_next
			   : left_of_last || left_of_next;
}

/* The right end of the first edge that a ray to the right meets, or NULL. */
static Corner *
cast_ray(Corner *ring, Point2 from, Point2 *hit)
{
	Corner *end = NULL, *corner = ring;

	*hit = (Point2){INFINITY, from.y};
	do
	{
		Point2 a = corner->at, b = corner->after->at;

		if (a.y <= from.y && from.y <= b.y && a.y < b.y)
		{
			double x = a.x + (b.x - a.x) * (from.y - a.y) / (b.y - a.y);

			if (x >= from.x && x < hit->x)
			{
				hit->x = x;
				end = a.y == from.y || (b.y != from.y && a.x > b.x) ? corner : corner->after;
			}
		}
	} while ((corner = corner->after) != ring);
	return end;
}

/*
 * A corner that can be seen from a point. Only those in the triangle between the ray and the end
 * of its edge can hide that end, and of them the nearest in angle to the ray is in sight.
 */
static Corner *
visible_corner(Corner *ring, Point2 from)
{
	Point2 hit;
	Corner *end = cast_ray(ring, from, &hit), *best = end, *corner = ring;
	double least_slope = INFINITY;

	if (!end)
		return ring; /* the hole is not within the outline */
	do
	{
		Point2 at = corner->at;
		double side = end->at.y < from.y ? -1 : 1, rise = side * (at.y - from.y);
		double slope = rise > 0 ? rise / (at.x - from.x) : 0;

		if (rise >= 0 && at.x >= from.x && at.x <= end->at.x &&
			side * turn(hit, end->at, at) >= 0 && side * turn(end->at, from, at) >= 0 &&
			opens_towards(corner, from) &&
			(slope < least_slope || (slope == least_slope && at.x < best->at.x)))
		{
			least_slope = slope;
			best = corner;
		}
	} while ((corner = corner->after) != ring);
	return best;
}

static void
bridge(Corner *outer, Corner *inner, Corner copies[2])
{
	copies[0] = *inner;
	copies[1] = *outer;
	join(inner->before, &copies[0]);
	join(&copies[0], &copies[1]);
	join(&copies[1], outer->after);
	join(outer, inner);
}

static int
rightmost_first(const void *first, const void *second)
{
	double a = ((const Loop *) first)->rightmost->at.x,
		   b = ((const Loop *) second)->rightmost->at.x;

	return (a < b) - (a > b);
}

static uint32_t *
cut_ring(const Corner *ring, uint32_t count)
{
	uint32_t *fan = scratch_alloc(count - 2, 3 * sizeof(uint32_t));
	uint32_t *numbers = scratch_alloc(count, sizeof(uint32_t));
	Vec3 *vertices = scratch_alloc(count, sizeof(Vec3));

	for (uint32_t i = 0; i < count; i++, ring = ring->after)
	{
		vertices[i] = vec3(ring->at.x, ring->at.y, 0);
		numbers[i] = ring->point;
		if (i >= 2)
			memcpy(fan + 3 * (size_t) (i - 2), (uint32_t[]){0, i - 1, i}, 3 * sizeof(uint32_t));
	}
	triangulate_fan(&vertices->x, fan, count);
	for (size_t i = 0; i < 3 * (size_t) (count - 2); i++)
		fan[i] = numbers[fan[i]];
	return fan;
}

uint32_t *
triangulate_with_holes(const Point2 *points, const uint32_t *loop_ends, size_t loop_count,
					   size_t *triangle_count)
{
	Loop *loops = scratch_alloc(loop_count, sizeof(Loop));
	size_t count = 0;

	for (size_t i = 0; i < loop_count; i++)
	{
		Loop loop = measure_loop(points, i > 0 ? loop_ends[i - 1] : 0, loop_ends[i]);

		if (loop.count < 3)
			continue;

		size_t place = count > 0 && fabs(loop.area) > fabs(loops[0].area) ? 0 : count;

		if (place != count)
			loops[count] = loops[place];
		loops[place] = loop;
		count++;
	}
	*triangle_count = 0;
	if (count == 0)
		return NULL;

	Corner *corners = scratch_alloc(loop_ends[loop_count - 1] + 2 * count, sizeof(Corner));
	double mirror = loops[0].area < 0 ? -1 : 1;
	uint32_t used = 0;

	for (size_t i = 0; i < count; used += loops[i++].count)
		link_loop(&loops[i], points, mirror, i > 0 && mirror * loops[i].area > 0, corners + used);
	qsort(loops + 1, count - 1, sizeof(Loop), rightmost_first);
	for (size_t i = 1; i < count; i++, used += 2)
	{
		check_interrupts();
		bridge(visible_corner(corners, loops[i].rightmost->at), loops[i].rightmost, corners + used);
	}
	*triangle_count = used - 2;
	return cut_ring(corners, used);
}
