#include "importer/mesh/volumes.h"

#include "geometry/space.h"
#include "importer/common/directory.h"
#include "importer/solid/subtract.h"

Volume *
add_volume(Volumes *volumes)
{
	volumes->items =
		mem_grow(volumes->items, &volumes->capacity, volumes->count + 1, sizeof(Volume));
	volumes->items[volumes->count] = (Volume){0};
	return &volumes->items[volumes->count++];
}

/* PrusaSlicer's word, or Bambu Studio's and OrcaSlicer's. Their forks add further helpers. */
static Role
role_named(const char *type)
{
	if (strcmp(type, "ModelPart") == 0 || strcmp(type, "normal_part") == 0 || !type[0])
		return ROLE_SOLID;
	if (strcmp(type, "NegativeVolume") == 0 || strcmp(type, "negative_part") == 0)
		return ROLE_NEGATIVE;
	return ROLE_HELPER;
}

void
describe_volume(Volume *volume, const char *key, const char *value)
{
	if (!key || !value)
		return;
	if (strcmp(key, "name") == 0)
		volume->name = copy_text(value);
	else if (strcmp(key, "volume_type") == 0 || strcmp(key, "part_type") == 0)
		volume->role = role_named(value);
	else if (strcmp(key, "modifier") == 0 && strcmp(value, "1") == 0 && volume->role == ROLE_SOLID)
		volume->role = ROLE_HELPER;
}

static void
spend(Slicing *slicing, size_t copies)
{
	slicing->copies += copies;
	check_copies(slicing->request, slicing->copies, slicing->format);
}

static size_t
count_role(const Volumes *volumes, Role role)
{
	size_t count = 0;

	for (size_t i = 0; i < volumes->count; i++)
		count += volumes->items[i].role == role;
	return count;
}

static Affine
inverse_of(const Affine *map, const char *format)
{
	Vec3 rows[3];
	Affine inverse = {0};

	for (int i = 0; i < 3; i++)
		rows[i] = vec3(map->m[i][0], map->m[i][1], map->m[i][2]);

	double determinant = vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));

	if (!isnormal(determinant))
		fail(BAD_DATA, "invalid %s file: a volume's transform flattens it", format);
	for (int i = 0; i < 3; i++)
	{
		Vec3 cross = vec3_scale(vec3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]), 1 / determinant);
		double column[] = {cross.x, cross.y, cross.z};

		for (int row = 0; row < 3; row++)
		{
			inverse.m[row][i] = column[row];
			inverse.m[row][3] -= column[row] * map->m[i][3];
		}
	}
	return inverse;
}

static void
add_geometry(Slicing *slicing, MeshBuilder *builder, Node *node, const Affine *map, int depth)
{
	check_nesting(depth, slicing->format);
	spend(slicing, 1 + MAX(node->geometry.vertex_count, node->geometry.triangle_count));
	builder_triangulate(&node->geometry, slicing->format);
	builder_place(builder, &node->geometry, map);
	for (size_t i = 0; i < node->instance_count; i++)
	{
		Affine inner = affine_product(map, &node->instances[i].map);

		add_geometry(slicing, builder, node->instances[i].node, &inner, depth + 1);
	}
}

/* A copy of a solid volume, in its own coordinates, with the negative volumes taken out. */
static Node *
less_negatives(Slicing *slicing, const Instance *solid, const Volumes *volumes)
{
	Node *rest = new_node();
	Affine to_solid = inverse_of(&solid->map, slicing->format);
	MeshBuilder *cutters = mem_zero(volumes->count, sizeof(MeshBuilder));
	size_t count = 0;

	rest->name = solid->node->name;
	add_geometry(slicing, &rest->geometry, solid->node, &IDENTITY_AFFINE, 0);
	spend(slicing, volumes->count);
	for (const Volume *volume = volumes->items; volume < volumes->items + volumes->count; volume++)
		if (volume->role == ROLE_NEGATIVE)
		{
			Affine map = affine_product(&to_solid, &volume->instance.map);

			add_geometry(slicing, &cutters[count++], volume->instance.node, &map, 0);
		}
	subtract_solids(&rest->geometry, cutters, count);
	while (count > 0)
		free_builder(&cutters[--count]);
	mem_free(cutters);
	return rest;
}

void
apply_instances(Slicing *slicing, Node *object, const Volumes *volumes)
{
	bool has_negatives = count_role(volumes, ROLE_NEGATIVE) > 0;

	/* A user who renames an object of one volume does not see that volume's name. */
	bool keeps_name = count_role(volumes, ROLE_SOLID) == 1 && object->name && object->name[0];
	Node made = {object->name, object->geometry};

	for (const Volume *volume = volumes->items; volume < volumes->items + volumes->count; volume++)
		if (volume->role == ROLE_SOLID)
		{
			Node *node = has_negatives ? less_negatives(slicing, &volume->instance, volumes)
									   : volume->instance.node;

			if (volume->name && !keeps_name && !node->name)
				node->name = volume->name;
			add_instance(&made, node, volume->instance.map);
		}
	*object = made;
}

/* `numbers` is 0 for each vertex, and is left so. */
static Node *
range_node(const MeshBuilder *whole, const Volume *volume, uint32_t *numbers)
{
	Node *node = new_node();
	const uint32_t *corners = whole->triangles + 3 * volume->first;
	Face face = {0};

	for (size_t i = 0; i < 3 * volume->count; i++)
	{
		if (numbers[corners[i]] == 0)
		{
			memcpy(builder_vertex(&node->geometry), whole->vertices + 3 * (size_t) corners[i],
				   3 * sizeof(double));
			numbers[corners[i]] = (uint32_t) node->geometry.vertex_count;
		}
		face = i % 3 == 0 ? (Face){0} : face;
		builder_corner(&node->geometry, &face, numbers[corners[i]] - 1);
	}
	for (size_t i = 0; i < 3 * volume->count; i++)
		numbers[corners[i]] = 0;
	return node;
}

void
apply_ranges(Slicing *slicing, Node *object, Volumes *volumes)
{
	MeshBuilder whole = object->geometry;

	if (count_role(volumes, ROLE_SOLID) == volumes->count &&
		(volumes->count <= 1 || !slicing->request->options.parts))
	{
		if (volumes->count == 1 && !(object->name && object->name[0]))
			object->name = volumes->items[0].name;
		return;
	}
	builder_triangulate(&whole, slicing->format);

	uint32_t *numbers = mem_zero(whole.vertex_count, sizeof(uint32_t));

	for (Volume *volume = volumes->items; volume < volumes->items + volumes->count; volume++)
	{
		if (volume->first + volume->count > whole.triangle_count)
			fail(BAD_DATA, "invalid %s file: a volume reaches past the %zu triangles of its object",
				 slicing->format, whole.triangle_count);
		spend(slicing, volume->count);
		if (volume->role != ROLE_HELPER)
			volume->instance = (Instance){range_node(&whole, volume, numbers), IDENTITY_AFFINE};
	}
	mem_free(numbers);
	free_builder(&whole);
	object->geometry = (MeshBuilder){0};
	apply_instances(slicing, object, volumes);
}
