/* A stand-in for the surface that a cloud was taken from, to render and to measure. */
#pragma once

#include "cloud/cloud.h"

/*
 * A small flat patch at each of up to 30,000 points, just large enough to close the gaps between
 * them (Pfister et al. 2000). Stray points get none. Returns scratch memory, and fails unless the
 * points spread in two directions.
 */
Mesh cloud_splats(const Cloud *cloud);
