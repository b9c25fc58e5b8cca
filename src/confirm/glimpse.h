/* A crop of one object, prepared to be laid on many likenesses. */
#pragma once

#include "match/votes.h"
#include "segment/isolate.h"

/* Lengths are in the unit of the distances. */
typedef struct Glimpse
{
	Image object, surroundings;
	Lens object_lens, surroundings_lens;
	bool boxed; /* it is from a plain box, so not all of `object` need be the object */
	size_t count;
	Surfel *surfels; /* each prefix of them is a sample by their chances */
	float *chances;  /* that each is the object's */
	Ball ball;       /* the mean of the likely ones, and their root mean square distance from it */
	Voters voters;
	double pixel;     /* the width of one there */
	double tolerance; /* how far from the true surface a surfel may lie */
	double noise;     /* in pixel widths */
} Glimpse;

/*
 * The images hold data. Returns false if the object has too few pixels to tell. Most of it is in
 * scratch memory, and glimpse_free() frees the rest.
 */
bool glimpse_create(const Isolation *crop, Glimpse *glimpse);
void glimpse_free(const Glimpse *glimpse);

/*
 * Writes at most so many surfels from a grid over the data, each from a plane through the pixels
 * around it, and returns how many. The normals face the camera. The noise is in pixel widths.
 */
size_t sample_surfels(const Image *image, const Lens *lens, float noise, size_t most, Surfel *out);

/* Always in the same way. */
void shuffle_surfels(Surfel *surfels, size_t count);

Ball surfels_ball(const Surfel *surfels, size_t count);
