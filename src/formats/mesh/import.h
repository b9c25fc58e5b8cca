/* Reads a file of any format, packed or not, as one mesh or as its parts. */
#pragma once

#include "formats/mesh/parts.h"

/* Start one with {0}. */
typedef struct MeshOptions
{
	const char *unit; /* for a file that names none, as a mesh spells it */
	double tolerance; /* for exact surfaces: in `unit` if that is given, and else in the file's */
	const char *main; /* the member to read, if the file is a ZIP archive */
} MeshOptions;

/* `name` is as for mesh_read(). These return scratch memory. */
Mesh mesh_import(Bytes file, const char *name, const MeshOptions *options);

/* A file with no structure gives its bodies. */
Parts mesh_import_parts(Bytes file, const char *name, const MeshOptions *options);
