#include "formats/image/orientation.h"

#include <libexif/exif-data.h>

int
exif_orientation(Bytes segment)
{
	ExifData *exif = segment.data ? exif_data_new_from_data(segment.data, segment.size) : NULL;

	if (!exif)
		return 1;

	const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
	int orientation = 1;

	if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
		orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
	else if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
		orientation = exif_get_slong(entry->data, exif_data_get_byte_order(exif));
	exif_data_unref(exif);
	return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

/* Orientations 1 to 4 are mirrored in neither axis, x, both and y; 5 to 8 are transposed first. */
Photo
photo_upright(const Photo *stored, int orientation)
{
	if (orientation <= 1)
		return *stored;

	bool transposed = orientation > 4;
	int mirror = (orientation - 1) % 4;
	int width = transposed ? stored->height : stored->width;
	int height = transposed ? stored->width : stored->height;
	uint8_t *rgb = scratch_alloc(photo_area(stored), 3);

	/* The stored pixel (x, y) goes to first + x * across + y * along. */
	ptrdiff_t right = mirror == 1 || mirror == 2 ? -1 : 1, down = mirror >= 2 ? -width : width;
	ptrdiff_t first = (right < 0 ? width - 1 : 0) + (down < 0 ? -down * (height - 1) : 0);
	ptrdiff_t across = transposed ? down : right, along = transposed ? right : down;
	const uint8_t *from = stored->rgb;

	for (ptrdiff_t y = 0; y < stored->height; y++, check_interrupts())
		for (ptrdiff_t x = 0; x < stored->width; x++, from += 3)
			memcpy(rgb + 3 * (first + x * across + y * along), from, 3);
	return (Photo){width, height, rgb};
}
