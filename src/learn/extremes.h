/* The largest and the smallest value of each number over the views of a mesh. */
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

/* A VectorSink whose argument is the Extremes. It skips blank views. */
void extremes_add(const ShapeVec *vec, void *arg);

/* Scales the values to unit length, and returns them. */
const float *extremes_finish(Extremes *extremes);
