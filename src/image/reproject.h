/*
 * From any image to an orthographic one, by a warp along the rows and then one along the
 * columns, as in relief texture mapping (Oliveira, Bishop and McAllister 2000).
 */
#pragma once

#include "image/lens.h"

/*
 * The view along a unit ray, after the least turn of the camera that takes it there. The data must
 * not reach the image's border. Neighbours more than `jump` pixel widths apart are not joined. The
 * result is in scratch memory.
 */
DepthImage reproject(const DepthImage *depth, Vec3 ray, float jump);

/* The unit ray to the middle of the data of a perspective image, which has some. */
Vec3 mean_ray(const DepthImage *depth);
