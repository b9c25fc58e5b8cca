#include "geometry/delaunay.h"

#include "geometry/point_tree.h"

#include <stdlib.h>

static uint32_t
next_edge(uint32_t edge)
{
	return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static uint32_t
previous_edge(uint32_t edge)
{
	return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static void
suspect(Delaunay *mesh, uint32_t edge)
{
	mesh->suspects = mem_grow(mesh->suspects, &mesh->suspect_capacity, mesh->suspect_count + 1,
							  sizeof(uint32_t));
	mesh->suspects[mesh->suspect_count++] = edge;
}

/* Puts an edge in a place, where its twin will find it. */
static void
set_edge(Delaunay *mesh, uint32_t place, HalfEdge edge)
{
	mesh->edges[place] = edge;
	if (edge.twin == NO_TWIN)
		return;
	mesh->edges[edge.twin].twin = place;
	suspect(mesh, place);
}

static Point2
start_of(const Delaunay *mesh, uint32_t edge)
{
	return mesh->points[mesh->edges[edge].from];
}

/*
 * The edge from a to b has c on its left and d on its right. It gives way to the other diagonal if
 * the angles at c and d come to more than a half turn, and the four make a convex shape.
 */
static bool
wants_flip(const Delaunay *mesh, uint32_t edge, uint32_t twin)
{
	Point2 a = start_of(mesh, edge), b = start_of(mesh, twin);
	Point2 c = start_of(mesh, previous_edge(edge)), d = start_of(mesh, previous_edge(twin));
	double cos_c = (a.x - c.x) * (b.x - c.x) + (a.y - c.y) * (b.y - c.y), sin_c = turn(c, a, b);
	double cos_d = (a.x - d.x) * (b.x - d.x) + (a.y - d.y) * (b.y - d.y), sin_d = turn(d, b, a);

	/* The margin keeps rounding from flipping the diagonal of a rectangle back and forth. */
	double margin = 1e-9 * hypot(cos_c, sin_c) * hypot(cos_d, sin_d);

	return sin_c * cos_d + cos_c * sin_d < -margin && turn(c, a, d) > 0 && turn(d, b, c) > 0;
}

static void
flip(Delaunay *mesh, uint32_t edge, uint32_t twin)
{
	uint32_t left = previous_edge(edge), right = previous_edge(twin);
	HalfEdge from_c = mesh->edges[left], from_d = mesh->edges[right];

	set_edge(mesh, edge, from_d);
	set_edge(mesh, twin, from_c);
	mesh->edges[left] = (HalfEdge){from_c.from, right};
	mesh->edges[right] = (HalfEdge){from_d.from, left};
	suspect(mesh, next_edge(edge));
	suspect(mesh, next_edge(twin));
}

static void
restore_delaunay(Delaunay *mesh)
{
	/* Where a border crosses itself, flips need not come to an end. */
	for (size_t allowance = mesh->edge_count * mesh->edge_count; mesh->suspect_count > 0;)
	{
		uint32_t edge = mesh->suspects[--mesh->suspect_count], twin = mesh->edges[edge].twin;

		if (twin != NO_TWIN && allowance > 0 && wants_flip(mesh, edge, twin))
		{
			flip(mesh, edge, twin);
			allowance--;
		}
	}
}

/* Returns its first edge. */
static uint32_t
add_triangle(Delaunay *mesh)
{
	mesh->edge_count += 3;
	mesh->edges = mem_grow(mesh->edges, &mesh->edge_capacity, mesh->edge_count, sizeof(HalfEdge));
	return (uint32_t) mesh->edge_count - 3;
}

static void
split(Delaunay *mesh, uint32_t edge, uint32_t middle)
{
	uint32_t sides[2] = {edge, mesh->edges[edge].twin};
	uint32_t firsts[2] = {add_triangle(mesh), add_triangle(mesh)};

	for (uint32_t k = 0; k < 2; k++)
	{
		/* The old triangle keeps the half at the edge's start, and a new one takes the rest. */
		uint32_t next = next_edge(sides[k]), previous = previous_edge(sides[k]), added = firsts[k];

		set_edge(mesh, added + 1, mesh->edges[next]);
		suspect(mesh, previous);
		mesh->edges[added] = (HalfEdge){middle, sides[1 - k]};
		mesh->edges[added + 2] = (HalfEdge){mesh->edges[previous].from, next};
		mesh->edges[next] = (HalfEdge){middle, added + 2};
		mesh->edges[sides[k]] = (HalfEdge){mesh->edges[sides[k]].from, firsts[1 - k]};
	}

	/* A point that is not on the edge may spoil the new edges too. */
	for (uint32_t k = 0; k < 2; k++)
	{
		suspect(mesh, sides[k]);
		suspect(mesh, next_edge(sides[k]));
	}
}

/* An edge under its two ends, the lower first. */
typedef struct Listed
{
	uint64_t ends;
	uint32_t edge;
} Listed;

static int
by_ends(const void *first, const void *second)
{
	const Listed *a = first, *b = second;

	return (a->ends > b->ends) - (a->ends < b->ends);
}

static void
link_triangles(Delaunay *mesh, const uint32_t *corners, size_t count)
{
	Listed *list = scratch_alloc(count, sizeof(Listed));

	mesh->edges = mem_grow(NULL, &mesh->edge_capacity, mesh->edge_count = count, sizeof(HalfEdge));
	for (uint32_t edge = 0; edge < count; edge++)
	{
		uint64_t from = corners[edge], to = corners[next_edge(edge)];

		mesh->edges[edge] = (HalfEdge){corners[edge], NO_TWIN};
		list[edge] = (Listed){MIN(from, to) << 32 | MAX(from, to), edge};
	}
	qsort(list, count, sizeof(Listed), by_ends);
	for (size_t i = 0; i + 1 < count; i++)
	{
		uint32_t edge = list[i].edge, twin = list[i + 1].edge;

		if (list[i].ends == list[i + 1].ends && corners[edge] != corners[twin] &&
			edge / 3 != twin / 3)
		{
			set_edge(mesh, edge, (HalfEdge){corners[edge], twin});
			i++;
		}
	}
}

Delaunay
delaunay_open(const Point2 *points, size_t point_count, const uint32_t *triangles,
			  size_t triangle_count)
{
	ScratchMark mark = scratch_mark();
	Delaunay mesh = {mem_copy(points, point_count, sizeof(Point2)), .point_count = point_count,
					 .point_capacity = point_count};

	link_triangles(&mesh, triangles, 3 * triangle_count);
	restore_delaunay(&mesh);
	scratch_release(mark);
	return mesh;
}

void
delaunay_close(Delaunay *mesh)
{
	mem_free(mesh->points);
	mem_free(mesh->edges);
	mem_free(mesh->suspects);
}

static bool
is_clear_of(const Delaunay *mesh, uint32_t edge, Point2 point, double clearance)
{
	Point2 a = start_of(mesh, edge), b = start_of(mesh, next_edge(edge));
	double length = hypot(b.x - a.x, b.y - a.y);

	/* Rounding must not decide whether a point lies on an inner edge. */
	return turn(a, b, point) >
		   length * (mesh->edges[edge].twin == NO_TWIN ? clearance : 1e-6 * length);
}

static uint32_t
add_point(Delaunay *mesh, Point2 point)
{
	mesh->points =
		mem_grow(mesh->points, &mesh->point_capacity, mesh->point_count + 1, sizeof(Point2));
	mesh->points[mesh->point_count] = point;
	return (uint32_t) mesh->point_count++;
}

bool
delaunay_split(Delaunay *mesh, uint32_t edge, Point2 point, double clearance)
{
	uint32_t twin = mesh->edges[edge].twin;
	uint32_t around[4] = {next_edge(edge), previous_edge(edge), next_edge(twin),
						  previous_edge(twin)};

	for (int i = 0; i < 4; i++)
		if (!is_clear_of(mesh, around[i], point, clearance))
			return false;
	split(mesh, edge, add_point(mesh, point));
	restore_delaunay(mesh);
	return true;
}

/* Each side of the old triangle becomes the first edge of a new one. */
static void
divide(Delaunay *mesh, uint32_t triangle, uint32_t middle)
{
	uint32_t firsts[3] = {3 * triangle, add_triangle(mesh), add_triangle(mesh)};
	HalfEdge sides[3];

	memcpy(sides, mesh->edges + firsts[0], sizeof(sides));
	for (int k = 0; k < 3; k++)
	{
		set_edge(mesh, firsts[k], sides[k]);
		mesh->edges[firsts[k] + 1] = (HalfEdge){sides[(k + 1) % 3].from, firsts[(k + 1) % 3] + 2};
		mesh->edges[firsts[k] + 2] = (HalfEdge){middle, firsts[(k + 2) % 3] + 1};
	}
}

bool
delaunay_insert(Delaunay *mesh, uint32_t triangle, Point2 point, double clearance)
{
	for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
		if (!is_clear_of(mesh, edge, point, clearance))
			return mesh->edges[edge].twin != NO_TWIN &&
				   delaunay_split(mesh, edge, point, clearance);
	divide(mesh, triangle, add_point(mesh, point));
	restore_delaunay(mesh);
	return true;
}
