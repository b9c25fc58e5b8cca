#include "importer/solid/cut.h"

#include "importer/common/scene.h"
#include "importer/solid/holes.h"

#include <stdlib.h>

/* A crossing that would go back by more than this many growths is too glancing to be trusted. */
#define MAX_RETURN 100

#define NONE UINT32_MAX

typedef struct Edge
{
	uint32_t from, to;
} Edge;

typedef struct Cut
{
	MeshBuilder both; /* the solid and then the cutter, in their true places */
	SurfacePair pair;
	Intersection found;
	int *windings; /* of the other surface about each vertex */

	/* It has the pair's vertices and then the crossings, on the grid until it is triangulated. */
	MeshBuilder result;

	Edge *border; /* of what is kept of the triangle at hand */
	size_t border_count, border_capacity;
} Cut;

static __attribute__((noreturn)) void
fail_open(void)
{
	fail_hint(BAD_DATA, "Repair both in the slicer, or export the plate as STL.",
			  "cannot subtract a negative volume: it or its part is not closed where they meet");
}

static Vec3
point_along(const MeshBuilder *builder, const Crossing *crossing, double share)
{
	Vec3 low = vertex_of(builder, crossing->low);

	return vec3_step(low, vec3_sub(vertex_of(builder, crossing->high), low), share);
}

/* How much the winding number rises along an edge. */
static int
rise_along(const Cut *cut, uint32_t from, uint32_t to)
{
	size_t count, first = edge_crossings(&cut->found, MIN(from, to), MAX(from, to), &count);
	int rise = 0;

	for (size_t i = first; i < first + count; i++)
		rise += cut->found.crossings[i].inwards;
	return from < to ? rise : -rise;
}

/* The root of a vertex's tree. above[v] is how far v's winding number is above its parent's. */
static uint32_t
root_of(uint32_t *parents, int *above, uint32_t vertex, int *height)
{
	for (*height = 0; parents[vertex] != vertex; vertex = parents[vertex])
	{
		above[vertex] += above[parents[vertex]];
		parents[vertex] = parents[parents[vertex]];
		*height += above[vertex];
	}
	return vertex;
}

/* A gap that the other surface passes through would let the inside reach out of its own box. */
static void
check_enclosure(const Cut *cut, size_t first, size_t end, size_t other_first, size_t other_end)
{
	const GridPoint *points = cut->pair.points;

	for (int axis = 0; axis < 3; axis++)
	{
		int64_t low = GRID_REACH, high = -GRID_REACH;

		for (size_t v = first; v < end; v++)
		{
			low = MIN(low, points[v].at[axis]);
			high = MAX(high, points[v].at[axis]);
		}
		for (size_t v = other_first; v < other_end; v++)
			if (cut->windings[v] != 0 && (points[v].at[axis] < low || points[v].at[axis] > high))
				fail_open();
	}
}

/* Crossings give the differences along edges, so each connected surface needs but one count. */
static void
find_windings(Cut *cut)
{
	size_t count = cut->pair.point_count, segment = 0;
	uint32_t *parents = scratch_alloc(count, sizeof(uint32_t));
	int *above = scratch_zero(count, sizeof(int)), heights[2];

	cut->windings = scratch_alloc(count, sizeof(int));
	for (uint32_t v = 0; v < count; v++)
		parents[v] = v;
	for (size_t t = 0; t < cut->pair.triangle_count; t++)
	{
		const uint32_t *corners = cut->pair.triangles + 3 * t;
		size_t first_segment = segment;

		while (segment < cut->found.segment_count && cut->found.segments[segment].triangle == t)
			segment++;
		for (int k = 0; k < 3; k++)
		{
			uint32_t from = corners[k], to = corners[(k + 1) % 3];
			uint32_t root = root_of(parents, above, from, &heights[0]);
			uint32_t other = root_of(parents, above, to, &heights[1]);
			int gap =
				heights[0] - heights[1] + (segment > first_segment ? rise_along(cut, from, to) : 0);

			if (root == other && gap != 0)
				fail_open();
			parents[other] = root;
			above[other] = gap;
		}
	}
	for (uint32_t v = 0; v < count; v++)
		if (parents[v] == v)
			cut->windings[v] = winding_number(&cut->pair, v);
	for (uint32_t v = 0; v < count; v++)
	{
		uint32_t root = root_of(parents, above, v, &heights[0]);

		cut->windings[v] = cut->windings[root] + heights[0];
	}
	check_enclosure(cut, 0, cut->pair.first_points, cut->pair.first_points, count);
	check_enclosure(cut, cut->pair.first_points, count, 0, cut->pair.first_points);
}

