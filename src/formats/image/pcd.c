#include "formats/image/pcd.h"

#include <ctype.h>
#include <liblzf/lzf.h>

#include "formats/text/scanner.h"
#include "image/limits.h"

#define MAX_FIELDS 64
#define MAX_FIELD_COUNT 4096

/* The longest match of LZF takes 3 bytes and gives 264. */
#define MAX_LZF_RATIO 88

typedef struct Field
{
	int axis; /* 0 to 2 for x to z, or else -1 */
	SampleType type;
	uint32_t count;
} Field;

typedef struct Header
{
	Field fields[MAX_FIELDS];
	int field_count;
	uint32_t width, height, points;
	Bytes encoding;
} Header;

static void
read_names(Scanner *scanner, Header *header)
{
	for (header->field_count = 0; scan_more(scanner); header->field_count++)
	{
		Bytes name = scan_word(scanner);
		int axis = word_is(name, "x") ? 0 : word_is(name, "y") ? 1 : word_is(name, "z") ? 2 : -1;

		if (header->field_count == MAX_FIELDS)
			fail(PAST_LIMIT, "PCD file has more than %d fields", MAX_FIELDS);
		header->fields[header->field_count] = (Field){axis, {'f', 4}, 1};
	}
}

static int
read_up_to(Scanner *scanner, const char *what, uint32_t max)
{
	uint32_t value = scan_count(scanner, what);

	if (value < 1 || value > max)
		fail(BAD_DATA, "invalid PCD file: %s is %u, not from 1 to %u", what, value, max);
	return (int) value;
}

static void
read_field_line(Scanner *scanner, Header *header, Bytes keyword)
{
	for (Field *field = header->fields; field < header->fields + header->field_count; field++)
		if (word_is(keyword, "size"))
			field->type.size = read_up_to(scanner, "a field's size", 8);
		else if (word_is(keyword, "count"))
			field->count = (uint32_t) read_up_to(scanner, "a field's count", MAX_FIELD_COUNT);
		else if (word_is(keyword, "type"))
		{
			if (!scan_more(scanner))
				scanner_expected(scanner, "a field's type");
			field->type.kind = (char) tolower(*scan_word(scanner).data);
		}
}

static Header
read_header(Scanner *scanner)
{
	Header header = {.height = 1};

	while (!header.encoding.data)
	{
		if (!scan_next_line(scanner))
			fail(BAD_DATA, "PCD file is truncated: it has no DATA line");

		Bytes keyword = scan_word(scanner);

		if (word_is(keyword, "fields"))
			read_names(scanner, &header);
		else if (word_is(keyword, "width"))
			header.width = scan_count(scanner, "the width");
		else if (word_is(keyword, "height"))
			header.height = scan_count(scanner, "the height");
		else if (word_is(keyword, "points"))
			header.points = scan_count(scanner, "the number of points");
		else if (word_is(keyword, "data"))
			header.encoding = scan_word(scanner);
		else
			read_field_line(scanner, &header, keyword);
		scan_skip_line(scanner);
	}
	return header;
}

/* Finds x, y and z, and returns the size of a point in bytes. */
static size_t
find_axes(const Header *header, Samples *samples)
{
	size_t size = 0;
	unsigned found = 0;

	for (const Field *field = header->fields; field < header->fields + header->field_count; field++)
	{
		if (field->axis >= 0)
		{
			if (!sample_type_supported(field->type) || field->count != 1 ||
				(found && (field->type.kind != samples->type.kind ||
						   field->type.size != samples->type.size)))
				fail(UNSUPPORTED, "x, y and z of a PCD file must each be one number, of one type");
			samples->type = field->type;
			samples->channel_offset[field->axis] = (ptrdiff_t) size;
			found |= 1U << field->axis;
		}
		size += (size_t) field->type.size * field->count;
	}
	if (found != 7)
		fail(BAD_DATA, "PCD file lacks one of the fields x, y and z");
	return size;
}

