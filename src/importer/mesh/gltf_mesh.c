#include "importer/mesh/gltf_mesh.h"

#include "importer/mesh/drc.h"

#include <stdio.h>

#define FORMAT "glTF"

/* A set has four joints and their weights for each vertex. Programs write one set, or two. */
#define MAX_JOINT_SETS 8
#define MAX_ATTRIBUTES (1 + 2 * MAX_JOINT_SETS)

enum
{
	MODE_TRIANGLES = 4,
	MODE_STRIP,
	MODE_FAN,
};

typedef struct Primitive
{
	size_t mode;
	Accessor indices;                    /* with no data if the positions are in order */
	Accessor attributes[MAX_ATTRIBUTES]; /* the positions, and then joints and weights by turns */
	size_t attribute_count;
	const Skin *skin;
} Primitive;

/* The member of `attributes` for attribute i of a Primitive. */
static const json_t *
attribute_of(const json_t *attributes, size_t i)
{
	char name[32];

	(void) snprintf(name, sizeof(name), i % 2 ? "JOINTS_%zu" : "WEIGHTS_%zu", (i - 1) / 2);
	return json_object_get(attributes, i == 0 ? "POSITION" : name);
}

static int
attribute_width(size_t i)
{
	return i == 0 ? 3 : 4;
}

static void
decompress(Gltf *gltf, const json_t *attributes, const json_t *draco, Primitive *primitive)
{
	const json_t *ids = json_object_get(draco, "attributes");
	DrcAttribute wanted[MAX_ATTRIBUTES];

	for (size_t i = 0; i < primitive->attribute_count; i++)
	{
		const json_t *accessor = gltf_item(gltf, "accessors", attribute_of(attributes, i));

		wanted[i] = (DrcAttribute){(int64_t) gltf_whole(attribute_of(ids, i), "attributes"),
								   attribute_width(i),
								   json_is_true(json_object_get(accessor, "normalized"))};
	}

	Drc drc = drc_decode(gltf_view(gltf, json_object_get(draco, "bufferView")), wanted,
						 primitive->attribute_count);

	primitive->mode = MODE_TRIANGLES;
	primitive->indices = (Accessor){(const uint8_t *) drc.triangles, 3 * drc.triangle_count,
									sizeof(uint32_t), GL_UNSIGNED_INT};
	for (size_t i = 0; i < primitive->attribute_count; i++)
		primitive->attributes[i] = (Accessor){(const uint8_t *) wanted[i].values, drc.points,
											  wanted[i].width * sizeof(float), GL_FLOAT};
}

/* The mean of where its joints put a vertex. One that has no weight stays. */
static void
pose_vertex(const Primitive *primitive, size_t row, double vertex[3])
{
	double sum[3] = {0}, total = 0;

	for (size_t set = 1; set < primitive->attribute_count; set += 2)
		for (int k = 0; k < 4; k++)
		{
			double joint = accessor_value(&primitive->attributes[set], row, k);
			double weight = accessor_value(&primitive->attributes[set + 1], row, k);

			if (weight == 0)
				continue;
			if (!(joint >= 0 && joint < (double) primitive->skin->count))
				fail(BAD_DATA, "invalid " FORMAT " file: a vertex names a joint that is not there");
			for (int axis = 0; axis < 3; axis++)
			{
				const double *m = primitive->skin->joints[(size_t) joint].m[axis];

				sum[axis] +=
					weight * (m[0] * vertex[0] + m[1] * vertex[1] + m[2] * vertex[2] + m[3]);
			}
			total += weight;
		}
	for (int axis = 0; total != 0 && axis < 3; axis++)
		vertex[axis] = sum[axis] / total;
}

/*
 * Many primitives may share one large accessor, so each takes only the vertices that it uses, and
 * in time that does not depend on the others.
 */
