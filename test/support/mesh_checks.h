/* Assertions about mesh files. */
#pragma once

#include "support/meshes.h"
#include "support/unit.h"

/* Bounds are the least x, y and z, and then the greatest. */
void assert_mesh(const Mesh *mesh, uint32_t triangles, double area, const double bounds[6]);
void assert_same_shape(const Mesh *mesh, const Mesh *expected);

/* mesh_read() must fail with a message that contains the words. */
void assert_refused(Bytes file, const char *format, const char *words);

/* A copy in which every `from` is replaced. There must be one. */
Bytes replaced(Bytes file, const char *from, const char *to);
