#include "image/photo.h"

#include "formats/image/jpeg.h"
#include "formats/image/png.h"
#include "formats/image/pnm.h"
#include "formats/table.h"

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
	const Format *format = format_to_read(HOLDS_PHOTO, file, NULL);

	if (strcmp(format->name, "png") == 0)
		return from_png(file, background);
	return strcmp(format->name, "jpeg") == 0 ? jpeg_read(file) : from_pnm(file);
}
