/* Catches a depth scale, a focal length or a unit that cannot be right for a locator's meshes. */
#pragma once

#include "locate/locator.h"

/*
 * Returns the frame's median distance, or 0 if it has too little data to search. Fails if it has no
 * camera, or if none of the meshes could be seen anywhere in it.
 */
float check_frame(const Locator *locator, const DepthImage *frame);

/* The factors that would undo a mistake. One of the two is 1. */
typedef struct Doubt
{
	float distance, focal_length;
} Doubt;

#define MAX_DOUBTS 4

/*
 * Lesser mistakes leave a frame that is possible, but whose view is unusually wide or narrow, or in
 * which the meshes would be very small or very large. Writes the usual ones, and returns how many.
 */
int list_doubts(const Locator *locator, const DepthImage *frame, float distance,
				Doubt doubts[MAX_DOUBTS]);

/* In scratch memory. */
DepthImage corrected_frame(const DepthImage *frame, Doubt doubt);

/* For a frame in which the meshes are found only once it is corrected. */
__attribute__((noreturn)) void fail_doubt(const DepthImage *frame, float distance, Doubt doubt,
										  int found);