static const float *
read_ascii(Scanner *scanner, const Header *header, size_t count)
{
	scanner_trim(scanner);
	if ((size_t) (scanner->end - scanner->at) < 6 * count)
		fail(BAD_DATA, "PCD file is truncated");

	float *points = scratch_alloc(3 * count, sizeof(float));

	for (size_t i = 0; i < count; i++)
	{
		if (!scan_next_line(scanner))
			fail(BAD_DATA, "PCD file is truncated: it has %zu of %zu points", i, count);
		for (const Field *field = header->fields; field < header->fields + header->field_count;
			 field++)
			if (field->axis >= 0)
				points[3 * i + (size_t) field->axis] = (float) scan_number(scanner);
			else
				for (uint32_t k = 0; k < field->count && scan_more(scanner); k++)
					scan_skip_word(scanner);
		if (scan_more(scanner))
			scanner_expected(scanner, "the end of a point");
	}
	if (scan_next_line(scanner))
		fail(BAD_DATA, "PCD file has more points than its WIDTH and HEIGHT allow");
	return points;
}

static const uint8_t *
decompress(Bytes data, size_t size)
{
	uint32_t sizes[2]; /* compressed, and not */

	if (data.size < sizeof(sizes))
		fail(BAD_DATA, "PCD file is truncated");
	memcpy(sizes, data.data, sizeof(sizes));
	if (sizes[0] > data.size - sizeof(sizes))
		fail(BAD_DATA, "PCD file is truncated");
	image_check_bytes("PCD file", size);
	if (sizes[1] != size || size > (size_t) sizes[0] * MAX_LZF_RATIO)
		fail(BAD_DATA, "invalid PCD file: its compressed data has the wrong size for its points");

	uint8_t *plain = scratch_alloc(size, 1);

	if (lzf_decompress(data.data + sizeof(sizes), sizes[0], plain, sizes[1]) != size)
		fail(BAD_DATA, "invalid PCD file: its compressed data is damaged");
	return plain;
}

/* What follows the line end at hand. */
static Bytes
binary_data(const Scanner *scanner)
{
	size_t left = (size_t) (scanner->end - scanner->at);
	size_t line_end = left >= 2 && memcmp(scanner->at, "\r\n", 2) == 0 ? 2 : MIN(left, 1);

	return (Bytes){scanner->at + line_end, left - line_end};
}

static void
check_shape(const Header *header)
{
	if (header->height == 1 || header->width == 1)
		fail_hint(UNSUPPORTED,
				  "Save the cloud organised, as the sensor gave it, or as a depth image.",
				  "PCD file is not organised: its points form one row, not an image");
	image_check_size("PCD file", header->width, header->height);
	if (header->points != 0 && header->points != header->width * header->height)
		fail(BAD_DATA, "invalid PCD file: POINTS is %u, but WIDTH and HEIGHT are %u and %u",
			 header->points, header->width, header->height);
}

Samples
pcd_read(Bytes file)
{
	Scanner scanner = scanner_open(text_in_utf8(file), "PCD");
	Header header = read_header(&scanner);

	check_shape(&header);

	Samples samples = {(int) header.width, (int) header.height, 3};
	size_t count = (size_t) header.width * header.height;
	size_t point_size = find_axes(&header, &samples);
	Bytes data = binary_data(&scanner);

	if (word_is(header.encoding, "ascii"))
		return dense_samples(read_ascii(&scanner, &header, count), samples.width, samples.height, 3,
							 (SampleType){'f', 4});
	if (word_is(header.encoding, "binary"))
	{
		if (data.size < count * point_size)
			fail(BAD_DATA, "PCD file is truncated");
		samples.first = data.data;
		samples.x_step = (ptrdiff_t) point_size;
	}
	else if (word_is(header.encoding, "binary_compressed"))
	{
		/* Here each field is whole before the next. */
		samples.first = decompress(data, count * point_size);
		samples.x_step = samples.type.size;
		for (int axis = 0; axis < 3; axis++)
			samples.channel_offset[axis] *= (ptrdiff_t) count;
	}
	else
		fail(BAD_DATA, "invalid PCD file: DATA is not ascii, binary or binary_compressed");
	samples.y_step = samples.x_step * samples.width;
	return samples;
}
