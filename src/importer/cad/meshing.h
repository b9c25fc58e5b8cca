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

/*
 * Adds the bodies' meshes to a part, but those of open sheets to `open`, which may be the same.
 * Frees the bodies, and returns whether the open sheets, if any, close each other. Fails if a face
 * cannot be meshed.
 */
bool add_bodies(const Meshing *meshing, BodyList bodies, MeshBuilder *part, MeshBuilder *open);
