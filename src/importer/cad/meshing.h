/* Makes exact bodies into triangles: welded, facing outwards, and with no face left out. */
#pragma once

#include "importer/cad/kernel.h"
#include "importer/common/request.h"
#include "mesh/builder.h"

typedef struct Meshing
{
	const Request *request;
	const char *format; /* its name in messages */
	double metres;      /* in the unit of the result; 0 if the file has none */
} Meshing;

/* A file with no unit is meshed as if in millimetres. */
static inline double
metres_or_millimetre(double metres)
{
	return metres > 0 ? metres : 1e-3;
}

/* Adds the body's mesh to a part, and frees the body. Fails if a face cannot be meshed. */
void add_body(const Meshing *meshing, Body *body, MeshBuilder *part);

/*
 * Adds a piece to a part, scaled and with its equal points joined, and frees it. If it is closed,
 * it is turned outwards.
 */
void add_welded(MeshBuilder *part, MeshBuilder *piece, double scale);

double builder_area(const MeshBuilder *builder);
