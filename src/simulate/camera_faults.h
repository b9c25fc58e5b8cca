/*
 * What a triangulating depth camera makes of a whole frame. Such a camera measures disparity, so
 * its blur, noise and steps are even in 1 / z. Each frame draws the strength of each fault.
 */
#pragma once

#include "base/random.h"
#include "image/depth.h"

#define CAMERA_KINDS "structured|stereo|exact"

/*
 * Changes the pixels of an exact perspective frame, whose objects are about `distance` away and
 * `size` across. Structured light gives ragged edges, terraces, and no data on steep faces. Stereo
 * matching gives waves, and blurs a low step over many pixels. Both cast shadows and bend the scene
 * a little.
 */
void add_camera_faults(DepthImage *frame, const char *kind, float distance, float size, Rng *rng);
