/* Shapes made from a seed, the same on every machine. They are about 1 to 3 across, with y up. */
#pragma once

#include "mesh/mesh.h"

/* With a NULL family, the seed picks one. Fails on an unknown family. */
Mesh generate_mesh(uint64_t seed, const char *family);

/*
 * Relative 0 is that shape itself. Any other has the same features in other proportions, and is a
 * little stretched and tapered, and perhaps coarser: as another hand might have modelled it.
 */
Mesh generate_relative(uint64_t seed, const char *family, uint64_t relative);

/* An edition has all families of those before it. A seed picks only among those of the first. */
#define LATEST_EDITION 2

/* The name of each family of an edition, and NULL past the last. */
const char *edition_family(int edition, size_t index);