/* How many times the result has a place on the vertex's surface. Below 0 it is turned over. */
static int
copies_at(const Cut *cut, uint32_t vertex, int winding)
{
	return (vertex < cut->pair.first_points) - winding;
}

static void
add_border(Cut *cut, uint32_t from, uint32_t to, int copies)
{
	for (int i = 0; i < abs(copies); i++)
	{
		cut->border =
			mem_grow(cut->border, &cut->border_capacity, cut->border_count + 1, sizeof(Edge));
		cut->border[cut->border_count++] = copies > 0 ? (Edge){from, to} : (Edge){to, from};
	}
}

/* The pieces into which crossings cut a triangle's edge. */
static void
add_edge_pieces(Cut *cut, uint32_t from, uint32_t to)
{
	uint32_t low = MIN(from, to), high = MAX(from, to), at = low;
	size_t count, first = edge_crossings(&cut->found, low, high, &count);
	int winding = cut->windings[low], direction = from < to ? 1 : -1;

	for (size_t i = first; i < first + count; i++)
	{
		uint32_t next = (uint32_t) (cut->pair.point_count + i);

		add_border(cut, at, next, direction * copies_at(cut, low, winding));
		winding += cut->found.crossings[i].inwards;
		at = next;
	}
	add_border(cut, at, high, direction * copies_at(cut, low, winding));
}

static int
by_start(const void *a, const void *b)
{
	uint32_t first = ((const Edge *) a)->from, second = ((const Edge *) b)->from;

	return (first > second) - (first < second);
}

/* Takes an edge of the sorted border that leaves the vertex, and returns its end. */
static uint32_t
take_edge(Cut *cut, uint32_t from)
{
	Edge *edge = bsearch(&(Edge){from}, cut->border, cut->border_count, sizeof(Edge), by_start);

	while (edge && edge > cut->border && edge[-1].from == from)
		edge--;
	for (; edge && edge < cut->border + cut->border_count && edge->from == from; edge++)
		if (edge->to != NONE)
		{
			uint32_t to = edge->to;

			edge->to = NONE;
			return to;
		}
	fail_open();
}

/* Links the border's edges into rings, and fills them. */
static void
fill_border(Cut *cut, Vec3 normal)
{
	ScratchMark mark = scratch_mark();
	uint32_t *vertices = scratch_alloc(cut->border_count, sizeof(uint32_t));
	Ring *rings = scratch_alloc(cut->border_count, sizeof(Ring));
	size_t ring_count = 0;

	qsort(cut->border, cut->border_count, sizeof(Edge), by_start);
	for (size_t i = 0; i < cut->border_count; i++)
		if (cut->border[i].to != NONE)
		{
			Ring ring = {vertices};
			uint32_t start = cut->border[i].from, at = start;

			do
			{
				at = take_edge(cut, at);
				vertices[ring.count++] = at;
			} while (at != start);
			vertices += ring.count;
			if (ring.count >= 3)
				rings[ring_count++] = ring;
		}
	builder_faces_within(&cut->result, rings, ring_count, (double[]){normal.x, normal.y, normal.z});
	scratch_release(mark);
}

static void
add_triangles(Cut *cut)
{
	const Segment *segment = cut->found.segments, *end = segment + cut->found.segment_count;
	uint32_t first_crossing = (uint32_t) cut->pair.point_count;

	for (size_t t = 0; t < cut->pair.triangle_count; t++)
	{
		const uint32_t *corners = cut->pair.triangles + 3 * t;
		int facing = t < cut->pair.first_triangles ? 1 : -1;

		if (segment == end || segment->triangle != t)
		{
			int copies = copies_at(cut, corners[0], cut->windings[corners[0]]), over = copies < 0;

			for (int i = 0; i < abs(copies); i++)
				builder_triangle(&cut->result, corners[0], corners[1 + over], corners[2 - over]);
			continue;
		}
		cut->border_count = 0;
		for (; segment < end && segment->triangle == t; segment++)
			add_border(cut, first_crossing + segment->from, first_crossing + segment->to, facing);
		for (int k = 0; k < 3; k++)
			add_edge_pieces(cut, corners[k], corners[(k + 1) % 3]);
		fill_border(cut, vec3_scale(normal_of(&cut->result, corners), facing));
	}
}

