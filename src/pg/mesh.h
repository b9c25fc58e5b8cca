/* Meshes as arguments and results. */
#pragma once

#include "pg/pg.h"

#include "mesh/mesh.h"

#define ARG_MESH(n) mesh_decode(ARG_BYTES(n))

static inline Datum
mesh_datum(const Mesh *mesh)
{
	size_t size = mesh_stored_size(mesh);
	struct varlena *value = new_value(size);

	write_mesh(&(Writer){.data = (uint8_t *) VARDATA(value), .capacity = size}, mesh);
	return PointerGetDatum(value);
}
