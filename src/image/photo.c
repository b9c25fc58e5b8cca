#include "image/photo.h"

#define PHOTO_VERSION 1

void
photo_check_size(uint64_t width, uint64_t height)
{
	if (width == 0 || height == 0)
		fail(BAD_DATA, "photo has no pixels");
	if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE || width * height > MAX_IMAGE_PIXELS)
		fail_hint(PAST_LIMIT, "Scale the photo down before loading it.",
				  "photo of %llu x %llu pixels is past the limit of %d a side and %d in all",
				  (unsigned long long) width, (unsigned long long) height, MAX_IMAGE_SIDE,
				  MAX_IMAGE_PIXELS);
}

Bytes
photo_encode(const Photo *photo)
{
	Writer writer = {0};

	write_u32(&writer, PHOTO_VERSION);
	write_u32(&writer, photo->width);
	write_u32(&writer, photo->height);
	write_array(&writer, photo->rgb, photo_area(photo), 3);
	return writer_bytes(&writer);
}

Photo
photo_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "photo", PHOTO_VERSION);
	Photo photo;

	photo.width = read_int(&reader, 1, MAX_IMAGE_SIDE);
	photo.height = read_int(&reader, 1, MAX_IMAGE_SIDE);
	photo_check_size(photo.width, photo.height);
	photo.rgb = read_array(&reader, photo_area(&photo), 3);
	reader_close(&reader);
	return photo;
}
