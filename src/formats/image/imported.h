/* Images that the importer decodes, on their way from it to the backend. */
#pragma once

#include "formats/image/samples.h"

typedef struct ImportedImage
{
	Samples samples;    /* dense, in the machine's byte order */
	int orientation;    /* as in EXIF */
	bool premultiplied; /* the colours are multiplied by alpha already */
} ImportedImage;

/* What an image job returns. */
Bytes image_reply(const ImportedImage *image);

/* Validates a reply fully. The result points into it. */
ImportedImage read_image_reply(Bytes reply);
