#include "image/photo.h"

#include "formats/image/jpeg.h"
#include "formats/image/png.h"
#include "formats/image/pnm.h"

#define FORMATS_HINT "Convert it to PNG, JPEG, PPM or PGM."

typedef struct Signature
{
	const char *format;
	size_t offset;
	const char *start;
} Signature;

static const Signature other_formats[] = {
	{"GIF", 0, "GIF8"}, {"WebP", 8, "WEBP"}, {"HEIF or AVIF", 4, "ftyp"},
	{"TIFF", 0, "II*"}, {"TIFF", 0, "MM"},   {"BMP", 0, "BM"},
};

static Photo
from_png(Bytes file, uint8_t background)
{
	Raster raster = png_read(file, PNG_RGBA8);
	Photo photo = {raster.width, raster.height, raster.samples};
	uint8_t *pixels = (uint8_t *) raster.samples;

	for (size_t i = 0; i < photo_area(&photo); i++)
	{
		uint8_t from[4];

		memcpy(from, pixels + 4 * i, 4);
		for (int c = 0; c < 3 && from[3] != 255; c++)
			from[c] = (from[c] * from[3] + background * (255 - from[3]) + 127) / 255;
		memcpy(pixels + 3 * i, from, 4);
	}
	return photo;
}

static Photo
from_pnm(Bytes file)
{
	Raster raster = pnm_read(file);
	Photo photo = {raster.width, raster.height, raster.samples};

	if (raster.channels == 3 && raster.white == 255)
		return photo;

	uint8_t *rgb = scratch_alloc(photo_area(&photo), 3);
	float step = 255 / (float) raster.white;

	for (size_t i = 0; i < 3 * photo_area(&photo); i++)
	{
		size_t at = raster.channels == 3 ? i : i / 3;
		int sample = raster.bits == 8 ? ((const uint8_t *) raster.samples)[at]
									  : ((const uint16_t *) raster.samples)[at];

		rgb[i] = (uint8_t) ((float) sample * step + 0.5F);
	}
	photo.rgb = rgb;
	return photo;
}

Photo
photo_read(Bytes file, uint8_t background)
{
	if (file.size == 0)
		fail(BAD_DATA, "photo file is empty");
	if (png_recognise(file))
		return from_png(file, background);
	if (jpeg_recognise(file))
		return jpeg_read(file);
	if (pnm_recognise(file))
		return from_pnm(file);
	for (size_t i = 0; i < COUNT_OF(other_formats); i++)
	{
		const Signature *other = &other_formats[i];
		size_t length = strlen(other->start);

		if (file.size >= other->offset + length &&
			memcmp(file.data + other->offset, other->start, length) == 0)
			fail_hint(UNSUPPORTED, FORMATS_HINT, "cannot read a photo from a %s file",
					  other->format);
	}
	fail_hint(BAD_DATA, FORMATS_HINT, "file is not a photo in a known format");
}
