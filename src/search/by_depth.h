/*
 * The second stage of a search by one depth image. Views only propose: they know nothing of size,
 * and a sensor blurs a thin part into a lump. So the crop is laid on each of the best candidates.
 */
#pragma once

#include "base/bytes.h"

/* A candidate takes about as long as two embeddings. */
#define MOST_LAID_ON 32

/*
 * The meshes are stored values, the likeliest first. `millimetres` is the length of the unit of one
 * that names none, or 0 to guess it. Writes a distance from 0 to 1 for each, under 0.5 only if the
 * crop fits it. Those that do not fit at all keep their order, and so do those past MOST_LAID_ON.
 */
void lay_on_candidates(Bytes depth, const Bytes *meshes, int count, double millimetres,
					   double *distances);
