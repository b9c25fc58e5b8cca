#include "formats/image/pnm.h"

#include "image/limits.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct Cursor
{
	const uint8_t *at, *end;
	const char *format;
} Cursor;

static bool
is_space(uint8_t c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool
is_digit(uint8_t c)
{
	return c >= '0' && c <= '9';
}

static void
skip_blanks(Cursor *cursor)
{
	for (bool comment = false; cursor->at < cursor->end; cursor->at++)
	{
		uint8_t c = *cursor->at;

		comment = c == '#' || (comment && c != '\n' && c != '\r');
		if (!comment && !is_space(c))
			break;
	}
}

/* The character after the opening P, or 0. */
static uint8_t
read_magic(Cursor *cursor, Bytes file)
{
	cursor->at = file.data;
	cursor->end = file.data + file.size;
	if (file.size >= 3 && memcmp(file.data, BYTE_ORDER_MARK, 3) == 0)
		cursor->at += 3;
	skip_blanks(cursor);
	if (cursor->end - cursor->at < 3 || cursor->at[0] != 'P' ||
		!(is_space(cursor->at[2]) || cursor->at[2] == '#'))
		return 0;
	cursor->at += 2;
	return cursor->at[-1];
}

bool
pnm_recognise(Bytes file)
{
	uint8_t magic = read_magic(&(Cursor){0}, file);

	return magic >= '1' && magic <= '6';
}

bool
pfm_recognise(Bytes file)
{
	uint8_t magic = read_magic(&(Cursor){0}, file);

	return magic == 'f' || magic == 'F';
}

static void
need_bytes(const Cursor *cursor, size_t count)
{
	if ((size_t) (cursor->end - cursor->at) < count)
		fail(BAD_DATA, "%s file is truncated", cursor->format);
}

static int
read_number(Cursor *cursor, const char *what, int max)
{
	int64_t value = 0;

	skip_blanks(cursor);
	need_bytes(cursor, 1);
	for (; cursor->at < cursor->end && is_digit(*cursor->at) && value <= max; cursor->at++)
		value = 10 * value + (*cursor->at - '0');
	if (value > max || (cursor->at < cursor->end && !is_space(*cursor->at) && *cursor->at != '#'))
		fail(BAD_DATA, "invalid %s file: %s is not a whole number from 0 to %d", cursor->format,
			 what, max);
	return (int) value;
}

static void
read_size(Cursor *cursor, int *width, int *height)
{
	*width = read_number(cursor, "its width", INT32_MAX);
	*height = read_number(cursor, "its height", INT32_MAX);
	image_check_size("image", *width, *height);
}

/* One blank ends the header, or a Windows line end if the data is then just long enough. */
static const uint8_t *
raw_data(Cursor *cursor, size_t size)
{
	need_bytes(cursor, size + 1);

	bool two =
		(size_t) (cursor->end - cursor->at) == size + 2 && memcmp(cursor->at, "\r\n", 2) == 0;

	return cursor->at + (two ? 2 : 1);
}

static void
expect_last_sample(Cursor *cursor)
{
	skip_blanks(cursor);
	if (cursor->at < cursor->end && is_digit(*cursor->at))
		fail(BAD_DATA, "%s file has more samples than its width and height allow", cursor->format);
}

static const void *
read_plain(Cursor *cursor, size_t count, int white)
{
	need_bytes(cursor, 2 * count);

	void *samples = scratch_alloc(count, white > UINT8_MAX ? 2 : 1);

	for (size_t i = 0; i < count; i++)
	{
		int value = read_number(cursor, "a sample", white);

		if (white > UINT8_MAX)
			((uint16_t *) samples)[i] = (uint16_t) value;
		else
			((uint8_t *) samples)[i] = (uint8_t) value;
		if (i % 65536 == 0)
			check_interrupts();
	}
	expect_last_sample(cursor);
	return samples;
}

static const void *
read_raw_samples(Cursor *cursor, size_t count, int white)
{
	const uint8_t *data = raw_data(cursor, white > UINT8_MAX ? 2 * count : count);
	const void *samples = data;
	uint16_t largest = 0;

	if (white > UINT8_MAX)
	{
		uint16_t *wide = scratch_alloc(count, sizeof(uint16_t));

		for (size_t i = 0; i < count; i++)
		{
			wide[i] = (uint16_t) (data[2 * i] << 8 | data[2 * i + 1]);
			largest = MAX(largest, wide[i]);
		}
		samples = wide;
	}
	else
		for (size_t i = 0; i < count; i++)
			largest = MAX(largest, data[i]);
	if (largest > white)
		fail(BAD_DATA, "invalid %s file: a sample is %d, past its stated maximum of %d",
			 cursor->format, largest, white);
	return samples;
}

/* In a bitmap, 1 is black. */
static const void *
read_bitmap(Cursor *cursor, size_t width, size_t height, bool plain)
{
	size_t stride = (width + 7) / 8;
	const uint8_t *data = raw_data(cursor, plain ? width * height : stride * height);
	uint8_t *samples = scratch_alloc(height, width);

	for (size_t y = 0; y < height; y++, check_interrupts())
		for (size_t x = 0; x < width; x++)
			if (plain)
			{
				skip_blanks(cursor);
				need_bytes(cursor, 1);
				if (*cursor->at != '0' && *cursor->at != '1')
					fail(BAD_DATA, "invalid PBM file: a sample is not 0 or 1");
				samples[y * width + x] = *cursor->at++ == '0';
			}
			else
				samples[y * width + x] = !(data[y * stride + x / 8] & 0x80 >> x % 8);
	return samples;
}

Raster
pnm_read(Bytes file)
{
	static const char *const names[] = {"PBM", "PGM", "PPM"};
	Cursor cursor;
	int variant = read_magic(&cursor, file) - '1';

	if (variant < 0 || variant > 5)
		fail(BAD_DATA, "not a PBM, PGM or PPM file");

	bool plain = variant < 3;
	bool bitmap = variant % 3 == 0;
	Raster raster = {.channels = variant % 3 == 2 ? 3 : 1};

	cursor.format = names[variant % 3];
	read_size(&cursor, &raster.width, &raster.height);
	raster.white = bitmap ? 1 : read_number(&cursor, "its maximum", UINT16_MAX);
	if (raster.white == 0)
		fail(BAD_DATA, "invalid %s file: its maximum is 0", cursor.format);
	raster.bits = raster.white > UINT8_MAX ? 16 : 8;
	raster.note = find_header_note((Bytes){file.data, (size_t) (cursor.at - file.data)});

	size_t count = (size_t) raster.width * (size_t) raster.height * (size_t) raster.channels;

	if (bitmap)
		raster.samples = read_bitmap(&cursor, (size_t) raster.width, (size_t) raster.height, plain);
	else
		raster.samples = (plain ? read_plain : read_raw_samples)(&cursor, count, raster.white);
	return raster;
}

/* Only the sign of this field matters: writers do not agree on what its size means. */
static bool
read_big_endian(Cursor *cursor)
{
	skip_blanks(cursor);
	need_bytes(cursor, 1);

	uint8_t first = *cursor->at;

	if (first != '-' && first != '+' && first != '.' && !is_digit(first))
		fail(BAD_DATA, "invalid PFM file: its scale is not a number");
	while (cursor->at < cursor->end && !is_space(*cursor->at))
		cursor->at++;
	return first != '-';
}

Samples
pfm_read(Bytes file)
{
	Cursor cursor = {.format = "PFM"};
	int channels = read_magic(&cursor, file) == 'F' ? 3 : 1;
	int width, height;

	read_size(&cursor, &width, &height);

	SampleType type = {'f', 4, read_big_endian(&cursor)};
	Samples samples = dense_samples(NULL, width, height, channels, type);

	/* Rows run from the bottom up. */
	samples.first =
		raw_data(&cursor, (size_t) (samples.y_step * height)) + samples.y_step * (height - 1);
	samples.y_step = -samples.y_step;
	return samples;
}
