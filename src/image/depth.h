/* A depth image: distances along the camera's axis, and the camera that measured them. */
#pragma once

#include "base/bytes.h"
#include "image/image.h"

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
} DepthImage;

Bytes depth_encode(const DepthImage *depth);

/* Validates fully. The pixels are in scratch memory. */
DepthImage depth_decode(Bytes bytes);
