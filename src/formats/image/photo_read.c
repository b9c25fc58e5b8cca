/* Hands a photo file to its format's reader, and brings the samples to 8-bit RGB. */
#include "image/photo.h"

#include "base/importer.h"
#include "formats/image/imported.h"
#include "formats/image/jpeg.h"
#include "formats/image/orientation.h"
#include "formats/image/png.h"
#include "formats/image/pnm.h"
#include "formats/table.h"

static bool
has_alpha(const Raster *raster)
{
	return raster->channels % 2 == 0;
}

/*
 * Cameras put 8, 10, 12 or 14 bits in the low end of 16, and the file does not say so. This takes
 * the fewest that hold every sample. It would brighten a true 16-bit photo that nowhere reaches a
 * quarter of white; one that was widened from 8 bits, by repeating each byte, is known by that.
 */
static int
bits_in_use(const Raster *raster)
{
	size_t channels = (size_t) raster->channels, length = (size_t) raster->width * channels;
	unsigned any = 0, unrepeated = 0;
	int bits = 8;

	for (size_t y = 0; y < (size_t) raster->height; y++, check_interrupts())
	{
		const uint16_t *row = (const uint16_t *) raster->samples + y * length;

		for (size_t c = 0; c < channels - has_alpha(raster); c++)
			for (size_t i = c; i < length; i += channels)
			{
				any |= row[i];
				unrepeated |= (row[i] ^ row[i] >> 8) & 0xff;
			}
	}
	while (any >> bits)
		bits += 2;
	return unrepeated ? bits : 16;
}

/* The same channels with 8 bits, of which 255 is white or opaque. */
static Raster
with_8_bits(Raster raster)
{
	if (raster.bits == 8 && (raster.white == 0 || raster.white == UINT8_MAX))
		return raster;

	bool unstated = raster.white == 0 || raster.white == UINT16_MAX;
	int bits = unstated && raster.bits == 16 ? bits_in_use(&raster) : raster.bits;
	bool cut = raster.white == 0 || bits < raster.bits;

	/* Cutting off the low bits is a product that is rounded down. */
	float step = cut ? ldexpf(1, 8 - bits) : 255 / (float) raster.white, half = cut ? 0 : 0.5F;
	size_t channels = (size_t) raster.channels, length = (size_t) raster.width * channels;
	uint8_t *levels = scratch_alloc((size_t) raster.height, length);
	const uint16_t *wide = raster.samples;
	const uint8_t *narrow = raster.samples;

	if (bits < raster.bits)
		debug_note("the photo's 16-bit samples are taken to hold %d bits", bits);
	for (size_t start = 0; start < (size_t) raster.height * length;
		 start += length, check_interrupts())
	{
		for (size_t i = start; i < start + length; i++)
			levels[i] = (uint8_t) MIN((raster.bits == 8 ? narrow[i] : wide[i]) * step + half, 255);

		/* Alpha has its full range, whatever the colours have. */
		for (size_t i = start + channels - 1; cut && has_alpha(&raster) && i < start + length;
			 i += channels)
			levels[i] = (uint8_t) (wide[i] >> 8);
	}
	return (Raster){raster.width, raster.height, raster.channels, 8, levels};
}

static Photo
from_raster(Raster stored, uint8_t background, bool premultiplied)
{
	Raster raster = with_8_bits(stored);
	Photo photo = {raster.width, raster.height, raster.samples};

	if (raster.channels == 3)
		return photo;

	const uint8_t *from = raster.samples;
	uint8_t *to = scratch_alloc(photo_area(&photo), 3);
	size_t colour_step = raster.channels >= 3;

	photo.rgb = to;
	for (int y = 0; y < raster.height; y++, check_interrupts())
		for (int x = 0; x < raster.width; x++, from += raster.channels, to += 3)
		{
			int alpha = has_alpha(&raster) ? from[raster.channels - 1] : 255;

			for (size_t c = 0; c < 3; c++)
				to[c] = from[c * colour_step];
			for (size_t c = 0; c < 3 && alpha != 255; c++)
				to[c] =
					MIN((to[c] * (premultiplied ? 255 : alpha) + background * (255 - alpha) + 127) /
							255,
						255);
		}
	return photo;
}

static Photo
from_importer(const char *job, Bytes file, uint8_t background)
{
	ImportedImage image = read_image_reply(run_importer(job, file));
	const Samples *samples = &image.samples;

	if (samples->type.kind != 'u' || samples->type.size > 2)
		fail(OUTSIDE_FAULT, "the importer's reply is not a photo");

	Raster raster = {samples->width,         samples->height, samples->channels,
					 8 * samples->type.size, samples->first,  .white = samples->white};
	Photo photo = from_raster(raster, background, image.premultiplied);

	return photo_upright(&photo, image.orientation);
}

Photo
photo_read(Bytes file, uint8_t background)
{
	const Format *format = format_to_read(HOLDS_PHOTO, file, NULL);

	if (format->job)
		return from_importer(format->job, file, background);
	if (strcmp(format->name, "jpeg") == 0)
		return jpeg_read(file);
	return from_raster(strcmp(format->name, "png") == 0 ? png_read(file) : pnm_read(file),
					   background, false);
}
