#include "importer/scene.h"

#include <stdio.h>
#include <strings.h>

#define MAX_INSTANCES ((size_t) 4 * MAX_TRIANGLES)

static const struct
{
	const char *name;
	double metres;
} units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2}, {"decimeter", 0.1},
			 {"meter", 1},     {"kilometer", 1e3},   {"inch", 0.0254},     {"foot", 0.3048},
			 {"feet", 0.3048}, {"yard", 0.9144},     {"mile", 1609.344}};

Node *
new_node(void)
{
	return mem_zero(1, sizeof(Node));
}

void
add_instance(Node *parent, Node *child, Affine map)
{
	parent->instances = mem_grow(parent->instances, &parent->instance_capacity,
								 parent->instance_count + 1, sizeof(Instance));
	parent->instances[parent->instance_count++] = (Instance){child, map};
}

void
check_nesting(int depth, const char *format)
{
	if (depth > MAX_NESTING)
		fail(PAST_LIMIT, "%s file is nested deeper than the limit of %d levels", format,
			 MAX_NESTING);
}

/* Drops the instances that hold no triangles, since there may be exponentially many of them. */
static void
add_up(Node *node, int depth, const char *format)
{
	size_t kept = 0;

	check_nesting(depth + node->height, format);
	if (node->state == ENTERED)
		fail(BAD_DATA, "invalid %s file: a node of its scene contains itself", format);
	if (node->state == TOTALLED)
		return;
	node->state = ENTERED;
	builder_triangulate(&node->geometry, format);
	node->vertex_total = node->geometry.vertex_count;
	node->triangle_total = node->geometry.triangle_count;
	for (size_t i = 0; i < node->instance_count; i++)
	{
		Node *child = node->instances[i].node;

		add_up(child, depth + 1, format);
		if (child->triangle_total == 0)
			continue;
		node->instances[kept++] = node->instances[i];
		node->vertex_total += child->vertex_total;
		node->triangle_total += child->triangle_total;
		node->instance_total += child->instance_total + 1;
		node->height = MAX(node->height, child->height + 1);
		mesh_check_counts(node->vertex_total, node->triangle_total);
		if (node->instance_total > MAX_INSTANCES)
			fail(PAST_LIMIT, "%s file has more than the limit of %zu instances", format,
				 MAX_INSTANCES);
	}
	node->instance_count = kept;
	node->state = TOTALLED;
}

static void
place(MeshBuilder *builder, const Node *node, const Affine *map)
{
	builder_place(builder, &node->geometry, map);
	for (size_t i = 0; i < node->instance_count; i++)
	{
		Affine inner = affine_product(map, &node->instances[i].map);

		place(builder, node->instances[i].node, &inner);
	}
}

double
unit_in_metres(const char *name, const char *format)
{
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strcasecmp(units[i].name, name) == 0)
			return units[i].metres;
	fail(BAD_DATA, "invalid %s file: unknown unit \"%.40s\"", format, name);
}

static const char *
unit_name(double metres, char text[MAX_UNIT_TEXT])
{
	if (!(metres > 0 && isfinite(metres)))
		return "";
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (fabs(metres / units[i].metres - 1) < 1e-5)
			return units[i].name;
	(void) snprintf(text, MAX_UNIT_TEXT, "%g meter", metres);
	return text;
}

Bytes
encode_scene(Node *root, const char *format, double metres_per_unit)
{
	MeshBuilder builder = {0};
	char text[MAX_UNIT_TEXT];

	add_up(root, 0, format);
	builder_reserve(&builder, root->vertex_total, root->triangle_total);
	place(&builder, root, &IDENTITY_AFFINE);

	Mesh mesh = builder_finish(&builder, format);

	mesh.unit = unit_name(metres_per_unit, text);
	return mesh_encode(&mesh);
}
