/* A stand-in for a mesh that falls between the pixels of every view. */
#pragma once

#include "mesh/mesh.h"

/*
 * Each triangle is widened, and if need be lengthened, until it covers some pixels of a view of the
 * whole: a needle becomes a rod, and far-apart pieces become blobs. Returns scratch memory.
 */
Mesh mesh_thickened(const Mesh *mesh);
