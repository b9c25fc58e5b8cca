/* Shapes made from a seed, the same on every machine. They are about 1 to 3 across, with y up. */
#pragma once

#include "mesh/mesh.h"

/* With a NULL family, the seed picks one. Fails on an unknown family. */
Mesh generate_mesh(uint64_t seed, const char *family);

/* The name of each family, and NULL past the last. */
const char *mesh_family(size_t index);
