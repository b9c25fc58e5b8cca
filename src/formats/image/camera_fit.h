/* The camera of an organised point cloud. */
#pragma once

#include "formats/image/samples.h"
#include "image/depth.h"

/*
 * Sets the intrinsics that project channels 0 to 2, as x, y and z, onto their pixels, by least
 * squares on u = fx x / z + cx and v = fy y / z + cy. Any axis may point the other way; *z_sign
 * makes z positive. Returns false, and leaves the camera alone, if no pinhole camera fits.
 */
bool fit_camera(const Samples *cloud, DepthImage *depth, float *z_sign);
