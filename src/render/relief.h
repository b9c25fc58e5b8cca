/* Lights a square image of distances. It is shaded at a larger size and shrunk, to smooth edges. */
#pragma once

#include "image/image.h"

typedef struct Relief
{
	Image distance;
	float pixel_size; /* at the object's distance */
	bool noisy;
} Relief;

/* The size at which to make a relief for a picture of a given size. */
static inline int
shaded_size(int size)
{
	return size * (size <= 256 ? 3 : 2);
}

/* 1 where there is data, and else 0. Both return scratch memory. */
Image relief_cover(const Relief *relief);

/* The brightness, from 0 to 1. */
Image relief_light(const Relief *relief, const Image *cover);
