/* The table of detectors, and those that have no header of their own. */
#pragma once

#include "feature/feature.h"

extern const MethodTable detector_table;

/* Every "step" pixels of each octave, the centre of a patch that fits in it and is not flat. */
extern const Detector dense_detector;

/*
 * SIFT's (Lowe 2004): extrema of the difference of Gaussians, without those of low contrast or
 * along an edge.
 */
extern const Detector sift_detector;
