/*
 * From a perspective image to an orthographic one, by a warp along the rows and then one along the
 * columns, as in relief texture mapping (Oliveira, Bishop and McAllister 2000).
 */
#pragma once

#include "image/lens.h"

/*
 * The view along the ray to the middle of the data, after the least turn of the camera that takes
 * it there. There is data, and none on the image's border. Neighbours more than `jump` pixel widths
 * apart are not joined. The result is in scratch memory.
 */
DepthImage reproject(const DepthImage *depth, float jump);