/* Puts the result's vertices in their true places. */
static void
leave_grid(Cut *cut, double reach)
{
	double farthest = MAX_RETURN * GROWTH * reach;

	memcpy(cut->result.vertices, cut->both.vertices, cut->both.vertex_count * sizeof(Vec3));
	for (size_t i = 0; i < cut->found.crossing_count; i++)
	{
		const Crossing *crossing = &cut->found.crossings[i];
		const uint32_t *corners = cut->both.triangles + 3 * (size_t) crossing->triangle;
		Vec3 normal = normal_of(&cut->both, corners), low = vertex_of(&cut->both, crossing->low);
		Vec3 edge = vec3_sub(vertex_of(&cut->both, crossing->high), low);
		double share = vec3_dot(normal, vec3_sub(vertex_of(&cut->both, corners[0]), low)) /
					   vec3_dot(normal, edge);
		bool is_near = fabs(share - crossing->share) * vec3_length(edge) <= farthest;

		set_vertex(
			cut->result.vertices + 3 * (cut->pair.point_count + i),
			point_along(&cut->both, crossing, is_near ? CLAMP(share, 0, 1) : crossing->share));
	}
}

/* Drops the vertices that no triangle uses: each would cost the next cut a count of windings. */
static void
drop_unused(Body *body)
{
	MeshBuilder *builder = &body->mesh;
	uint32_t *numbers = scratch_zero(builder->vertex_count, sizeof(uint32_t)), kept = 0;

	for (size_t i = 0; i < 3 * builder->triangle_count; i++)
		numbers[builder->triangles[i]] = 1;
	for (size_t v = 0; v < builder->vertex_count; v++)
		if (numbers[v])
		{
			set_vertex(builder->vertices + 3 * (size_t) kept, vertex_of(builder, v));
			body->points[kept] = body->points[v];
			numbers[v] = kept++;
		}
	for (size_t i = 0; i < 3 * builder->triangle_count; i++)
		builder->triangles[i] = numbers[builder->triangles[i]];
	builder->vertex_count = kept;
}

/* Gives the cut the two bodies, and its result their vertices on the grid. Uses scratch memory. */
static Cut
start_cut(const Body *body, const Body *cutter)
{
	size_t first = body->mesh.vertex_count, count = first + cutter->mesh.vertex_count;
	GridPoint *points = scratch_alloc(count, sizeof(GridPoint));
	Cut cut = {body->mesh};

	builder_place(&cut.both, &cutter->mesh, &IDENTITY_AFFINE);
	cut.pair = (SurfacePair){points, cut.both.triangles,       count, cut.both.triangle_count,
							 first,  body->mesh.triangle_count};
	for (size_t v = 0; v < count; v++)
	{
		double *vertex = builder_vertex(&cut.result);

		points[v] = v < first ? body->points[v] : cutter->points[v - first];
		for (int axis = 0; axis < 3; axis++)
			vertex[axis] = (double) points[v].at[axis];
	}
	return cut;
}

void
subtract_body(Body *body, const Body *cutter, double reach)
{
	ScratchMark mark = scratch_mark();
	Cut cut = start_cut(body, cutter);

	cut.found = intersect_surfaces(&cut.pair);
	for (size_t i = 0; i < cut.found.crossing_count; i++)
	{
		Vec3 point =
			point_along(&cut.result, &cut.found.crossings[i], cut.found.crossings[i].share);

		set_vertex(builder_vertex(&cut.result), point);
	}
	find_windings(&cut);
	add_triangles(&cut);
	mem_free(body->points);
	body->points = mem_alloc(cut.result.vertex_count, sizeof(GridPoint));
	for (size_t v = 0; v < cut.result.vertex_count; v++)
		body->points[v] = nearest_point(vertex_of(&cut.result, v));
	leave_grid(&cut, reach);
	body->mesh = cut.result;
	drop_unused(body);
	free_builder(&cut.both);
	mem_free(cut.found.crossings);
	mem_free(cut.found.segments);
	mem_free(cut.border);
	scratch_release(mark);
}
