/* A GLB file is a header and two chunks: the scene as JSON, and the arrays that it describes. */
#include "formats/mesh/writers.h"

#include "mesh/measure.h"
#include "mesh/unit.h"

#define GLB_VERSION 2
#define HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

/*
 * The numbers are OpenGL's: 5126 is float, 5125 uint32, 34962 a vertex buffer, 34963 an index one.
 */
#define SCENE_JSON                                                                                 \
	"{\"asset\":{\"version\":\"2.0\",\"generator\":\"pgshape\"},\"scene\":0,"                      \
	"\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0,\"translation\":[%.17g,%.17g,%.17g]}],"   \
	"\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1,\"material\":0}]" \
	"}],"                                                                                          \
	"\"materials\":[{\"doubleSided\":true,\"pbrMetallicRoughness\":{\"metallicFactor\":0}}],"      \
	"\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\","      \
	"\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]},"                                    \
	"{\"bufferView\":1,\"componentType\":5125,\"count\":%u,\"type\":\"SCALAR\"}],"                 \
	"\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,\"target\":34962},"                         \
	"{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":34963}],"                      \
	"\"buffers\":[{\"byteLength\":%zu}]}"

static void
put_size(Output *out, size_t size)
{
	put(out, &(uint32_t){(uint32_t) size}, sizeof(uint32_t));
}

/* The positions are floats, so the origin of a far-off mesh becomes its node's translation. */
static void
put_glb(Output *out, const Mesh *mesh)
{
	size_t positions = 3 * sizeof(float) * mesh->vertex_count;
	size_t indices = 3 * sizeof(uint32_t) * mesh->triangle_count;
	Vec3 low, high;

	mesh_extents(mesh, &(Mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, &low, &high);

	const char *json =
		text_printf(SCENE_JSON, mesh->origin[0], mesh->origin[1], mesh->origin[2],
					mesh->vertex_count, low.x, low.y, low.z, high.x, high.y, high.z,
					3 * mesh->triangle_count, positions, positions, indices, positions + indices);
	size_t padded = ROUND_UP(strlen(json), 4);
	size_t total = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + padded + positions + indices;

	output_expect(out, total);
	put_text(out, "glTF");
	put_size(out, GLB_VERSION);
	put_size(out, total);
	put_size(out, padded);
	put_text(out, "JSON");
	put_text(out, json);
	put(out, "   ", padded - strlen(json));
	put_size(out, positions + indices);
	put(out, "BIN", 4);
	put(out, mesh->vertices, positions);
	put(out, mesh->triangles, indices);
}

void
write_glb(Output *out, const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	Mesh in_metres = *mesh;

	if (mesh->unit[0])
		in_metres = mesh_to_unit(mesh, "meter");
	else
		notice("the mesh has no unit, and a GLB file's coordinates are metres: use "
			   "mesh_with_unit() if they are not");
	put_glb(out, &in_metres);
	scratch_release(mark);
}
