/* Depth images as arguments and results. */
#pragma once

#include "pg/pg.h"

#include "image/depth.h"

#define ARG_DEPTH(n) depth_decode(ARG_BYTES(n))

static inline Datum
depth_datum(const DepthImage *depth)
{
	return adopted_datum(depth_encode(depth));
}
