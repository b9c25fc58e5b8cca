/* A camera for a depth image that came without one. */
#pragma once

#include "image/depth.h"

/*
 * The image with a guessed camera, if it has none; the guess does not depend on the unit. It shares
 * the pixels. The box is that of its data. A crop takes the guess that it kept from its frame. The
 * result's `guess` is set if its camera is not known.
 *
 * Data within the circle of a square image is taken for a view such as render_view() makes. Any
 * other image is taken for all or part of a frame with a field of view of 63 degrees.
 */
DepthImage depth_guess_camera(const DepthImage *depth, PixelBox box);

/* Fails if the focal length is too short for any camera. */
void require_possible_lens(const DepthImage *depth);
