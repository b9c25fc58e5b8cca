#include "match/faceting.h"

#include <float.h>

#include "geometry/disjoint_sets.h"
#include "geometry/quantile.h"
#include "mesh/surface.h"

/* In radians. Meshers bend by up to 30 degrees on their coarse settings, and a chamfer by 45. */
#define CREASE 0.7
#define COPLANAR 0.002

/* A facet that is more than this many times as wide as its neighbour is no part of its curve. */
#define UNEVEN 3

/* Facets are seldom as regular as the formula has them. */
#define SAFETY 2

#define USUAL 0.9

#define NO_SIDE UINT32_MAX
#define DECIMAL_SAMPLES 300

/* Side k of triangle t, from its corner k to the next, has the number 3 t + k. */
typedef struct Bends
{
	const Surface *surface;
	uint32_t *mates; /* the neighbour's side along the same edge, or NO_SIDE */
	float *angles;   /* between the two triangles; 0 is flat */
	float *heights;  /* of the triangle above the side */
} Bends;

static size_t
next_side(size_t side)
{
	return side % 3 == 2 ? side - 2 : side + 1;
}

static uint64_t
edge_key(const Surface *surface, size_t side)
{
	uint32_t a = surface->corners[side], b = surface->corners[next_side(side)];

	return (uint64_t) MIN(a, b) << 32 | MAX(a, b);
}

static void
find_mates(const Surface *surface, uint32_t *mates)
{
	ScratchMark mark = scratch_mark();
	size_t sides = 3 * surface->triangle_count;
	int bits = 64 - __builtin_clzll(sides + sides / 4 + 1);
	size_t mask = ((size_t) 1 << bits) - 1;
	uint32_t *slots = scratch_zero(mask + 1, sizeof(uint32_t)); /* sides, each plus one */

	memset(mates, 0xff, sides * sizeof(uint32_t));
	for (uint32_t side = 0; side < sides; side++)
	{
		uint64_t key = edge_key(surface, side);
		size_t slot = rng_next(&(Rng){key}) & mask;

		allow_cancel(side);
		while (slots[slot] && edge_key(surface, slots[slot] - 1) != key)
			slot = (slot + 1) & mask;
		if (slots[slot] && mates[slots[slot] - 1] == NO_SIDE)
		{
			mates[side] = slots[slot] - 1;
			mates[slots[slot] - 1] = side;
		}
		else
			slots[slot] = side + 1;
	}
	scratch_release(mark);
}

static Vec3
corner_of(const Surface *surface, size_t side)
{
	const Mesh *mesh = surface->mesh;

	return vec3_load(
		mesh->vertices +
		3 * (size_t) mesh->triangles[3 * (size_t) surface->source[side / 3] + side % 3]);
}

static Vec3
side_vector(const Surface *surface, size_t side)
{
	return vec3_sub(corner_of(surface, next_side(side)), corner_of(surface, side));
}

/* Of unit vectors, from the series for the arc over a chord: to 1% up to a right angle. */
static float
angle_between(Vec3 a, Vec3 b)
{
	double dot = vec3_dot(a, b), chord = sqrt(fmax(2 - 2 * dot, 0));

	return (float) (chord * (1 + chord * chord / 24));
}

