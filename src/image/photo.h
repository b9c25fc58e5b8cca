/* A colour image. */
#pragma once

#include "base/bytes.h"
#include "image/image.h"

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

/* Fails unless a photo may have this size. */
void photo_check_size(uint64_t width, uint64_t height);

Bytes photo_encode(const Photo *photo);

/* Validates fully. The result points into the bytes. */
Photo photo_decode(Bytes bytes);
