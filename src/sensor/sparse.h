/* Sparse depth, as from a LiDAR's scan lines or a point cloud that was projected into a camera. */
#pragma once

#include "image/lens.h"

/*
 * The image itself if it is dense, or else a copy in scratch memory in which the surfaces between
 * the samples are filled in. Fails if they are too few to show a shape.
 *
 * An image is sparse if 40% of its pixels with data have none next to them, downwards or to the
 * right, but more a little farther on, and they do not hang together in clumps. The camera is
 * known, and the box is that of the data; it is updated.
 */
DepthImage depth_densify(const DepthImage *depth, PixelBox *box);
