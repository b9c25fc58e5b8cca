#include "importer/cad/step_facets.h"

#include "importer/cad/step_space.h"

/* Its corners are places in `choice`, from 1. If that list is empty, they are in `points`. */
typedef struct FacetedFace
{
	const Entity *entity, *list;
	const Value *points;
	const Value *choice; /* places in `points` */
	MeshBuilder *builder;
} FacetedFace;

static bool
is_group(const Entity *item)
{
	return is_a(item, "TESSELLATED_SOLID") || is_a(item, "TESSELLATED_SHELL");
}

bool
is_faceted(const Entity *item)
{
	return is_group(item) || type_contains(item, "TRIANGULATED_");
}

static const Value *
item_at(const FacetedFace *face, const Value *list, const Value *index)
{
	double position = number_in(face->entity, index);

	if (!(position >= 1 && position <= list->count))
		invalid_entity(face->entity, "names a point that is not in its list");
	return &list->items[(size_t) position - 1];
}

static uint32_t
add_vertex(const FacetedFace *face, const Value *index)
{
	if (face->choice->count > 0)
		index = item_at(face, face->choice, index);

	Vec3 xyz = triple_in(face->list, item_at(face, face->points, index));

	memcpy(builder_vertex(face->builder), &xyz, sizeof(xyz));
	return (uint32_t) face->builder->vertex_count - 1;
}

/* A triangle is a fan of three corners. */
static void
add_runs(const FacetedFace *face, const Value *runs, bool strips)
{
	for (uint32_t r = 0; r < runs->count; r++)
	{
		const Value *run = &runs->items[r];
		Face corners = {0};

		if (run->count < 3)
			invalid_entity(face->entity, "has a triangle of fewer than three points");
		for (uint32_t i = 0; i < run->count; i++)
			(strips ? builder_strip : builder_corner)(face->builder, &corners,
													  add_vertex(face, &run->items[i]));
	}
}

static void
add_face(MeshBuilder *builder, const Entity *entity)
{
	const char *type = type_of(entity);
	bool has_runs = type_contains(entity, "COMPLEX_");

	if (!type_contains(entity, "TRIANGULATED_") || type_contains(entity, "BEZIER"))
		unsupported_entity(entity);

	Entity *list = referent(entity, type, 1);

	if (!is_a(list, "COORDINATES_LIST"))
		invalid_entity(entity, "lacks its list of points");

	FacetedFace face = {entity, list, attribute(list, "COORDINATES_LIST", -1),
						attribute(entity, type, has_runs ? -3 : -2), builder};

	if (has_runs)
		add_runs(&face, attribute(entity, type, -2), true);
	add_runs(&face, attribute(entity, type, -1), false);
}

void
add_facets(MeshBuilder *builder, const Entity *item)
{
	if (!is_group(item))
	{
		add_face(builder, item);
		return;
	}

	const Value *members = attribute(item, type_of(item), 1);

	for (uint32_t i = 0; i < members->count; i++)
	{
		const Entity *member = entity_in(item, &members->items[i]);

		if (type_contains(member, "FACE")) /* and not an edge or a vertex */
			add_face(builder, member);
	}
}
