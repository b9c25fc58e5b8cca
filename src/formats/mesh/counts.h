/* Holding a file to the counts in its header, which some programs get wrong. */
#pragma once

#include "mesh/builder.h"

typedef struct RowCounts
{
	size_t vertices, faces;
} RowCounts;

/* Fails as a truncated file if fewer were found than promised. `items` names them: "faces". */
__attribute__((noreturn)) void reject_count(const char *format, const char *items, size_t promised,
											size_t found);

/*
 * builder_finish(), for a file that lists vertices and then faces. A wrong count is forgiven where
 * the mesh shows that nothing was lost:
 *
 * - of vertices, if the faces reach exactly to the last one;
 * - of too few faces, if they are closed and use every vertex. A file that is cut between two
 *   closed pieces still has the vertices of the second.
 */
Mesh finish_counted(MeshBuilder *builder, const char *format, RowCounts promised, RowCounts found);
