/* Meshes from and to files. */
#pragma once

#include "mesh/mesh.h"

/*
 * `name` is an extension such as "stl", a file name, or NULL to go by the content. OFF, PLY, STL
 * and OBJ are read here, and all other formats by the importer. Returns scratch memory.
 */
Mesh mesh_read(Bytes file, const char *name);

/* Whether the file name has the extension of a mesh or CAD format, even one that we must refuse. */
bool is_mesh_file_name(const char *name);

/* `format` is stl or ply (binary), stl-ascii, ply-ascii, obj, off, or a file name. */
Bytes mesh_write(const Mesh *mesh, const char *format);

/* What follows the last dot of a file name, or all of a format's name. */
Bytes format_extension(const char *format);

/* In any letter case. Each in the list stands between spaces: " jpg jpeg ". */
bool has_extension_among(const char *name, const char *extensions);
