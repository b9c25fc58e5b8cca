/* What sets a sensor's frames apart from rendered views. Results are in scratch memory. */
#pragma once

#include "base/random.h"
#include "image/depth.h"

/*
 * The orthographic view, from the same direction, of the one object in the image: without stray
 * pixels, holes or noise. An orthographic image is returned as it is. Fails on an empty image.
 */
DepthImage depth_rectify(const DepthImage *depth);

/* What some sensor, at some distance, might have made of this orthographic view. */
DepthImage depth_simulate_sensor(const DepthImage *view, Rng *rng);
