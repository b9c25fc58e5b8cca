/*
 * Learning the short vectors by which single views are compared. Each class is a pair: a clean view
 * of a mesh, and what a sensor might make of it from a little to one side, perhaps partly hidden.
 */
#pragma once

#include "encoder/encoder.h"

size_t view_map_memory(const Encoder *design);

/* The channels are trained, and the corpus is of meshes. The sample may take `spare` bytes. */
ByteMap view_map_train(const Encoder *design, const Corpus *corpus, size_t spare);