static void
read_corners(Gltf *gltf, const Primitive *primitive, MeshBuilder *builder)
{
	const Accessor *positions = primitive->attributes, *indices = &primitive->indices;
	uint32_t before = gltf->vertices, first = (uint32_t) builder->vertex_count;
	size_t count = indices->data ? indices->count : positions->count, mode = primitive->mode;
	Face face = {0};

	gltf_spend(gltf, mode == MODE_TRIANGLES ? count / 3 : count);
	if (positions->count > gltf->taken_capacity)
	{
		mem_free(gltf->taken);
		gltf->taken_capacity = MAX(positions->count, 2 * gltf->taken_capacity);
		gltf->taken = mem_zero(gltf->taken_capacity, sizeof(uint32_t));
	}
	for (size_t i = 0; i < count; i++)
	{
		double index = indices->data ? accessor_value(indices, i, 0) : (double) i;

		if (!(index >= 0 && index < (double) positions->count))
			fail(BAD_DATA,
				 "invalid " FORMAT " file: vertex index %.0f is out of range, with %zu vertices",
				 index, positions->count);

		uint32_t *taken = &gltf->taken[(size_t) index];

		if (*taken <= before)
		{
			double *vertex = builder_vertex(builder);

			accessor_row(positions, (size_t) index, 3, vertex);
			pose_vertex(primitive, (size_t) index, vertex);
			*taken = ++gltf->vertices;
		}
		if (mode == MODE_TRIANGLES && face.corners == 3)
			face = (Face){0};
		(mode == MODE_STRIP ? builder_strip : builder_corner)(builder, &face,
															  first + *taken - before - 1);
	}
	if (mode == MODE_TRIANGLES && count % 3 != 0)
		fail(BAD_DATA, "invalid " FORMAT " file: a list of triangles has %zu corners", count);
}

static void
read_accessors(Gltf *gltf, const json_t *json, Primitive *primitive)
{
	for (size_t i = 0; i < primitive->attribute_count; i++)
	{
		primitive->attributes[i] = gltf_accessor(
			gltf, attribute_of(json_object_get(json, "attributes"), i), attribute_width(i));
		if (primitive->attributes[i].count < primitive->attributes[0].count)
			fail(BAD_DATA, "invalid " FORMAT " file: some vertices lack their joints or weights");
	}
	if (json_object_get(json, "indices"))
		primitive->indices = gltf_accessor(gltf, json_object_get(json, "indices"), 1);
}

static void
read_primitive(Gltf *gltf, const json_t *json, const Skin *skin, MeshBuilder *builder)
{
	const json_t *attributes = json_object_get(json, "attributes");
	const json_t *draco = gltf_extension(json, "KHR_draco_mesh_compression");
	Primitive primitive = {gltf_count(json, "mode", MODE_TRIANGLES), .attribute_count = 1, skin};

	gltf_spend(gltf, 1);
	if (!attribute_of(attributes, 0) || primitive.mode < MODE_TRIANGLES ||
		primitive.mode > MODE_FAN)
		return;
	while (skin && primitive.attribute_count < MAX_ATTRIBUTES &&
		   attribute_of(attributes, primitive.attribute_count))
		primitive.attribute_count += 2;

	ScratchMark mark = scratch_mark();

	/* A file may have the uncompressed numbers as well, and those are not rounded. */
	if (draco &&
		!json_object_get(gltf_item(gltf, "accessors", attribute_of(attributes, 0)), "bufferView"))
		decompress(gltf, attributes, draco, &primitive);
	else
		read_accessors(gltf, json, &primitive);
	read_corners(gltf, &primitive, builder);
	scratch_release(mark);
}

void
gltf_read_mesh(Gltf *gltf, const json_t *mesh, const Skin *skin, MeshBuilder *builder)
{
	const json_t *primitives = gltf_array(mesh, "primitives");

	for (size_t i = 0; i < json_array_size(primitives); i++)
		read_primitive(gltf, json_array_get(primitives, i), skin, builder);
	mesh_check_counts(gltf->vertices, 0);
}
