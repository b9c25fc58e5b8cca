/* The readers that run in the backend. */
#pragma once

#include "formats/mesh/counts.h"
#include "formats/signs.h"

/* These return scratch memory. */
Mesh read_off(Bytes text);
Mesh read_ply(Bytes file);
Mesh read_obj(Bytes text);
Mesh read_stl(Bytes file);

/*
 * Three properties of each vertex, in scratch memory, whether or not the file has faces. Returns
 * the number of vertices, or 0 if they lack one of the properties.
 */
size_t read_ply_vertices(Bytes file, const char *const names[3], double **rows);

/* Whether bytes after the end of binary data are mere filling: text, or one byte repeated. */
bool is_padding(Bytes tail);
