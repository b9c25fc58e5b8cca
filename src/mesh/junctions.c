/*
 * Most pairs are forced: two sides that are already in one set belong together, and so do the last
 * two at an edge. Where nothing is forced, the sides are sorted around their edge, and neighbours
 * are paired. Each such choice is followed through before the next, and the surest come first.
 */
#include "mesh/junctions.h"

#include "base/sort_keys.h"

/* Patches whose areas differ by less than this share are taken for two copies of one wall. */
#define SAME_AREA 1e-4

/* A side, with the patch that plain edges had made its triangle a part of. */
typedef struct Fin
{
	Side side;
	uint32_t patch;
	bool upwards; /* as its patch is wound */
	double angle, slack;
	uint32_t bundle; /* the same for fins that coincide */
} Fin;

typedef struct Junction
{
	Fin *fins;
	uint32_t count; /* of those not paired yet, which come first */
	bool queued;
} Junction;

/* The junctions of a set form a ring of links, so that two sets' rings join in one step. */
typedef struct Link
{
	uint32_t junction, next;
} Link;

typedef struct Ring
{
	uint32_t link, length;
} Ring;

typedef struct Pairing
{
	const Surface *surface;
	const DisjointSets *sets;
	bool *open;
	Junction *junctions;
	Link *links;
	Ring *rings;   /* by the root of the set */
	double *areas; /* by patch */
	uint32_t *queue, queued;
	uint64_t *keys; /* these two have room for any one junction */
	Fin *spare;
} Pairing;

/* How sure it is that neighbours around an edge belong together. */
typedef enum Certainty
{
	ONE_WALL,   /* four sides, of which two are the wall between touching solids */
	ONLY_WALLS, /* more sides, and those that coincide are all such walls */
	GUESS,      /* no wall, or faces that coincide only in part */
} Certainty;

static void
enqueue(Pairing *pairing, uint32_t number)
{
	Junction *junction = &pairing->junctions[number];

	if (junction->count > 0 && !junction->queued)
	{
		junction->queued = true;
		pairing->queue[pairing->queued++] = number;
	}
}

static uint32_t
root_of(const Pairing *pairing, Side side, bool *upwards)
{
	*upwards = side & 1;
	return sets_root(pairing->sets, side_triangle(side), upwards);
}

static Ring
merge_rings(Link *links, Ring a, Ring b)
{
	uint32_t next = links[a.link].next;

	if (a.length > 0)
	{
		links[a.link].next = links[b.link].next;
		links[b.link].next = next;
	}
	return (Ring){b.link, a.length + b.length};
}

/* More can be forced only where both sets meet, so it is enough to revisit the smaller's edges. */
static void
pair(Pairing *pairing, const Fin *first, const Fin *second)
{
	bool upwards;
	uint32_t a = root_of(pairing, first->side, &upwards);
	uint32_t b = root_of(pairing, second->side, &upwards);

	if (!join_sides(pairing->sets, first->side, second->side))
		pairing->open[a] = true;
	if (a == b)
		return;

	Ring *rings = pairing->rings, smaller = rings[rings[a].length < rings[b].length ? a : b];

	for (; smaller.length > 0; smaller.length--, smaller.link = pairing->links[smaller.link].next)
		enqueue(pairing, pairing->links[smaller.link].junction);
	rings[MIN(a, b)] = merge_rings(pairing->links, rings[a], rings[b]);
}

/* By pairing->keys, whose low halves are the fins' numbers. */
static void
sort_fins(const Pairing *pairing, Fin *fins, uint32_t count)
{
	sort_keys(pairing->keys, count);
	memcpy(pairing->spare, fins, count * sizeof(Fin));
	for (uint32_t i = 0; i < count; i++)
		fins[i] = pairing->spare[(uint32_t) pairing->keys[i]];
}

