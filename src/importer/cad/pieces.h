/* Joins the separate triangles of a body's faces into one surface. */
#pragma once

#include "mesh/builder.h"

/*
 * Adds a piece to a part, scaled and with its equal points joined, and empties it. If it is closed,
 * it is turned outwards. Returns false if it is open.
 */
bool add_welded(MeshBuilder *part, MeshBuilder *piece, double scale);

double builder_area(const MeshBuilder *builder);
