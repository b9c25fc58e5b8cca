#include "formats/image/npy.h"

#include <stdio.h>
#include <stdlib.h>

#include "formats/signs.h"
#include "image/limits.h"

#define MAGIC_BYTES 6
#define MAX_HEADER_BYTES 65535

static Bytes
find_header(Bytes file)
{
	if (file.size < 12 || !starts_with(file, NPY_MAGIC))
		fail(BAD_DATA, "NumPy file is truncated");

	int version = file.data[MAGIC_BYTES];
	size_t start = version == 1 ? 10 : 12;
	size_t size = 0;

	if (version < 1 || version > 3)
		fail(UNSUPPORTED, "NumPy file has format version %d, and only 1 to 3 are read", version);
	for (size_t i = start; i > 8; i--)
		size = size << 8 | file.data[i - 1];
	if (size > file.size - start)
		fail(BAD_DATA, "NumPy file is truncated");
	if (size > MAX_HEADER_BYTES)
		fail(PAST_LIMIT, "NumPy header is longer than %d bytes", MAX_HEADER_BYTES);
	return (Bytes){file.data + start, size};
}

/* Where the value of a key in the header's dictionary starts. */
static const char *
find_value(const char *header, const char *key)
{
	const char *at = strstr(header, key);

	if (!at || !(at = strchr(at, ':')))
		fail(BAD_DATA, "invalid NumPy file: its header has no \"%s\"", key);
	return at + 1 + strspn(at + 1, " ");
}

static SampleType
parse_type(const char *text)
{
	char order, kind, size;

	if (sscanf(text, "%*1['\"]%c%c%c", &order, &kind, &size) == 3)
	{
		SampleType type = {kind == 'b' ? 'u' : kind, size - '0', order == '>'};

		if (sample_type_supported(type) && text[4] == text[0])
			return type;
	}
	fail_hint(UNSUPPORTED, "Save it with numpy.save(file, depth.astype('float32')).",
			  "NumPy array does not hold plain integers or floats");
}

static Shape
parse_shape(const char *text)
{
	Shape shape = {0};

	if (*text++ != '(')
		fail(BAD_DATA, "invalid NumPy file: its shape is not a tuple");
	for (char *end; *(text += strspn(text, ", L")) != ')'; text = end)
	{
		int64_t length = strtoll(text, &end, 10);

		if (end == text || length < 0 || shape.axes == MAX_AXES)
			fail(BAD_DATA, "invalid NumPy file: its shape is not up to %d whole numbers", MAX_AXES);
		shape.length[shape.axes++] = length;
	}
	return shape;
}

/* Drops axes of length 1, from the last, while there are more than two. */
static Shape
squeeze(Shape shape)
{
	for (int axis = shape.axes - 1; axis >= 0 && shape.axes > 2; axis--)
		if (shape.length[axis] == 1)
			memmove(&shape.length[axis], &shape.length[axis + 1],
					(size_t) (--shape.axes - axis) * sizeof(int64_t));
	return shape;
}

/*
 * A row for each point: x, y and z, perhaps with an intensity, a normal or a colour. Some programs
 * save the transpose. Only N x 3 is taken for points however few its rows.
 */
static bool
is_point_list(int64_t rows, int64_t columns)
{
	const int64_t most_fields = 10, least_points = 64;

	return (columns == 3 && rows > 3) ||
		   (MIN(rows, columns) >= 3 && MIN(rows, columns) <= most_fields &&
			MAX(rows, columns) >= least_points);
}

NpyArray
npy_open(Bytes file)
{
	Bytes header = find_header(file);
	char *text = memcpy(scratch_zero(header.size + 1, 1), header.data, header.size);
	SampleType type = parse_type(find_value(text, "descr"));
	Shape shape = squeeze(parse_shape(find_value(text, "shape")));
	const uint8_t *data = header.data + header.size;

	return (NpyArray){type, shape, *find_value(text, "fortran_order") == 'T', header,
					  (Bytes){data, (size_t) (file.data + file.size - data)}};
}

Samples
npy_read(Bytes file)
{
	NpyArray array = npy_open(file);
	SampleType type = array.type;
	Shape shape = array.shape;
	int64_t channels = shape.axes == 3 ? shape.length[2] : 1;

	if (shape.axes < 2 || shape.axes > 3 || channels < 1 || channels > MAX_CHANNELS)
		fail_hint(BAD_DATA, "Save one image to a file, with the shape (height, width).",
				  "NumPy array has %d %s, and is not one image", shape.axes,
				  shape.axes == 1 ? "axis" : "axes");
	if (shape.axes == 2 && is_point_list(shape.length[0], shape.length[1]) &&
		!find_header_note(array.header))
		fail_hint(BAD_DATA, "Read it with cloud_read().",
				  "NumPy array of %lld x %lld is a list of points, not an image",
				  (long long) shape.length[0], (long long) shape.length[1]);
	image_check_size("NumPy array", shape.length[1], shape.length[0]);

	Samples samples = dense_samples(array.data.data, (int) shape.length[1], (int) shape.length[0],
									(int) channels, type);

	if ((size_t) (samples.y_step * samples.height) > array.data.size)
		fail(BAD_DATA, "NumPy file is truncated");
	if (array.fortran_order)
	{
		samples.y_step = type.size;
		samples.x_step = samples.y_step * samples.height;
		for (int channel = 0; channel < channels; channel++)
			samples.channel_offset[channel] = channel * samples.x_step * samples.width;
	}
	samples.note = find_header_note(array.header);
	return samples;
}

Bytes
npy_write(const Samples *samples)
{
	char channels[16] = "";
	char header[512];

	if (samples->channels > 1)
		(void) snprintf(channels, sizeof(channels), ", %d", samples->channels);

	int used =
		snprintf(header, sizeof(header),
				 "{'descr': '<%c%d', 'fortran_order': False, 'shape': (%d, %d%s), }%s%.300s",
				 samples->type.kind, samples->type.size, samples->height, samples->width, channels,
				 samples->note ? " # " NOTE_KEYWORD " " : "", samples->note ? samples->note : "");
	uint16_t size = (uint16_t) (ROUND_UP(10 + used + 1, 64) - 10);
	Writer writer = {0};

	write_raw(&writer, NPY_MAGIC "\1\0", MAGIC_BYTES + 2);
	write_raw(&writer, &size, sizeof(size));
	write_raw(&writer, header, (size_t) used);
	memset(write_space(&writer, (size_t) (size - used - 1)), ' ', (size_t) (size - used - 1));
	write_raw(&writer, "\n", 1);
	write_raw(&writer, samples->first, (size_t) (samples->y_step * samples->height));
	return writer_bytes(&writer);
}
