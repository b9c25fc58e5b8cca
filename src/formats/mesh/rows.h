/* What OFF and text PLY share: a line for each vertex, and then a line for each face. */
#pragma once

#include "formats/mesh/readers.h"

/* Whether the line at hand is a count of at least two, and then that many whole numbers. */
bool is_face_row(Scanner scanner);

/*
 * Reads vertices whose x, y and z are in the given columns, and returns their number. If face rows
 * follow, it stops where they start even if that is not after `promised` rows.
 */
size_t read_vertex_rows(Scanner *scanner, MeshBuilder *builder, const int columns[3],
						size_t promised, bool faces_follow);

/* Reads a count, and that many vertex numbers. */
static inline void
read_face_row(Scanner *scanner, MeshBuilder *builder)
{
	uint32_t corners = scan_count(scanner, "the number of a face's corners");
	Face face = {0};

	while (face.corners < corners)
		builder_corner(builder, &face, scan_count(scanner, "a vertex index"));
	builder_close(builder, &face);
}
