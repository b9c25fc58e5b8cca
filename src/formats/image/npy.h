/* NumPy's .npy files, versions 1 to 3. */
#pragma once

#include "base/bytes.h"
#include "formats/image/samples.h"

#define MAX_AXES 8

typedef struct Shape
{
	int axes;
	int64_t length[MAX_AXES];
} Shape;

/* An array of numbers or booleans. Its data may be too short for its shape. */
typedef struct NpyArray
{
	SampleType type;
	Shape shape; /* without axes of length 1, while there are more than two */
	bool fortran_order;
	Bytes header, data;
} NpyArray;

NpyArray npy_open(Bytes file);

/*
 * An image, in either order. Its shape is (height, width), with or without
 * channels last, and with any further axes of length 1. The result points into the file.
 */
Samples npy_read(Bytes file);

/* Dense, little-endian samples. A note goes in a comment after the header's dictionary. */
Bytes npy_write(const Samples *samples);
