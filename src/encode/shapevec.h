/* An encoding: numbers, and what they can be compared with. */
#pragma once

#include "base/bytes.h"

#define MAX_DIMENSIONS (1 << 20)

typedef enum Subject
{
	SUBJECT_VIEW, /* one depth image or photo, or numbers from an array */
	SUBJECT_MESH, /* all sides of a shape */
} Subject;

/* All zeros stands for a view in which the detector found nothing. */
typedef struct ShapeVec
{
	uint64_t encoder; /* the low half of its encoder's digest; 0 for numbers from an array */
	Subject subject;
	int dim;
	bool half; /* values are uint16_t halves, as encoders make them, and not floats */
	const void *values;
} ShapeVec;

Bytes shapevec_encode(const ShapeVec *vec);

/* Validates fully. The result points into the bytes. */
ShapeVec shapevec_decode(Bytes bytes);

/* Writes vec->dim floats. */
void shapevec_floats(const ShapeVec *vec, float *out);
