#include "formats/image/imported.h"

#include "image/limits.h"

#define REPLY_FORMAT 1

Bytes
image_reply(const ImportedImage *image)
{
	const Samples *samples = &image->samples;
	const int fields[] = {REPLY_FORMAT,        samples->width,     samples->height,
						  samples->channels,   samples->type.kind, samples->type.size,
						  samples->white,      samples->indexed,   image->orientation,
						  image->premultiplied};
	Writer writer = {0};

	write_array(&writer, fields, COUNT_OF(fields), sizeof(int));
	write_array(&writer, samples->first, (size_t) samples->height, (size_t) samples->y_step);
	return writer_bytes(&writer);
}

ImportedImage
read_image_reply(Bytes reply)
{
	Reader reader = reader_open(reply, "image from the importer", REPLY_FORMAT);
	int width = read_int(&reader, 1, MAX_IMAGE_SIDE);
	int height = read_int(&reader, 1, MAX_IMAGE_SIDE);
	int channels = read_int(&reader, 1, MAX_CHANNELS);
	SampleType type = {(char) read_int(&reader, 'a', 'z')};

	type.size = read_int(&reader, 1, 8);
	if (!sample_type_supported(type))
		reader_reject(&reader, "its samples are of an unknown type");
	image_check_size("image", width, height);

	ImportedImage image = {dense_samples(NULL, width, height, channels, type)};

	image.samples.white = read_int(&reader, 0, UINT16_MAX);
	image.samples.indexed = read_int(&reader, 0, 1);
	image.orientation = read_int(&reader, 0, 8);
	image.premultiplied = read_int(&reader, 0, 1);
	image.samples.first = read_array(&reader, (size_t) height, (size_t) image.samples.y_step);
	reader_close(&reader);
	return image;
}
