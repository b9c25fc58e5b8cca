/* Meshes from and to files. A `name` is a format's or a file's, as formats/table.h explains. */
#pragma once

#include "formats/table.h"
#include "mesh/mesh.h"

/* The name may be NULL. Returns scratch memory. */
Mesh mesh_read(Bytes file, const char *name);

typedef struct MeshFile
{
	Bytes bytes;              /* text is in UTF-8 */
	Mesh (*read)(Bytes file); /* in the backend, or else NULL */
	const char *job;          /* of the importer, likewise */
} MeshFile;

/* Finds out how to read a file, or fails. */
MeshFile identify_mesh(Bytes file, const char *name);

Bytes mesh_write(const Mesh *mesh, const char *name);
