#include "mesh/surface.h"

#include "geometry/box_tree.h"
#include "geometry/disjoint_sets.h"
#include "mesh/weld.h"

#include <float.h>

/* Of a number written with six or seven digits, as a share of the largest. */
#define TEXT_ROUNDING 2e-6

/* A mesh that is farther from zero than so many times its size cannot have come as such text. */
#define FARTHEST_TEXT 100

/* Writes a number for each of `count` points, the same for equal ones, and returns how many. */
static size_t
number_points(size_t count, void (*get)(const void *from, size_t i, double *point),
			  const void *from, uint32_t *numbers)
{
	ScratchMark mark = scratch_mark();
	MeshBuilder builder = builder_open(count, 0);
	Welder welder = welder_open(&builder);
	double points[3 * WELD_BATCH];

	for (size_t first = 0; first < count; first += WELD_BATCH)
	{
		size_t batch = MIN(count - first, WELD_BATCH);

		for (size_t i = 0; i < batch; i++)
			get(from, first + i, points + 3 * i);
		weld(&welder, points, batch, numbers + first);
	}
	scratch_release(mark);
	return builder.vertex_count;
}

typedef struct Grid
{
	const float *vertices;
	double cells_per_unit;
} Grid;

static void
get_cell(const void *from, size_t vertex, double *cell)
{
	const Grid *grid = from;

	for (int axis = 0; axis < 3; axis++)
		cell[axis] = rint(grid->vertices[3 * vertex + axis] * grid->cells_per_unit);
}

static Surface
without_triangles(Surface surface, size_t room)
{
	surface.triangle_count = 0;
	surface.corners = scratch_alloc(room, 3 * sizeof(uint32_t));
	surface.source = scratch_alloc(room, sizeof(uint32_t));
	return surface;
}

static void
add_triangle(Surface *surface, const uint32_t corners[3], uint32_t source)
{
	memcpy(surface->corners + 3 * surface->triangle_count, corners, 3 * sizeof(uint32_t));
	surface->source[surface->triangle_count++] = source;
}

static void
list_triangles(Surface *surface)
{
	const Mesh *mesh = surface->mesh;
	const uint32_t *place = surface->place;

	check_interrupts();
	surface->triangle_count = 0;
	for (uint32_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *vertex = mesh->triangles + 3 * (size_t) t;
		uint32_t corners[3] = {place[vertex[0]], place[vertex[1]], place[vertex[2]]};

		if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2])
			add_triangle(surface, corners, t);
	}
}

/*
 * The power of two above the largest coordinate. Those that are over 16 times as large as most are
 * ignored, so that a far speck does not blur the rest.
 */
static double
usual_reach(const Mesh *mesh)
{
	enum
	{
		BIAS = FLT_MAX_EXP - 1
	};
	uint32_t counts[2 * FLT_MAX_EXP] = {0}, below = 0;
	int median = 0;

	for (const float *v = mesh->vertices; v < mesh->vertices + 3 * (size_t) mesh->vertex_count;
		 v += 3)
	{
		float reach = MAX(MAX(fabsf(v[0]), fabsf(v[1])), fabsf(v[2]));
		uint32_t bits;

		memcpy(&bits, &reach, sizeof(bits));
		counts[bits >> (FLT_MANT_DIG - 1)]++;
	}
	while ((below += counts[median]) <= mesh->vertex_count / 2)
		median++;

	int exponent = median + 4;

	while (counts[exponent] == 0)
		exponent--;
	return ldexp(1, exponent - BIAS + 1);
}

/* The grid is as fine as floats are at the mesh's rim. It joins seams where sin(2 pi) meets 0. */
Surface
surface_of(const Mesh *mesh)
{
	double reach = usual_reach(mesh);
	double offset = fmax(fmax(fabs(mesh->origin[0]), fabs(mesh->origin[1])), fabs(mesh->origin[2]));
	Grid grid = {mesh->vertices, ldexp(1 / reach, FLT_MANT_DIG)};
	uint32_t *place = scratch_alloc(mesh->vertex_count, sizeof(uint32_t));
	Surface surface = {.mesh = mesh,
					   .place = place,
					   .place_count = number_points(mesh->vertex_count, get_cell, &grid, place),
					   .rounding = TEXT_ROUNDING * (reach + fmin(offset, FARTHEST_TEXT * reach))};

	surface = without_triangles(surface, mesh->triangle_count);
	list_triangles(&surface);
	return surface;
}

typedef struct Seam
{
	DisjointSets places;
	uint32_t from;
} Seam;

static bool
join_place(uint32_t place, void *arg)
{
	const Seam *seam = arg;

	(void) sets_join(&seam->places, seam->from, place, false);
	return false;
}

/* Writes a box around each marked place, and returns how many. */
static uint32_t
box_places(const Surface *surface, const bool *marked, Boxed *boxes)
{
	uint32_t count = 0, next = 0;

	/* Places are numbered in the order of their first vertices. */
	for (size_t v = 0; v < surface->mesh->vertex_count; v++)
		if (surface->place[v] == next && marked[next++])
		{
			Vec3 point = vec3_load(surface->mesh->vertices + 3 * v);

			boxes[count++] = (Boxed){bounds_around(&point, 1, surface->rounding), next - 1};
		}
	return count;
}

bool
surface_close_seams(Surface *surface, const bool *marked)
{
	ScratchMark mark = scratch_mark();
	size_t before = surface->place_count;
	Seam seam = {sets_create(before)};
	Boxed *boxes = scratch_alloc(before, sizeof(Boxed));
	uint32_t count = box_places(surface, marked, boxes);
	BoxTree *tree = box_tree_create(
		memcpy(scratch_alloc(count, sizeof(Boxed)), boxes, count * sizeof(Boxed)), count);

	for (uint32_t i = 0; i < count; i++)
	{
		seam.from = boxes[i].number;
		(void) box_tree_search(tree, &boxes[i].bounds, join_place, &seam);
	}
	surface->place_count = sets_number(&seam.places, before);
	if (surface->place_count < before)
	{
		for (size_t v = 0; v < surface->mesh->vertex_count; v++)
			surface->place[v] = seam.places.parent[surface->place[v]];
		list_triangles(surface);
	}
	scratch_release(mark);
	return surface->place_count < before;
}

static void
get_sorted_corners(const void *from, size_t triangle, double *sorted)
{
	const uint32_t *c = ((const Surface *) from)->corners + 3 * triangle;

	sorted[0] = MIN(MIN(c[0], c[1]), c[2]);
	sorted[2] = MAX(MAX(c[0], c[1]), c[2]);
	sorted[1] = (double) c[0] + c[1] + c[2] - sorted[0] - sorted[2];
}

Surface
surface_without_repeats(const Surface *surface, uint32_t **kept_as)
{
	Surface single = without_triangles(*surface, surface->triangle_count);
	uint32_t *number = scratch_alloc(surface->triangle_count, sizeof(uint32_t));

	(void) number_points(surface->triangle_count, get_sorted_corners, surface, number);
	for (size_t t = 0; t < surface->triangle_count; t++)
		if (number[t] == single.triangle_count)
			add_triangle(&single, surface->corners + 3 * t, surface->source[t]);
	*kept_as = number;
	return single;
}
