/* Joins the separate triangles of a body's faces into one surface. */
#pragma once

#include "mesh/builder.h"

/*
 * Adds a piece to a part, scaled and with its equal points joined, and empties it. If it is closed,
 * it is turned outwards. Returns false if it is open.
 */
bool add_welded(MeshBuilder *part, MeshBuilder *piece, double scale);

/* Whether the box around one holds the other, but for what a tolerance may explain. */
bool lies_in_box_of(const MeshBuilder *inner, const MeshBuilder *outer);

double builder_area(const MeshBuilder *builder);
