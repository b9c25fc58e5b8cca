/* A colour image. */
#pragma once

#include "base/bytes.h"
#include "image/image.h"

typedef struct Photo
{
	int width, height;
	const uint8_t *rgb; /* three bytes a pixel, row-major from the top left */
} Photo;

Bytes photo_encode(const Photo *photo);

/* Validates fully. The result points into the bytes. */
Photo photo_decode(Bytes bytes);
