/*
 * Lays a crop on a likeness. Point pairs vote for motions, closest points refine the best of them,
 * and each of those is judged by what the camera would then have seen.
 */
#pragma once

#include "confirm/judge.h"

/*
 * The best fit. `radius` is the likeness's, in the unit of the crop's distances. If it is 0, the
 * size is free, and the search starts from those at which the crop is about a whole view.
 */
Fit lay_glimpse(const Glimpse *glimpse, const Likeness *likeness, double radius);
