#include "image/photo.h"

#include "image/filter.h"
#include "image/limits.h"

#define PHOTO_VERSION 1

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

static Photo
read_header(Bytes bytes, Reader *reader)
{
	Photo photo = {0};

	*reader = reader_open(bytes, "photo", PHOTO_VERSION);
	photo.width = read_int(reader, 1, MAX_IMAGE_SIDE);
	photo.height = read_int(reader, 1, MAX_IMAGE_SIDE);
	image_check_size("photo", photo.width, photo.height);
	return photo;
}

Photo
photo_decode_header(Bytes bytes)
{
	return read_header(bytes, &(Reader){0});
}

Photo
photo_decode(Bytes bytes)
{
	Reader reader;
	Photo photo = read_header(bytes, &reader);

	photo.rgb = read_array(&reader, photo_area(&photo), 3);
	reader_close(&reader);
	return photo;
}

Photo
photo_fit(const Photo *photo, int longer_side)
{
	int longer = MAX(photo->width, photo->height);

	return (Photo){MAX((photo->width * longer_side + longer / 2) / longer, 1),
				   MAX((photo->height * longer_side + longer / 2) / longer, 1)};
}

Image
photo_plane(const Photo *photo, const float weights[3], int width, int height)
{
	Image plane = scratch_image(width, height);

	check_interrupts();
	if (width == photo->width && height == photo->height)
	{
		Kernel(mix_channels)(photo->rgb, photo_area(photo), weights, plane.pixels);
		return plane;
	}

	ScratchMark mark = scratch_mark();
	Image whole = scratch_image(photo->width, photo->height);

	Kernel(mix_channels)(photo->rgb, photo_area(photo), weights, whole.pixels);
	memcpy(plane.pixels, image_resize(&whole, width, height).pixels,
		   image_area(&plane) * sizeof(float));
	scratch_release(mark);
	return plane;
}

Image
photo_channel(const Photo *photo, int channel, int width, int height)
{
	float weights[3] = {0};

	weights[channel] = 1;
	return photo_plane(photo, weights, width, height);
}

Photo
photo_shrink(const Photo *photo, int longer_side)
{
	if (MAX(photo->width, photo->height) <= longer_side)
		return *photo;

	Photo small = photo_fit(photo, longer_side);
	uint8_t *rgb = scratch_alloc(photo_area(&small), 3);

	for (int c = 0; c < 3; c++)
	{
		ScratchMark mark = scratch_mark();
		Image plane = photo_channel(photo, c, small.width, small.height);

		for (size_t i = 0; i < photo_area(&small); i++)
			rgb[3 * i + c] = (uint8_t) (255 * plane.pixels[i] + 0.5F);
		scratch_release(mark);
	}
	small.rgb = rgb;
	return small;
}
