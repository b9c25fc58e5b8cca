/* A crop whose size cannot be that of any known shape shows a wrong depth scale or focal length. */
#pragma once

#include "confirm/glimpse.h"

/* Of the shapes' views, as depth_object_size() measures them, in metres. */
typedef struct SizeRange
{
	float least, most;
} SizeRange;

#define NO_SIZES ((SizeRange){INFINITY, 0})

static inline void
sizes_add(SizeRange *sizes, double size)
{
	*sizes = (SizeRange){fminf(sizes->least, (float) size), fmaxf(sizes->most, (float) size)};
}

/* Names the likely cause. `factor` is how many times too large the distances are, or 0. */
__attribute__((noreturn)) void fail_size(const Glimpse *glimpse, SizeRange sizes, double factor);

/* Fails if the crop is too far outside the range to be merely some other object. */
void require_possible_size(const Glimpse *glimpse, SizeRange sizes);
