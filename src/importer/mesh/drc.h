/* A Draco mesh as arrays: in a file of its own, or as a primitive of a glTF file. */
#pragma once

#include "importer/common/request.h"

/* An attribute to take out. */
typedef struct DrcAttribute
{
	int64_t id; /* as glTF gives it */
	int width;
	bool normalised; /* as its accessor says: most encoders leave that out of the data */
	float *values;   /* for each point */
} DrcAttribute;

typedef struct Drc
{
	size_t points, triangle_count;
	uint32_t *triangles;
} Drc;

/* The arrays are scratch memory. */
Drc drc_decode(Bytes data, DrcAttribute *attributes, size_t count);
