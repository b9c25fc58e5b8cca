#include "mesh/bodies.h"

#include "geometry/disjoint_sets.h"
#include "mesh/nesting.h"

#define NONE UINT32_MAX

/* In scratch memory. */
static uint32_t *
no_numbers(size_t count)
{
	return memset(scratch_alloc(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

/* A film is no solid, so it goes with one that it touches, if need be by way of other films. */
static void
attach_films(const Shells *shells, Role *roles)
{
	ScratchMark mark = scratch_mark();
	const Surface *surface = &shells->surface;
	DisjointSets films = sets_create(shells->count);
	uint32_t *film_at = no_numbers(surface->place_count), *host = no_numbers(shells->count);

	for (size_t i = 0; i < 3 * surface->triangle_count; i++)
	{
		uint32_t shell = shells->shell[i / 3], *film = &film_at[surface->corners[i]];

		allow_cancel(i);
		if (roles[shell].film && *film == NONE)
			*film = shell;
		else if (roles[shell].film)
			(void) sets_join(&films, shell, *film, false);
	}
	(void) sets_number(&films, shells->count);
	for (size_t i = 0; i < 3 * surface->triangle_count; i++)
	{
		uint32_t shell = shells->shell[i / 3], film = film_at[surface->corners[i]];

		if (film != NONE && !roles[shell].film)
			host[films.parent[film]] = roles[shell].solid;
	}
	for (uint32_t s = 0; s < shells->count; s++)
		if (roles[s].film)
		{
			if (host[films.parent[s]] == NONE)
				host[films.parent[s]] = roles[s].solid;
			roles[s].solid = host[films.parent[s]];
		}
	scratch_release(mark);
}

/* Writes each triangle's solid, which is a shell's number, and returns the number of shells. */
static uint32_t
find_solids(const Mesh *mesh, uint32_t *solid)
{
	ScratchMark mark = scratch_mark();
	Shells shells = find_shells(mesh);
	const Surface *whole = &shells.whole;

	join_open_shells(&shells);

	Role *roles = nest_shells(&shells);
	uint32_t *at_place = no_numbers(whole->place_count);

	if (shells.count > 1)
		attach_films(&shells, roles);
	for (size_t t = 0; t < whole->triangle_count; t++)
	{
		uint32_t number = roles[shells.shell[shells.kept_as ? shells.kept_as[t] : t]].solid;

		allow_cancel(t);
		solid[whole->source[t]] = number;
		for (int k = 0; k < 3; k++)
			at_place[whole->corners[3 * t + k]] = number;
	}

	/* A triangle that has shrunk to an edge or a point goes with the solid that it lies on. */
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *corner = mesh->triangles + 3 * t, *place = whole->place;

		if (solid[t] == NONE && at_place[place[corner[0]]] == at_place[place[corner[1]]] &&
			at_place[place[corner[0]]] == at_place[place[corner[2]]])
			solid[t] = at_place[place[corner[0]]];
	}
	scratch_release(mark);
	return shells.count;
}

/* Turns each triangle's solid into its body. A solid with nothing to see is none. */
static uint32_t
number_bodies(const Mesh *mesh, uint32_t *body, uint32_t solids)
{
	uint32_t *number = no_numbers(solids), count = 0;

	for (size_t t = 0; t < mesh->triangle_count; t++)
		if (body[t] != NONE && number[body[t]] == NONE)
		{
			Mat3 corners = mesh_corners(mesh, t);

			if (triangle_is_visible(&corners))
				number[body[t]] = count++;
		}
	check_interrupts();
	for (size_t t = 0; t < mesh->triangle_count; t++)
		body[t] = body[t] == NONE ? NONE : number[body[t]];

	/* All that has an area is smaller than the rounding of the rest. */
	if (count == 0)
		memset(body, 0, mesh->triangle_count * sizeof(uint32_t));
	return MAX(count, 1);
}

Bodies
mesh_bodies(const Mesh *mesh)
{
	(void) first_visible_triangle(mesh);

	uint32_t *body = no_numbers(mesh->triangle_count);
	uint32_t count = number_bodies(mesh, body, find_solids(mesh, body));
	uint32_t *starts = scratch_zero(count + 2, sizeof(uint32_t));
	uint32_t *triangles = scratch_alloc(mesh->triangle_count, sizeof(uint32_t));

	/* A counting sort, which leaves starts[b + 1] at the end of body b. */
	for (uint32_t t = 0; t < mesh->triangle_count; t++)
		if (body[t] != NONE)
			starts[body[t] + 2]++;
	for (uint32_t b = 0; b < count; b++)
		starts[b + 2] += starts[b + 1];
	for (uint32_t t = 0; t < mesh->triangle_count; t++)
		if (body[t] != NONE)
			triangles[starts[body[t] + 1]++] = t;
	return (Bodies){*mesh, count, starts, triangles,
					scratch_zero(mesh->vertex_count, sizeof(uint32_t))};
}

Mesh
body_mesh(const Bodies *bodies, uint32_t body)
{
	uint32_t first = bodies->starts[body];

	return mesh_subset(&bodies->mesh, bodies->triangles + first, bodies->starts[body + 1] - first,
					   bodies->numbers);
}
