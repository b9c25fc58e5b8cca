#include "mesh/edges.h"

#include "base/sort_keys.h"
#include "mesh/weld.h"

#define PAUSE_EVERY 65536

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
empty_surface(size_t room, size_t place_count)
{
	return (Surface){0, scratch_alloc(room, 3 * sizeof(uint32_t)),
					 scratch_alloc(room, sizeof(uint32_t)), place_count};
}

static void
add_triangle(Surface *surface, const uint32_t corners[3], uint32_t source)
{
	memcpy(surface->corners + 3 * surface->triangle_count, corners, 3 * sizeof(uint32_t));
	surface->source[surface->triangle_count++] = source;
}

/* The grid is as fine as floats are at the mesh's rim. It joins seams where sin(2 pi) meets 0. */
Surface
surface_of(const Mesh *mesh)
{
	float reach = 0;
	int exponent;

	for (size_t i = 0; i < 3 * (size_t) mesh->vertex_count; i++)
		reach = MAX(reach, fabsf(mesh->vertices[i]));
	(void) frexpf(reach, &exponent);

	Grid grid = {mesh->vertices, ldexp(1, 24 - exponent)};
	uint32_t *place = scratch_alloc(mesh->vertex_count, sizeof(uint32_t));
	Surface surface = empty_surface(mesh->triangle_count,
									number_points(mesh->vertex_count, get_cell, &grid, place));

	for (uint32_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *vertex = mesh->triangles + 3 * (size_t) t;
		uint32_t corners[3] = {place[vertex[0]], place[vertex[1]], place[vertex[2]]};

		if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2])
			add_triangle(&surface, corners, t);
	}
	return surface;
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
surface_without_repeats(const Surface *surface)
{
	Surface single = empty_surface(surface->triangle_count, surface->place_count);
	uint32_t *number = scratch_alloc(surface->triangle_count, sizeof(uint32_t));

	(void) number_points(surface->triangle_count, get_sorted_corners, surface, number);
	for (size_t t = 0; t < surface->triangle_count; t++)
		if (number[t] == single.triangle_count)
			add_triangle(&single, surface->corners + 3 * t, surface->source[t]);
	return single;
}

/*
 * Lists every side of every triangle under its lower end, as its higher end << 32 | triangle << 1 |
 * whether it runs upwards. Those of place p end at ends[p].
 */
static void
list_sides(const Surface *surface, uint32_t *ends, uint64_t *sides)
{
	for (int filling = 0; filling < 2; filling++)
	{
		for (size_t t = 0; t < surface->triangle_count; t++)
		{
			if (t % PAUSE_EVERY == 0)
				check_interrupts();
			for (size_t k = 0; k < 3; k++)
			{
				uint32_t a = surface->corners[3 * t + k], b = surface->corners[3 * t + (k + 1) % 3];

				if (filling)
					sides[ends[MIN(a, b)]++] = (uint64_t) MAX(a, b) << 32 | t << 1 | (a < b);
				else
					ends[MIN(a, b) + 1]++;
			}
		}
		for (size_t p = 1; !filling && p < surface->place_count; p++)
			ends[p] += ends[p - 1];
	}
}

/* Union-find, where `patch` holds parents and `flipped` is relative to them. Halves the path. */
static uint32_t
find_root(Patches *patches, uint32_t t, bool *flipped)
{
	for (; patches->patch[t] != t; t = patches->patch[t])
	{
		uint32_t parent = patches->patch[t];

		patches->flipped[t] ^= patches->flipped[parent];
		patches->patch[t] = patches->patch[parent];
		*flipped ^= patches->flipped[t];
	}
	return t;
}

/* Two triangles are wound alike if they run along their edge in opposite directions. */
static void
join_sides(Patches *patches, uint64_t first, uint64_t second)
{
	bool against = ((first ^ second) & 1) == 0;
	uint32_t a = find_root(patches, (uint32_t) first >> 1, &against);
	uint32_t b = find_root(patches, (uint32_t) second >> 1, &against);

	if (a == b)
		patches->closed &= !against;
	else
	{
		patches->patch[MAX(a, b)] = MIN(a, b);
		patches->flipped[MAX(a, b)] = against;
	}
}

static void
join_edges(Patches *patches, uint64_t *sides, size_t count)
{
	sort_keys(sides, count);
	for (size_t first = 0, end = 0; first < count; first = end)
	{
		while (end < count && sides[end] >> 32 == sides[first] >> 32)
			end++;
		patches->closed &= (end - first) % 2 == 0;
		patches->crowded |= end - first > 2;
		if (end - first == 2)
			join_sides(patches, sides[first], sides[first + 1]);
		else
			for (size_t i = first; i < end; i++)
				patches->bordered[(uint32_t) sides[i] >> 1] = true;
	}
}

/* A parent comes before its children, so one pass turns parents into patch numbers. */
static void
number_patches(Patches *patches, size_t triangle_count)
{
	for (size_t t = 0; t < triangle_count; t++)
	{
		uint32_t parent = patches->patch[t];
		bool bordered = patches->bordered[t];

		patches->bordered[t] = false;
		patches->patch[t] = parent == t ? patches->count++ : patches->patch[parent];
		patches->flipped[t] ^= parent != t && patches->flipped[parent];
		patches->bordered[patches->patch[t]] |= bordered;
	}
}

Patches
find_patches(const Surface *surface)
{
	size_t count = surface->triangle_count;
	Patches patches = {.closed = count > 0,
					   .patch = scratch_alloc(count, sizeof(uint32_t)),
					   .flipped = scratch_zero(count, sizeof(bool)),
					   .bordered = scratch_zero(count, sizeof(bool))};
	ScratchMark mark = scratch_mark();
	uint32_t *ends = scratch_zero(surface->place_count + 1, sizeof(uint32_t));
	uint64_t *sides = scratch_alloc(count, 3 * sizeof(uint64_t));

	for (size_t t = 0; t < count; t++)
		patches.patch[t] = (uint32_t) t;
	list_sides(surface, ends, sides);
	for (size_t p = 0, start = 0; p < surface->place_count; start = ends[p++])
	{
		if (p % PAUSE_EVERY == 0)
			check_interrupts();
		join_edges(&patches, sides + start, ends[p] - start);
	}
	number_patches(&patches, count);
	scratch_release(mark);
	return patches;
}
