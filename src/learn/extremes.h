/* Max and min pooling: the largest and the smallest value of each number over a mesh's views. */
#pragma once

#include "encoder/shapevec.h"

typedef struct Extremes
{
	int dim;
	int views;
	float *values; /* dim largest, then dim smallest */
} Extremes;

/* In scratch memory. */
Extremes extremes_create(int dim);

/* It skips blank views. */
void extremes_add(Extremes *extremes, const ShapeVec *vec);

/* Scales the values to unit length, and returns them. */
const float *extremes_finish(Extremes *extremes);
