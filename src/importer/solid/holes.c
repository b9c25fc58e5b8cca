#include "importer/solid/holes.h"

#include "geometry/holes.h"
#include "geometry/point_tree.h"

/* Each hole looks at every corner. This many looks take a few seconds. */
#define MAX_HOLES_TIMES_CORNERS 1e9

/* The two axes of coordinates in which a polygon is seen from the front. */
typedef struct View
{
	const double *vertices;
	int across, up;
} View;

static View
view_along(const MeshBuilder *builder, const double normal[3])
{
	int facing = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;

	facing = fabs(normal[facing]) > fabs(normal[2]) ? facing : 2;

	int from_behind = normal[facing] < 0;

	return (View){builder->vertices, (facing + 1 + from_behind) % 3,
				  (facing + 2 - from_behind) % 3};
}

static Point2
ring_point(const View *view, const Ring *ring, size_t i)
{
	const double *vertex = view->vertices + 3 * (size_t) ring->vertices[i % ring->count];

	return (Point2){vertex[view->across], vertex[view->up]};
}

/* Twice the area, and positive if the ring turns left. */
static double
ring_area(const View *view, const Ring *ring)
{
	double area = 0;

	for (size_t i = 2; i < ring->count; i++)
		area += turn(ring_point(view, ring, 0), ring_point(view, ring, i - 1),
					 ring_point(view, ring, i));
	return area;
}

static bool
ring_contains(const View *view, const Ring *ring, Point2 point)
{
	bool inside = false;

	for (size_t i = 0; i < ring->count; i++)
	{
		Point2 from = ring_point(view, ring, i), to = ring_point(view, ring, i + 1);

		if ((from.y > point.y) != (to.y > point.y) &&
			(turn(from, to, point) > 0) == (to.y > from.y))
			inside = !inside;
	}
	return inside;
}

static void
check_work(const Ring *rings, size_t count)
{
	double corners = 0;

	for (size_t i = 0; i < count; i++)
		corners += (double) rings[i].count;
	if (corners * (double) count > MAX_HOLES_TIMES_CORNERS)
		fail(PAST_LIMIT,
			 "a face has %zu holes and %.0f corners, whose product is past the limit of %g",
			 count - 1, corners, MAX_HOLES_TIMES_CORNERS);
}

static void
add_face(MeshBuilder *builder, const View *view, const Ring *rings, size_t count)
{
	ScratchMark mark = scratch_mark();
	uint32_t *ends = scratch_alloc(count, sizeof(uint32_t)), total = 0;

	for (size_t i = 0; i < count; i++)
		ends[i] = total += (uint32_t) rings[i].count;

	Point2 *points = scratch_alloc(total, sizeof(Point2));
	uint32_t *vertices = scratch_alloc(total, sizeof(uint32_t));

	for (size_t i = 0, n = 0; i < count; i++)
		for (size_t k = 0; k < rings[i].count; k++, n++)
		{
			points[n] = ring_point(view, &rings[i], k);
			vertices[n] = rings[i].vertices[k];
		}

	size_t triangles;
	const uint32_t *t = triangulate_with_holes(points, ends, count, &triangles);

	for (; triangles-- > 0; t += 3)
		builder_triangle(builder, vertices[t[0]], vertices[t[1]], vertices[t[2]]);
	scratch_release(mark);
}

void
builder_face_with_holes(MeshBuilder *builder, const Ring *rings, size_t count)
{
	double normal[3];

	if (rings[0].count < 3)
		return;
	check_work(rings, count);
	for (int axis = 0; axis < 3; axis++)
		normal[axis] = ring_area(&(View){builder->vertices, (axis + 1) % 3, (axis + 2) % 3}, rings);

	View view = view_along(builder, normal);

	add_face(builder, &view, rings, count);
}

void
builder_faces_within(MeshBuilder *builder, const Ring *rings, size_t count, const double normal[3])
{
	ScratchMark mark = scratch_mark();
	View view = view_along(builder, normal);
	double *areas = scratch_alloc(count, sizeof(double));
	size_t *outlines = scratch_alloc(count, sizeof(size_t)); /* of each ring, or itself */
	Ring *face = scratch_alloc(count, sizeof(Ring));

	check_work(rings, count);
	for (size_t i = 0; i < count; i++)
		areas[i] = ring_area(&view, &rings[i]);
	for (size_t i = 0; i < count; i++)
	{
		outlines[i] = i;
		for (size_t k = 0; areas[i] < 0 && k < count; k++)
			if (areas[k] > -areas[i] && (outlines[i] == i || areas[k] < areas[outlines[i]]) &&
				ring_contains(&view, &rings[k], ring_point(&view, &rings[i], 0)))
				outlines[i] = k;
	}
	for (size_t k = 0; k < count; k++)
		if (outlines[k] == k)
		{
			size_t taken = 0;

			face[taken++] = rings[k];
			for (size_t i = 0; i < count; i++)
				if (i != k && outlines[i] == k)
					face[taken++] = rings[i];
			add_face(builder, &view, face, taken);
		}
	scratch_release(mark);
}
