/*
 * Local colour statistics (Clinchant et al. 2007), on a dense grid: for each of a patch's 4x4
 * cells, the mean and the standard deviation of red, green and blue.
 */
#pragma once

#include "feature/feature.h"

extern const Descriptor colour_descriptor;