/* Returns scratch memory. */
static Bends
find_bends(const Surface *surface, double *areas)
{
	size_t sides = 3 * surface->triangle_count;
	Bends bends = {surface, scratch_alloc(sides, sizeof(uint32_t)),
				   scratch_alloc(sides, sizeof(float)), scratch_alloc(sides, sizeof(float))};
	ScratchMark mark = scratch_mark();
	Vec3 *normals = scratch_alloc(surface->triangle_count, sizeof(Vec3));

	find_mates(surface, bends.mates);
	for (size_t t = 0; t < surface->triangle_count; t++)
	{
		Mat3 corners = surface_corners(surface, t);
		Vec3 normal = triangle_normal(&corners);

		allow_cancel(t);
		areas[t] = vec3_length(normal) / 2;
		normals[t] = vec3_unit(normal);
		for (size_t k = 0; k < 3; k++)
			bends.heights[3 * t + k] =
				(float) (2 * areas[t] /
						 vec3_length(vec3_sub(corners.row[(k + 1) % 3], corners.row[k])));
	}
	for (size_t side = 0; side < sides; side++)
	{
		size_t mate = bends.mates[side];

		allow_cancel(side);
		if (mate == NO_SIDE)
			bends.angles[side] = INFINITY;
		else if (mate < side)
			bends.angles[side] = bends.angles[mate];
		else
			bends.angles[side] = angle_between(
				normals[side / 3],
				vec3_scale(normals[mate / 3],
						   surface->corners[side] == surface->corners[mate] ? -1 : 1));
	}
	scratch_release(mark);
	return bends;
}

static bool
is_gentle(float angle)
{
	return angle >= COPLANAR && angle < CREASE;
}

/* A facet is a set of coplanar triangles. */
typedef struct Facet
{
	double area;
	double rim; /* the length of its gentle edges */
	float slack;
} Facet;

/* How wide the facet is across a side, at least. */
static double
facet_width(const Bends *bends, const Facet *facet, size_t side)
{
	double mean = facet->area / facet->rim;

	return MAX(mean, bends->heights[side]);
}

/*
 * The slack of the first of two chords of a circle, which meet at the angle. One that is much wider
 * than the next is taken for a flat face, unless its slack would be no more than `plausible`.
 */
static double
chord_slack(double width, double next_width, double angle, double plausible)
{
	double slack = width > 0 ? SAFETY * angle * width * width / (4 * (width + next_width)) : 0;

	return width <= UNEVEN * next_width || slack <= plausible ? slack : 0;
}

/* The rim of an open surface is a curve too. */
static void
add_rim_slack(const Bends *bends, float *slack)
{
	const Surface *surface = bends->surface;
	uint32_t *seen = scratch_zero(surface->place_count, sizeof(uint32_t)); /* a side, plus one */

	for (uint32_t side = 0; side < 3 * surface->triangle_count; side++)
		for (int end = 0; end < 2 && bends->mates[side] == NO_SIDE; end++)
		{
			uint32_t place = surface->corners[end ? next_side(side) : side],
					 other = seen[place] - 1;

			allow_cancel(side);
			seen[place] = side + 1;
			if (other == NO_SIDE)
				continue;

			Vec3 edges[2] = {side_vector(surface, side), side_vector(surface, other)};
			double onwards = (surface->corners[other] == place) == (end == 1) ? 1 : -1;
			float angle =
				angle_between(vec3_unit(edges[0]), vec3_scale(vec3_unit(edges[1]), onwards));

			for (int i = 0; i < 2 && is_gentle(angle); i++)
			{
				float *own = &slack[surface->source[(i ? other : side) / 3]];

				*own = fmaxf(*own, (float) chord_slack(vec3_length(edges[i]),
													   vec3_length(edges[!i]), angle, 0));
			}
		}
}

/*
 * Returns the usual slack. On a doubly curved surface the sags across a triangle's three sides add
 * up.
 */
static float
set_slack(const Bends *bends, const uint32_t *numbers, Facet *facets, double plausible)
{
	ScratchMark mark = scratch_mark();
	float *sums = scratch_zero(bends->surface->triangle_count + 1, sizeof(float));
	size_t curved = 0;

	for (size_t t = 0; t < bends->surface->triangle_count; t++)
	{
		Facet *facet = &facets[numbers[t]];
		double sum = 0;

		allow_cancel(t);
		for (size_t side = 3 * t; side < 3 * t + 3; side++)
		{
			size_t mate = bends->mates[side];

			if (is_gentle(bends->angles[side]))
				sum += chord_slack(facet_width(bends, facet, side),
								   facet_width(bends, &facets[numbers[mate / 3]], mate),
								   bends->angles[side], plausible);
		}
		facet->slack = MAX(facet->slack, (float) sum);
		if (sum > 0)
			sums[curved++] = (float) sum;
	}

	float usual = quantile(sums, MAX(curved, 1), USUAL);

	scratch_release(mark);
	return usual;
}