static void
pair_forced(Pairing *pairing, Junction *junction)
{
	const uint64_t *keys = pairing->keys;
	Fin *fins = junction->fins;
	uint32_t left = 0;

	for (uint32_t i = 0; i < junction->count; i++)
	{
		bool upwards;
		uint64_t root = root_of(pairing, fins[i].side, &upwards);

		pairing->keys[i] = (root << 1 | upwards) << 32 | i;
	}
	sort_fins(pairing, fins, junction->count);

	/* Sides of one set that run in opposite directions cancel. */
	for (uint32_t i = 0; i < junction->count; i++)
		if (left > 0 && (keys[left - 1] ^ keys[i]) >> 32 == 1)
			left--;
		else
		{
			pairing->keys[left] = keys[i];
			fins[left++] = fins[i];
		}
	junction->count = left == 2 ? 0 : left;
	if (left == 2)
		pair(pairing, &fins[0], &fins[1]);
}

static void
follow_through(Pairing *pairing)
{
	while (pairing->queued > 0)
	{
		Junction *junction = &pairing->junctions[pairing->queue[--pairing->queued]];

		check_interrupts();
		junction->queued = false;
		pair_forced(pairing, junction);
	}
}

/* The edge's lower end, its higher end, and the triangle's third corner. */
static Mat3
side_corners(const Surface *surface, Side side)
{
	const uint32_t *places = surface->corners + 3 * (size_t) side_triangle(side);
	Mat3 corners = surface_corners(surface, side_triangle(side));
	int high = places[0] == side >> 32 ? 0 : places[1] == side >> 32 ? 1 : 2;
	int low = (high + (side & 1 ? 2 : 1)) % 3;

	return (Mat3){{corners.row[low], corners.row[high], corners.row[3 - low - high]}};
}

/* The angle from one fin on to another, less what rounding explains. */
static double
wedge(const Fin *from, const Fin *to)
{
	return to->angle - from->angle + (to->angle < from->angle ? 2 * M_PI : 0) - from->slack -
		   to->slack;
}

/* Into the order of their angles, starting after the widest gap. */
static void
sort_around_edge(const Pairing *pairing, Fin *fins, uint32_t count)
{
	Mat3 edge = side_corners(pairing->surface, fins[0].side);
	Vec3 axis = vec3_unit(vec3_sub(edge.row[1], edge.row[0]));
	Vec3 east = vec3_perpendicular(axis), north = vec3_cross(axis, east);
	uint32_t start = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		Vec3 third = vec3_sub(side_corners(pairing->surface, fins[i].side).row[2], edge.row[0]);
		double x = vec3_dot(third, east), y = vec3_dot(third, north);

		fins[i].angle = (float) atan2(y, x);
		fins[i].slack = fmin(pairing->surface->rounding / hypot(x, y), 0.01);
		pairing->keys[i] = falling_key((float) -fins[i].angle) << 32 | i;
	}
	sort_fins(pairing, fins, count);
	for (uint32_t i = 1; i < count; i++)
		if (wedge(&fins[i - 1], &fins[i]) > wedge(&fins[(start + count - 1) % count], &fins[start]))
			start = i;
	for (uint32_t i = 0; i < count; i++)
		pairing->keys[i] = (uint64_t) ((i + count - start) % count) << 32 | i;
	sort_fins(pairing, fins, count);
}

/*
 * Fins that coincide are ordered as if each patch lay a little in front of the one with the lowest
 * number. All the edges of a wall then agree on which copy belongs to which side.
 */
static void
order_coincident(const Pairing *pairing, Fin *fins, uint32_t count)
{
	const Fin *lowest = fins;

	for (uint32_t i = 1; i < count; i++)
		lowest = fins[i].patch < lowest->patch ? &fins[i] : lowest;
	for (uint32_t i = 0; i < count; i++)
		pairing->keys[i] = (uint64_t) (lowest->upwards ? fins[i].patch : ~fins[i].patch) << 32 | i;
	sort_fins(pairing, fins, count);
}

/* From fin `start` on. One that coincides with the fin before it waits for a later one. */
static void
pair_like_brackets(Pairing *pairing, const Fin *fins, uint32_t count, uint32_t start)
{
	Fin *waiting = pairing->spare;
	uint32_t depth = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		const Fin *fin = &fins[(start + i) % count];

		if (depth > 0 && waiting[depth - 1].bundle != fin->bundle)
			pair(pairing, &waiting[--depth], fin);
		else
			waiting[depth++] = *fin;
	}
	for (; depth > 0; depth -= 2)
		pair(pairing, &waiting[depth - 1], &waiting[depth - 2]);
}

