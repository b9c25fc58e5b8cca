/* Catches a depth scale, a focal length or a unit that cannot be right for a locator's meshes. */
#pragma once

#include "locate/locator.h"

/*
 * Returns the frame's median distance, or 0 if it has too little data to search. Fails if it has no
 * camera, or if none of the meshes could be seen anywhere in it.
 */
float check_frame(const Locator *locator, const DepthImage *frame);

#define MAX_DOUBTS 3

/*
 * Lesser mistakes leave a frame that is possible, but in which the meshes would be very small or
 * very large. Writes the factors that would undo the usual ones, and returns how many there are.
 */
int doubtful_scales(const Locator *locator, const DepthImage *frame, float distance,
					float factors[MAX_DOUBTS]);

/* For a frame in which the meshes are found only once its distances are multiplied. */
__attribute__((noreturn)) void fail_scale(float distance, float factor, int found);