/* For a surface whose only curve is its rim. */
static float
usual_rim_slack(const float *slack, size_t count)
{
	float *some = scratch_zero(count, sizeof(float));
	size_t curved = 0;

	for (size_t t = 0; t < count; t++)
		if (slack[t] > 0)
			some[curved++] = slack[t];
	return quantile(some, MAX(curved, 1), USUAL);
}

/* Returns the usual slack. */
static float
find_slack(const Surface *surface, float *slack)
{
	size_t count = surface->triangle_count;
	double *areas = scratch_alloc(count, sizeof(double));
	Bends bends = find_bends(surface, areas);
	DisjointSets sets = sets_create(count);

	for (uint32_t side = 0; side < 3 * count; side++)
		if (bends.mates[side] < side && bends.angles[side] < COPLANAR)
			(void) sets_join(&sets, side / 3, bends.mates[side] / 3, false);

	Facet *facets = scratch_zero(sets_number(&sets, count), sizeof(Facet));

	for (size_t side = 0; side < 3 * count; side++)
	{
		Facet *facet = &facets[sets.parent[side / 3]];

		allow_cancel(side);
		facet->area += areas[side / 3] / 3;
		if (is_gentle(bends.angles[side]) && bends.heights[side] > 0)
			facet->rim += 2 * areas[side / 3] / bends.heights[side];
	}

	/* The even facets show how much slack the mesher left. */
	float usual = set_slack(&bends, sets.parent, facets, 0);

	(void) set_slack(&bends, sets.parent, facets, usual);
	for (size_t t = 0; t < count; t++)
		slack[surface->source[t]] = facets[sets.parent[t]].slack;
	add_rim_slack(&bends, slack);
	return usual > 0 ? usual : usual_rim_slack(slack, surface->mesh->triangle_count);
}

/*
 * The last place of a file with a fixed number of decimals, or 0. It takes four or more, all in
 * use, since a designer's own numbers are round too.
 */
static double
last_decimal(const Mesh *mesh)
{
	size_t count = MIN(mesh->vertex_count, DECIMAL_SAMPLES);
	size_t round_before = 0;

	for (int decimals = 3; decimals <= 8; decimals++)
	{
		double unit = pow(10, -decimals);
		size_t round_now = 0;

		for (size_t i = 0; i < 3 * count; i++)
		{
			double value = mesh_coordinate(mesh, i / 3 * mesh->vertex_count / count, (int) (i % 3));

			round_now += fabs(value / unit - rint(value / unit)) < 0.05;
		}
		if (round_now == 3 * count)
			return decimals > 3 && round_before < 2 * count ? unit : 0;
		round_before = round_now;
	}
	return 0;
}

/* How far a vertex moves as a float, if the mesh is far from zero and was stored in floats. */
static double
float_rounding(const Mesh *mesh)
{
	for (size_t i = 0; i < 3 * (size_t) MIN(mesh->vertex_count, DECIMAL_SAMPLES); i++)
	{
		double value = mesh_coordinate(mesh, i / 3, (int) (i % 3));

		if ((float) value != value)
			return 0;
	}
	return FLT_EPSILON * vec3_length(mesh_origin(mesh));
}

Faceting
mesh_faceting(const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	Surface surface = surface_of(mesh);
	Faceting faceting = {
		mem_zero(mesh->triangle_count, sizeof(float)),
		.rounding = fmax(surface.rounding, fmax(last_decimal(mesh), float_rounding(mesh)))};

	faceting.usual = find_slack(&surface, faceting.slack);
	scratch_release(mark);
	return faceting;
}
