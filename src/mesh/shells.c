#include "mesh/shells.h"

#include "base/sort_keys.h"
#include "mesh/junctions.h"

/* What the edges showed, beyond the shells. */
typedef struct Faults
{
	bool forks;   /* some edge has more than two triangles */
	bool *on_rim; /* of each place: it ends an edge with an odd number of them */
} Faults;

/* Lists every side of every triangle under its lower end. Those of place p end at ends[p]. */
static void
list_sides(const Surface *surface, uint32_t *ends, Side *sides)
{
	for (int filling = 0; filling < 2; filling++)
	{
		for (size_t t = 0; t < surface->triangle_count; t++)
		{
			allow_cancel(t);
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

/*
 * Programs write one solid after another. So a run of triangles that closes, is wound one way and
 * encloses something is a solid, however it meets the others. It has closed when each edge was
 * passed in both directions, so that their hashes cancel. Returns the number of each triangle's
 * run, in scratch memory.
 */
static const uint32_t *
find_runs(const Surface *surface)
{
	uint32_t *runs = scratch_alloc(surface->triangle_count, sizeof(uint32_t)), run = 0;
	uint64_t rim = 0;
	double volume = 0, area = 0;

	for (size_t t = 0, first = 0; t < surface->triangle_count; t++)
	{
		Mat3 corners = surface_corners(surface, t);
		Vec3 normal = triangle_normal(&corners), apex = surface_corners(surface, first).row[0];

		allow_cancel(t);
		runs[t] = run;
		volume += vec3_dot(vec3_sub(corners.row[0], apex), normal) / 6;
		area += vec3_length(normal) / 2;
		for (size_t k = 0; k < 3; k++)
		{
			uint64_t a = surface->corners[3 * t + k], b = surface->corners[3 * t + (k + 1) % 3];

			rim += rng_next(&(Rng){a << 32 | b}) - rng_next(&(Rng){b << 32 | a});
		}
		if (rim == 0 && fabs(volume) > surface->rounding * area)
		{
			run++;
			first = t + 1;
			volume = area = 0;
		}
	}
	return runs;
}

/* Where the sides from `first` on leave its run. Those of an edge are in the triangles' order. */
static uint32_t
end_of_run(const Side *sides, uint32_t first, uint32_t end, const uint32_t *runs)
{
	uint32_t at = first + 1;

	while (at < end && runs[side_triangle(sides[at])] == runs[side_triangle(sides[first])])
		at++;
	return at;
}

/* Pairing the sides of junctions is slow, and in vain if the file has every triangle twice. */
typedef enum Joining
{
	PLAIN_EDGES,
	ALL_EDGES,
} Joining;

/* Joins triangles across edges, and marks some of each open set. */
static void
join_edges(const Surface *surface, Joining joining, const DisjointSets *sets, bool *open,
		   Faults *faults)
{
	ScratchMark mark = scratch_mark();
	uint32_t *ends = scratch_zero(surface->place_count + 1, sizeof(uint32_t));
	Side *sides = scratch_alloc(surface->triangle_count, 3 * sizeof(Side));
	uint32_t *starts = scratch_alloc(surface->triangle_count + 1, sizeof(uint32_t)), junctions = 0;
	const uint32_t *runs = joining == ALL_EDGES ? find_runs(surface) : NULL;

	starts[0] = 0;
	list_sides(surface, ends, sides);
	for (uint32_t p = 0, first = 0; p < surface->place_count; p++)
	{
		allow_cancel(p);
		sort_keys(sides + first, ends[p] - first);
		for (uint32_t end, edge_end = first; first < ends[p]; first = end)
		{
			while (edge_end < ends[p] && sides[edge_end] >> 32 == sides[first] >> 32)
				edge_end++;
			end = edge_end;
			faults->forks |= end - first > 2;
			if (runs && (end - first) % 2 == 0)
				end = end_of_run(sides, first, end, runs);
			if ((end - first) % 2 == 1)
			{
				faults->on_rim[p] = faults->on_rim[sides[first] >> 32] = true;
				for (uint32_t i = first; i < end; i++)
					open[side_triangle(sides[i])] = true;
			}
			else if (end - first > 2)
			{
				/* The sides of junctions gather at the front, over those that are done with. */
				memmove(sides + starts[junctions], sides + first, (end - first) * sizeof(Side));
				starts[junctions + 1] = starts[junctions] + end - first;
				junctions++;
			}
			else if (!join_sides(sets, sides[first], sides[first + 1]))
				open[side_triangle(sides[first])] = true;
		}
	}
	if (junctions > 0 && joining == ALL_EDGES)
		join_junctions(surface, sides, starts, junctions, sets, open);
	scratch_release(mark);
}

/* Turns flags of members into flags of their sets, whose numbers are never higher. */
static void
gather_flags(bool *flags, const uint32_t *set, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (flags[i])
		{
			flags[i] = false;
			flags[set[i]] = true;
		}
}

static Shells
shells_of(const Surface *surface, Joining joining, Faults *faults)
{
	size_t count = surface->triangle_count;
	DisjointSets sets = sets_create(count);
	Shells shells = {*surface, 0, sets.parent, sets.flipped, scratch_zero(count, sizeof(bool))};

	*faults = (Faults){false, scratch_zero(surface->place_count, sizeof(bool))};
	join_edges(surface, joining, &sets, shells.open, faults);
	shells.count = sets_number(&sets, count);
	shells.closed = count > 0 && !memchr(shells.open, true, count);
	gather_flags(shells.open, shells.shell, count);
	return shells;
}

/*
 * Repeated triangles are left out if that closes the mesh, or if the file has both sides of each.
 * Otherwise they may be walls between solids.
 */
Shells
find_shells(const Mesh *mesh)
{
	Faults faults;
	Surface whole = surface_of(mesh);
	Shells shells = shells_of(&whole, PLAIN_EDGES, &faults);

	if (!shells.closed && surface_close_seams(&whole, faults.on_rim))
		shells = shells_of(&whole, PLAIN_EDGES, &faults);
	if (faults.forks || whole.triangle_count == 2)
	{
		uint32_t *kept_as;
		Surface single = surface_without_repeats(&whole, &kept_as);
		bool two_sided = 2 * single.triangle_count <= whole.triangle_count;

		if (!two_sided)
			shells = shells_of(&whole, ALL_EDGES, &faults);
		if (two_sided || (!shells.closed && single.triangle_count < whole.triangle_count))
		{
			Shells fewer = shells_of(&single, ALL_EDGES, &faults);

			fewer.kept_as = kept_as;
			if (two_sided || fewer.closed)
				shells = fewer;
		}
	}
	shells.whole = whole;
	return shells;
}

void
join_open_shells(Shells *shells)
{
	ScratchMark mark = scratch_mark();
	const Surface *surface = &shells->surface;
	uint32_t before = shells->count;
	DisjointSets sets = sets_create(before);
	uint32_t *seen = scratch_zero(surface->place_count, sizeof(uint32_t)); /* a shell, plus one */

	for (size_t i = 0; i < 3 * surface->triangle_count && !shells->closed; i++)
	{
		uint32_t shell = shells->shell[i / 3], *other = &seen[surface->corners[i]];

		allow_cancel(i);
		if (!shells->open[shell])
			continue;
		if (*other > 0)
			(void) sets_join(&sets, shell, *other - 1, false);
		*other = shell + 1;
	}
	shells->count = sets_number(&sets, before);
	gather_flags(shells->open, sets.parent, before);
	for (size_t t = 0; t < surface->triangle_count; t++)
		shells->shell[t] = sets.parent[shells->shell[t]];
	scratch_release(mark);
}
