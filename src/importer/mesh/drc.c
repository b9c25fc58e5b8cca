#include "importer/mesh/drc.h"

#include "importer/common/scene.h"
#include "importer/mesh/draco.h"
#include "importer/mesh/readers.h"

#define FORMAT "Draco"
#define GEOMETRY_TYPE_AT 7 /* 0 for a point cloud */

typedef struct Decoding
{
	DracoResult result;
	DrcAttribute *attributes;
	size_t count;
	Drc drc;
} Decoding;

static void
take_arrays(void *arg)
{
	Decoding *decoding = arg;
	const DracoResult *result = &decoding->result;

	mesh_check_counts(result->points, result->triangles);
	decoding->drc = (Drc){result->points, result->triangles,
						  scratch_alloc(result->triangles, 3 * sizeof(uint32_t))};
	draco_triangles(result->mesh, decoding->drc.triangles);
	for (size_t i = 0; i < decoding->count; i++)
	{
		DrcAttribute *attribute = &decoding->attributes[i];

		attribute->values = scratch_alloc(result->points, attribute->width * sizeof(float));
		if (!draco_attribute(result->mesh, attribute->id, attribute->width, attribute->normalised,
							 attribute->values))
			fail(BAD_DATA, "invalid " FORMAT " data: it lacks an attribute of its points");
	}
}

static void
free_mesh(void *arg)
{
	draco_free(((Decoding *) arg)->result.mesh);
}

Drc
drc_decode(Bytes data, DrcAttribute *attributes, size_t count)
{
	Decoding decoding = {draco_decode(data.data, data.size), attributes, count};

	if (decoding.result.out_of_memory)
		fail(OUT_OF_MEMORY, "out of memory in " FORMAT " data");
	if (!decoding.result.mesh)
		fail(BAD_DATA, FORMAT " data is truncated or damaged: %s", decoding.result.error);
	ensure(take_arrays, free_mesh, &decoding);
	return decoding.drc;
}

Reply
import_draco(const Request *request)
{
	if (request->file.size > GEOMETRY_TYPE_AT && request->file.data[GEOMETRY_TYPE_AT] == 0)
		fail_hint(BAD_DATA, NO_FACES_HINT, FORMAT " file has no faces");

	DrcAttribute positions = {DRACO_POSITIONS, 3};
	Drc drc = drc_decode(request->file, &positions, 1);
	Node node = {.geometry = {.triangles = drc.triangles,
							  .triangle_count = drc.triangle_count,
							  .triangles_in_scratch = true}};

	for (const float *at = positions.values; at < positions.values + 3 * drc.points; at += 3)
		memcpy(builder_vertex(&node.geometry), (double[]){at[0], at[1], at[2]}, 3 * sizeof(double));
	return encode_scene(request, &node, FORMAT, 0);
}
