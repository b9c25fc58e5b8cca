/* Meshes as arguments and results. */
#pragma once

#include "pg/pg.h"

#include "mesh/mesh.h"

#define ARG_MESH(n) mesh_decode(ARG_BYTES(n))

Datum mesh_datum(const Mesh *mesh);
