/* The mesh type. */
#include "pg/mesh.h"

VALUE_INPUT_FUNCTIONS(mesh, mesh_decode)

Datum
mesh_datum(const Mesh *mesh)
{
	size_t size = mesh_size(mesh);
	struct varlena *value = new_value(size);

	write_mesh(&(Writer){.data = (uint8_t *) VARDATA(value), .capacity = size}, mesh);
	return PointerGetDatum(value);
}
