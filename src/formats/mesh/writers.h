/*
 * The writers of formats that record a unit. A mesh that has none is written with its coordinates
 * as they are, and with a notice of the unit that readers will take them in. Both keep its axes.
 */
#pragma once

#include "formats/text/output.h"
#include "mesh/mesh.h"

/* Binary glTF 2, which is in metres. */
void write_glb(Output *out, const Mesh *mesh);

/* In the mesh's own unit if 3MF has a name for it, and else in millimetres. */
void write_3mf(Output *out, const Mesh *mesh);
