/* Assertions about the files of scenes and assemblies. */
#pragma once

#include "formats/mesh/import.h"
#include "support/mesh_checks.h"

void assert_reads(Bytes file, uint32_t triangles, double area, const double bounds[6],
				  const char *unit);

/*
 * The file's parts must have the names and quantities of a list such as "bolt x2, nut x1", and put
 * in their places, they must make up its whole mesh.
 */
Parts assert_parts(Bytes file, const char *list);

void assert_parts_refused(Bytes file, const char *words);
