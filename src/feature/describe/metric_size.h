/*
 * The size of the object, which the other descriptors ignore: a Gaussian bump on a logarithmic
 * scale, so that two vectors are near if the ratio of their sizes is near 1.
 */
#pragma once

#include "feature/feature.h"

extern const GlobalDescriptor metric_size_descriptor;
