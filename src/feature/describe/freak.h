/*
 * FREAK (Alahi, Ortiz and Vandergheynst 2012): 43 overlapping fields that grow with their distance
 * from the centre, as in the retina. Of their 903 pairs, training keeps 512: those of the highest
 * variance that are little correlated with the ones already kept.
 */
#pragma once

#include "feature/feature.h"

extern const Descriptor freak_descriptor;
