/*
 * The distinct parts of a file, as the importer sends them: a version and a count, and for each
 * part its name, its encoded mesh, its quantity, and twelve numbers for each placement.
 */
#pragma once

#include "mesh/affine.h"

#define MAX_PARTS 1000000
#define MAX_PLACEMENTS 2000000 /* of all parts together */

typedef struct Part
{
	const char *name; /* meant as UTF-8, but as the file has it; "" if it has none */
	Mesh mesh;        /* in the part's own coordinates */
	size_t quantity;
	Affine *placements; /* each maps the mesh to the file's coordinates */
} Part;

typedef struct Parts
{
	size_t count;
	Part *items;
} Parts;

Bytes parts_encode(const Parts *parts);

/* Validates fully. The result points into the bytes. */
Parts parts_decode(Bytes bytes);
