#include "formats/mesh/counts.h"

#include "mesh/volume.h"

void
reject_count(const char *format, const char *items, size_t promised, size_t found)
{
	fail_hint(BAD_DATA, "Copy the file again. If it is whole, correct the count in its header.",
			  "%s file %s: its header promises %zu %s, but it has %zu", format,
			  found < promised ? "is truncated or has a wrong count" : "has a wrong count",
			  promised, items, found);
}

Mesh
finish_counted(MeshBuilder *builder, const char *format, RowCounts promised, RowCounts found)
{
	if (found.vertices >= promised.vertices && found.faces < promised.faces &&
		builder->triangle_count == 0)
		reject_count(format, "faces", promised.faces, found.faces);
	if (found.vertices != promised.vertices &&
		(size_t) largest_index(builder->triangles, builder->triangle_count) + 1 != found.vertices)
		reject_count(format, "vertices", promised.vertices, found.vertices);

	/* This drops the unused vertices. */
	Mesh mesh = builder_finish(builder, format);

	if (found.faces < promised.faces &&
		(mesh.vertex_count < found.vertices || !mesh_is_closed(&mesh)))
		reject_count(format, "faces", promised.faces, found.faces);
	return mesh;
}
