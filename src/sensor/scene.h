/* Telling a whole scene from one object. */
#pragma once

#include "image/lens.h"

/*
 * An object leaves the corners of its image empty, unless it is closely cropped. So an image is a
 * scene if it has data there, and it covers much of a camera's field, or fills a whole frame, or
 * has a plane all round with something on it. The box is that of the data, which has `filled`
 * pixels.
 */
bool depth_is_scene(const DepthImage *depth, PixelBox box, size_t filled);

/* Whether the data, which is in this box, is a camera's whole frame and not a part of one. */
bool depth_is_frame(const DepthImage *depth, PixelBox box);
