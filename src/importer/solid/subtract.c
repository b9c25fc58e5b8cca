#include "importer/solid/subtract.h"

#include "importer/common/scene.h"
#include "importer/solid/cut.h"
#include "mesh/bodies.h"
#include "mesh/weld.h"

#define GOLDEN_RATIO 1.618033988749895 /* whose multiples have evenly spread fractions */

/* Each vertex's normal, with faces weighted by their angles there. Returns scratch memory. */
static Vec3 *
vertex_normals(const MeshBuilder *mesh)
{
	Vec3 *normals = scratch_zero(mesh->vertex_count, sizeof(Vec3));

	for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
	{
		const uint32_t *corners = mesh->triangles + i / 3 * 3;
		Vec3 at = vertex_of(mesh, corners[i % 3]);
		Vec3 ahead = vec3_sub(vertex_of(mesh, corners[(i + 1) % 3]), at);
		Vec3 behind = vec3_sub(vertex_of(mesh, corners[(i + 2) % 3]), at);
		Vec3 cross = vec3_cross(ahead, behind), *normal = &normals[corners[i % 3]];

		*normal = vec3_step(*normal, vec3_unit(cross),
							atan2(vec3_length(cross), vec3_dot(ahead, behind)));
	}
	return normals;
}

/* `reach` is the largest coordinate of all bodies, and `growth` a share of it. */
static void
put_on_grid(Body *body, double reach, double growth)
{
	ScratchMark mark = scratch_mark();
	const Vec3 *normals = growth > 0 ? vertex_normals(&body->mesh) : NULL;

	body->points = mem_alloc(body->mesh.vertex_count, sizeof(GridPoint));
	for (size_t v = 0; v < body->mesh.vertex_count; v++)
	{
		Vec3 at = vec3_scale(vertex_of(&body->mesh, v), 1 / reach);

		at = normals ? vec3_step(at, vec3_unit(normals[v]), growth) : at;
		body->points[v] = nearest_point(vec3_scale(at, (double) GRID_REACH / 2));
	}
	scratch_release(mark);
}

/* A copy with one vertex for each point that is in use, and no triangle that has one twice. */
static MeshBuilder
welded(const MeshBuilder *source)
{
	MeshBuilder copy = {0};
	Welder welder = welder_open(&copy);

	for (size_t t = 0; t < source->triangle_count; t++)
	{
		double points[3][3];
		uint32_t v[3];

		for (int k = 0; k < 3; k++)
			set_vertex(points[k], vertex_of(source, source->triangles[3 * t + k]));
		weld(&welder, points[0], 3, v);
		if (v[0] != v[1] && v[1] != v[2] && v[2] != v[0])
			builder_triangle(&copy, v[0], v[1], v[2]);
	}
	welder_close(&welder);
	return copy;
}

static bool
boxes_overlap(const MeshBuilder *a, const MeshBuilder *b)
{
	for (size_t axis = 0; axis < 3; axis++)
	{
		double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};

		for (int k = 0; k < 2; k++)
			for (size_t v = 0; v < (k ? b : a)->vertex_count; v++)
			{
				low[k] = MIN(low[k], (k ? b : a)->vertices[3 * v + axis]);
				high[k] = MAX(high[k], (k ? b : a)->vertices[3 * v + axis]);
			}
		if (low[0] >= high[1] || low[1] >= high[0])
			return false;
	}
	return true;
}

/* Turns a body over if it is inside out, as a program that mirrored it may have left it. */
static void
face_outwards(MeshBuilder *body)
{
	double volume = 0;

	for (const uint32_t *t = body->triangles; t < body->triangles + 3 * body->triangle_count;
		 t += 3)
		volume += vec3_dot(normal_of(body, t), vec3_sub(vertex_of(body, t[0]), vertex_of(body, 0)));
	for (size_t t = 0; volume < 0 && t < body->triangle_count; t++)
	{
		uint32_t *corners = body->triangles + 3 * t, second = corners[1];

		corners[1] = corners[2];
		corners[2] = second;
	}
}

typedef struct BodyList
{
	Body *items;
	size_t count, capacity;
	double reach; /* the largest coordinate */
} BodyList;

/* The formula holds for surfaces that do not cross themselves, so bodies are taken one by one. */
static void
add_bodies(BodyList *list, const MeshBuilder *source)
{
	ScratchMark mark = scratch_mark();
	Mesh mesh = mesh_from_arrays(source->vertices, source->vertex_count, source->triangles,
								 source->triangle_count);
	Bodies bodies = mesh_bodies(&mesh);

	list->items = mem_grow(list->items, &list->capacity, list->count + bodies.count, sizeof(Body));
	for (uint32_t i = 0; i < bodies.count; i++)
	{
		Mesh body = body_mesh(&bodies, i);
		MeshBuilder loose = {.vertices = mem_alloc(body.vertex_count, sizeof(Vec3)),
							 .triangles = (uint32_t *) body.triangles,
							 .triangle_count = body.triangle_count};

		for (size_t k = 0; k < 3 * (size_t) body.vertex_count; k++)
		{
			loose.vertices[k] = mesh_coordinate(&body, k / 3, (int) (k % 3));
			list->reach = MAX(list->reach, fabs(loose.vertices[k]));
		}
		list->items[list->count] = (Body){welded(&loose)};
		face_outwards(&list->items[list->count++].mesh);
		mem_free(loose.vertices);
	}
	scratch_release(mark);
}

void
subtract_solids(MeshBuilder *solid, const MeshBuilder *cutters, size_t count)
{
	BodyList list = {0};

	for (size_t i = 0; solid->triangle_count > 0 && i < count; i++)
		if (cutters[i].triangle_count > 0 && boxes_overlap(solid, &cutters[i]))
			add_bodies(&list, &cutters[i]);
	if (list.count == 0)
		return;

	size_t cutter_count = list.count;

	add_bodies(&list, solid);
	*solid = (MeshBuilder){0};
	for (size_t k = 0; k < cutter_count; k++)
		put_on_grid(&list.items[k], list.reach, GROWTH * (1 + fmod((double) k * GOLDEN_RATIO, 1)));
	for (Body *body = list.items + cutter_count; body < list.items + list.count; body++)
	{
		put_on_grid(body, list.reach, 0);
		for (size_t k = 0; k < cutter_count; k++)
			if (boxes_overlap(&body->mesh, &list.items[k].mesh))
				subtract_body(body, &list.items[k], list.reach);

		MeshBuilder tidy = welded(&body->mesh);

		builder_place(solid, &tidy, &IDENTITY_AFFINE);
		free_builder(&tidy);
		free_builder(&body->mesh);
	}
}
