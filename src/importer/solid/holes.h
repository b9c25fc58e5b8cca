/* Flat faces with holes, in space. */
#pragma once

#include "mesh/builder.h"

typedef struct Ring
{
	const uint32_t *vertices; /* numbers of vertices that the builder has */
	size_t count;
} Ring;

/* rings[0] is the outline, and the rest are holes, which may be wound either way. */
void builder_face_with_holes(MeshBuilder *builder, const Ring *rings, size_t count);

/*
 * Adds the faces that rings in one plane bound. Those that turn left about the normal are outlines,
 * and each of the others is a hole in the smallest outline around it. Whatever their shapes, each
 * edge of each ring becomes an edge of one face, in its own direction.
 */
void builder_faces_within(MeshBuilder *builder, const Ring *rings, size_t count,
						  const double normal[3]);
