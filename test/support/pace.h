/* VLFeat's work on one 256 x 256 view with the thesis's recipe: the pace that benchmarks race. */
#pragma once

#include "support/vlfeat.h"

typedef struct Pace
{
	int count;
	Image *views;
	Gaussians gaussians;
} Pace;

/* One view each of `count` generated shapes, and 128 words that VLFeat fits to them. */
Pace pace_create(int count);

/* Dense SIFT and the Fisher vector of each view of a Pace. */
void pace_run(void *arg);
