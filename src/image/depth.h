/* A depth image: distances along the camera's axis, and the camera that measured them. */
#pragma once

#include "base/bytes.h"
#include "image/limits.h"

typedef enum Projection
{
	PROJECTION_UNKNOWN,      /* a file or array that came without intrinsics */
	PROJECTION_ORTHOGRAPHIC, /* rendered: a pixel is pixel_size wide at any distance */
	PROJECTION_PERSPECTIVE,  /* a sensor: distances in metres, with fx, fy, cx, cy */
} Projection;

typedef struct DepthImage
{
	Image distance; /* finite and positive, or 0 where there is no data */
	Projection projection;
	float pixel_size; /* in the unit of the distances */
	float fx, fy, cx, cy;
	float scale;   /* each distance is a 16-bit integer divided by this; 0 if that is not known */
	bool isolated; /* known to hold one object, however much it looks like a scene */

	/* A crop of a frame with no known camera keeps the one that was guessed for the frame: its
	 * projection here, and its numbers in the fields above. */
	Projection guess;
} DepthImage;

/* The projection that the camera's fields belong to, whether it is known or guessed. */
static inline Projection
depth_assumed_projection(const DepthImage *depth)
{
	return depth->projection != PROJECTION_UNKNOWN ? depth->projection : depth->guess;
}

/* Columns left to right - 1 and rows top to bottom - 1. */
typedef struct PixelBox
{
	int left, top, right, bottom;
} PixelBox;

/*
 * The stored form, which loses nothing: the size and camera; then runs, as 16-bit counts of pixels
 * without and with data, in reading order; then the data, as 16-bit integers if `scale` gives every
 * distance exactly, and as floats if not.
 */
Bytes depth_encode(const DepthImage *depth);

/* Validates fully. The pixels are in scratch memory. */
DepthImage depth_decode(Bytes bytes);

/* Only the size and the camera, from the first DEPTH_HEADER_BYTES of a value. */
#define DEPTH_HEADER_BYTES 40
DepthImage depth_decode_header(Bytes bytes);

/* Appends those bytes, for distances that are stored at this scale, or as floats if it is 0. */
void write_depth_header(Writer *writer, const DepthImage *depth, float scale);

/* The largest power of two, since those divide exactly, at which a distance fits 16 bits. */
float finest_scale(float farthest);

/* Encodes in 16 bits, which halves the stored size and suits a PNG. It uses up the pixels. */
Bytes depth_encode_rounded(DepthImage *depth);

/* Whether `scale` gives every distance exactly. */
bool depth_is_quantised(const DepthImage *depth);

/* The smallest box that holds all the data. It has no width if there is none. */
PixelBox depth_data_box(const DepthImage *depth);

/* A copy in scratch memory, whose camera sees the same points. */
DepthImage depth_crop(const DepthImage *depth, PixelBox box);

/* A copy in scratch memory with only the distances from `near` to `far`, ends included. Fails
 * unless near < far. */
DepthImage depth_clip(const DepthImage *depth, double near, double far);
