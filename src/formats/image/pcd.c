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
	int axis; /* 0 to 2 for x to z, 3 to 5 for the normal's, or else -1 */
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
	static const char *const axes[] = {"x", "y", "z", "normal_x", "normal_y", "normal_z"};

	for (header->field_count = 0; scan_more(scanner); header->field_count++)
	{
		Bytes name = scan_word(scanner);
		int axis = (int) COUNT_OF(axes) - 1;

		while (axis >= 0 && !word_is(name, axes[axis]))
			axis--;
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

/*
 * Gives the samples three axes from `first` on, if all are there. Returns a point's size in bytes.
 */
static size_t
find_axes(const Header *header, int first, Samples *samples)
{
	size_t size = 0;
	unsigned found = 0;

	for (const Field *field = header->fields; field < header->fields + header->field_count; field++)
	{
		if (field->axis >= first && field->axis < first + 3)
		{
			if (!sample_type_supported(field->type) || field->count != 1 ||
				(found && (field->type.kind != samples->type.kind ||
						   field->type.size != samples->type.size)))
				fail(UNSUPPORTED, "x, y and z of a PCD file must each be one number, of one type");
			samples->type = field->type;
			samples->channel_offset[field->axis - first] = (ptrdiff_t) size;
			found |= 1U << (field->axis - first);
		}
		size += (size_t) field->type.size * field->count;
	}
	samples->channels = found == 7 ? 3 : 0;
	return size;
}

static const double *
read_ascii(Scanner *scanner, const Header *header, size_t count, size_t columns)
{
	scanner_trim(scanner);
	if ((size_t) (scanner->end - scanner->at) < 6 * count)
		fail(BAD_DATA, "PCD file is truncated");

	double *points = scratch_alloc(count, columns * sizeof(double));

	for (size_t i = 0; i < count; i++)
	{
		if (!scan_next_line(scanner))
			fail(BAD_DATA, "PCD file is truncated: it has %zu of %zu points", i, count);
		for (const Field *field = header->fields; field < header->fields + header->field_count;
			 field++)
			if (field->axis >= 0 && (size_t) field->axis < columns)
				points[columns * i + (size_t) field->axis] = scan_number(scanner);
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

static PcdCloud
read_body(Scanner *scanner, const Header *header)
{
	size_t count = (size_t) header->width * header->height;

	if (count > INT32_MAX || header->width > INT32_MAX || header->height > INT32_MAX)
		fail(PAST_LIMIT, "PCD file has more than %d points", INT32_MAX);
	if (header->points != 0 && header->points != count)
		fail(BAD_DATA, "invalid PCD file: POINTS is %u, but WIDTH and HEIGHT are %u and %u",
			 header->points, header->width, header->height);

	Samples blank = {(int) header->width, (int) header->height}, parts[2] = {blank, blank};
	size_t point_size = find_axes(header, 0, &parts[0]);
	Bytes data = binary_data(scanner);
	bool ascii = word_is(header->encoding, "ascii");
	bool compressed = word_is(header->encoding, "binary_compressed");

	if (parts[0].channels == 0)
		fail(BAD_DATA, "PCD file lacks one of the fields x, y and z");
	(void) find_axes(header, 3, &parts[1]);
	if (ascii)
	{
		size_t columns = parts[1].channels > 0 ? 6 : 3;

		data.data = (const uint8_t *) read_ascii(scanner, header, count, columns);
		point_size = columns * sizeof(double);
	}
	else if (compressed)
		data.data = decompress(data, count * point_size);
	else if (!word_is(header->encoding, "binary"))
		fail(BAD_DATA, "invalid PCD file: DATA is not ascii, binary or binary_compressed");
	else if (data.size < count * point_size)
		fail(BAD_DATA, "PCD file is truncated");
	for (int p = 0; p < 2; p++)
	{
		Samples *part = &parts[p];

		/* In compressed data each field is whole before the next. */
		for (int axis = 0; axis < 3; axis++)
			part->channel_offset[axis] =
				ascii ? (3 * p + axis) * (ptrdiff_t) sizeof(double)
					  : part->channel_offset[axis] * (ptrdiff_t) (compressed ? count : 1);
		part->type = ascii ? (SampleType){'f', 8} : part->type;
		part->first = data.data;
		part->x_step = compressed ? part->type.size : (ptrdiff_t) point_size;
		part->y_step = part->x_step * part->width;
	}
	return (PcdCloud){parts[0], parts[1]};
}

PcdCloud
pcd_read_cloud(Bytes file)
{
	Scanner scanner = scanner_open(text_in_utf8(file), "PCD");
	Header header = read_header(&scanner);

	/* Files older than version 0.6 give only POINTS. */
	if (header.width == 0 && header.height == 1)
		header.width = header.points;
	if (header.width == 0 || header.height == 0)
		fail(BAD_DATA, "PCD file has no points");
	return read_body(&scanner, &header);
}

Samples
pcd_read(Bytes file)
{
	Scanner scanner = scanner_open(text_in_utf8(file), "PCD");
	Header header = read_header(&scanner);

	if (header.height == 1 || header.width == 1)
		fail_hint(UNSUPPORTED,
				  "Read it with cloud_read(), or save it organised, as the sensor gave it.",
				  "PCD file is not organised: its points form one row, not an image");
	image_check_size("PCD file", header.width, header.height);
	return read_body(&scanner, &header).points;
}
