/* A colour image. */
#pragma once

#include "base/bytes.h"
#include "base/cpu.h"
#include "image/image.h"

/* The version, width and height that start a stored photo. */
#define PHOTO_HEADER_BYTES 12

typedef struct Photo
{
	int width, height;
	const uint8_t *rgb; /* three bytes a pixel, row-major from the top left */
} Photo;

static inline size_t
photo_area(const Photo *photo)
{
	return (size_t) photo->width * (size_t) photo->height;
}

Bytes photo_encode(const Photo *photo);

/* Validates fully. The result points into the bytes. */
Photo photo_decode(Bytes bytes);

/* The size alone, from the first PHOTO_HEADER_BYTES. */
Photo photo_decode_header(Bytes bytes);

/*
 * Reads a file, upright. What is transparent shows the grey level `background`.
 * The result is in scratch memory, or points into the file.
 */
Photo photo_read(Bytes file, uint8_t background);

/* The size at which a photo keeps its shape and has this longer side. It has no pixels. */
Photo photo_fit(const Photo *photo, int longer_side);

/* A weighted sum of red, green and blue, each from 0 to 1, at a new size. In scratch memory. */
Image photo_plane(const Photo *photo, const float weights[3], int width, int height);

/* Red, green or blue alone. */
Image photo_channel(const Photo *photo, int channel, int width, int height);

/* The photo itself if neither side is longer than this, or else a copy in scratch memory. */
Photo photo_shrink(const Photo *photo, int longer_side);

DECLARE_KERNEL(void, mix_channels,
			   (const uint8_t *rgb, size_t count, const float weights[3], float *out));