/* Pairs all the fins, unless that is less sure than `wanted`. */
static void
pair_neighbours(Pairing *pairing, Junction *junction, Certainty wanted)
{
	Fin *fins = junction->fins;
	uint32_t count = junction->count, first = 0;
	double narrowest[2] = {INFINITY, INFINITY}; /* of the wedges after even and after odd fins */
	bool walls = false, others = false;

	sort_around_edge(pairing, fins, count);
	for (uint32_t i = 0; i < count; i++)
	{
		const Fin *next = &fins[(i + 1) % count];
		double angle = wedge(&fins[i], next);

		fins[i].bundle = first;
		narrowest[i % 2] = fmin(narrowest[i % 2], angle);
		if (angle > 0)
		{
			order_coincident(pairing, fins + first, i + 1 - first);
			first = i + 1;
		}
		else if (fabs(pairing->areas[fins[i].patch] / pairing->areas[next->patch] - 1) < SAME_AREA)
			walls = true;
		else
			others = true;
	}
	if ((!walls || others ? GUESS : count > 4 ? ONLY_WALLS : ONE_WALL) > wanted)
		return;

	/* Every other wedge is solid, and the narrowest is taken for a gap. */
	junction->count = 0;
	pair_like_brackets(pairing, fins, count, narrowest[0] < narrowest[1]);
}

static void
add_junction(Pairing *pairing, uint32_t number, const Side *sides, Fin *fins,
			 const uint32_t *starts)
{
	for (uint32_t i = starts[number]; i < starts[number + 1]; i++)
	{
		fins[i].side = sides[i];
		fins[i].patch = root_of(pairing, sides[i], &fins[i].upwards);
		pairing->links[i] = (Link){number, i};
		pairing->rings[fins[i].patch] =
			merge_rings(pairing->links, pairing->rings[fins[i].patch], (Ring){i, 1});
	}
	pairing->junctions[number] =
		(Junction){fins + starts[number], starts[number + 1] - starts[number]};
	enqueue(pairing, number);
}

void
join_junctions(const Surface *surface, const Side *sides, const uint32_t *starts, uint32_t count,
			   const DisjointSets *sets, bool *open)
{
	ScratchMark mark = scratch_mark();
	uint32_t most = 0;

	for (uint32_t j = 0; j < count; j++)
		most = MAX(most, starts[j + 1] - starts[j]);

	Fin *fins = scratch_alloc(starts[count], sizeof(Fin));
	Pairing pairing = {.surface = surface,
					   .sets = sets,
					   .open = open,
					   .junctions = scratch_alloc(count, sizeof(Junction)),
					   .links = scratch_alloc(starts[count], sizeof(Link)),
					   .rings = scratch_zero(surface->triangle_count, sizeof(Ring)),
					   .areas = scratch_zero(surface->triangle_count, sizeof(double)),
					   .queue = scratch_alloc(count, sizeof(uint32_t)),
					   .keys = scratch_alloc(most, sizeof(uint64_t)),
					   .spare = scratch_alloc(most, sizeof(Fin))};

	for (uint32_t t = 0; t < surface->triangle_count; t++)
	{
		Mat3 corners = surface_corners(surface, t);

		allow_cancel(t);
		pairing.areas[sets_root(sets, t, &(bool){0})] += vec3_length(triangle_normal(&corners));
	}
	for (uint32_t j = 0; j < count; j++)
	{
		allow_cancel(j);
		add_junction(&pairing, j, sides, fins, starts);
	}
	follow_through(&pairing);
	for (Certainty wanted = ONE_WALL; wanted <= GUESS; wanted++)
		for (uint32_t j = 0; j < count; j++)
			if (pairing.junctions[j].count > 0)
			{
				check_interrupts();
				pair_neighbours(&pairing, &pairing.junctions[j], wanted);
				follow_through(&pairing);
			}
	scratch_release(mark);
}
