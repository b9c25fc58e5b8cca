/* BRISK (Leutenegger, Chli and Siegwart 2011). */
#pragma once

#include "base/cpu.h"
#include "feature/feature.h"

/*
 * A keypoint's scale for each unit of the paper's t, the size of a pixel in its layer. FAST's
 * circle has radius 3 t, and a disc of radius r is a blob of sigma r / sqrt 2.
 */
#define BRISK_SIGMA 2.0F

/* Corners by the FAST test on a pyramid, refined in position and scale. */
extern const Detector brisk_detector;

/* 512 comparisons between near neighbours among 60 fields on four rings. */
extern const Descriptor brisk_descriptor;
