#include "formats/image/pnm.h"

#include "formats/signs.h"
#include "image/limits.h"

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
need_bytes(const Scanner *scanner, size_t count)
{
	if ((size_t) (scanner->end - scanner->at) < count)
		fail(BAD_DATA, "%s file is truncated", scanner->format);
}

static int
read_number(Scanner *scanner, const char *what, int max)
{
	int64_t value = 0;

	(void) scan_next_line(scanner);
	need_bytes(scanner, 1);
	for (; scanner->at < scanner->end && is_digit(*scanner->at) && value <= max; scanner->at++)
		value = 10 * value + (*scanner->at - '0');
	if (value > max ||
		(scanner->at < scanner->end && !is_space(*scanner->at) && *scanner->at != '#'))
		fail(BAD_DATA, "invalid %s file: %s is not a whole number from 0 to %d", scanner->format,
			 what, max);
	return (int) value;
}

static void
read_size(Scanner *scanner, int *width, int *height)
{
	*width = read_number(scanner, "its width", INT32_MAX);
	*height = read_number(scanner, "its height", INT32_MAX);
	image_check_size("image", *width, *height);
}

/*
 * One blank ends the header, or a Windows line end if the data is then just long enough. A comment
 * may stand between it and the last number.
 */
static const uint8_t *
raw_data(Scanner *scanner, size_t size)
{
	if (scan_peek(scanner, scanner->at) == '#')
		scan_skip_line(scanner);
	need_bytes(scanner, size + 1);

	bool two =
		(size_t) (scanner->end - scanner->at) == size + 2 && memcmp(scanner->at, "\r\n", 2) == 0;

	return scanner->at + (two ? 2 : 1);
}

static void
expect_last_sample(Scanner *scanner)
{
	(void) scan_next_line(scanner);
	if (scanner->at < scanner->end && is_digit(*scanner->at))
		fail(BAD_DATA, "%s file has more samples than its width and height allow", scanner->format);
}

static const void *
read_plain(Scanner *scanner, size_t count, int white)
{
	need_bytes(scanner, 2 * count);

	void *samples = scratch_alloc(count, white > UINT8_MAX ? 2 : 1);

	for (size_t i = 0; i < count; i++)
	{
		int value = read_number(scanner, "a sample", white);

		if (white > UINT8_MAX)
			((uint16_t *) samples)[i] = (uint16_t) value;
		else
			((uint8_t *) samples)[i] = (uint8_t) value;
		if (i % 65536 == 0)
			check_interrupts();
	}
	expect_last_sample(scanner);
	return samples;
}

static const void *
read_raw_samples(Scanner *scanner, size_t count, int white)
{
	const uint8_t *data = raw_data(scanner, white > UINT8_MAX ? 2 * count : count);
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
			 scanner->format, largest, white);
	return samples;
}

/* In a bitmap, 1 is black. */
static const void *
read_bitmap(Scanner *scanner, size_t width, size_t height, bool plain)
{
	size_t stride = (width + 7) / 8;
	const uint8_t *data = raw_data(scanner, plain ? width * height : stride * height);
	uint8_t *samples = scratch_alloc(height, width);

	for (size_t y = 0; y < height; y++, check_interrupts())
		for (size_t x = 0; x < width; x++)
			if (plain)
			{
				(void) scan_next_line(scanner);
				need_bytes(scanner, 1);
				if (*scanner->at != '0' && *scanner->at != '1')
					fail(BAD_DATA, "invalid PBM file: a sample is not 0 or 1");
				samples[y * width + x] = *scanner->at++ == '0';
			}
			else
				samples[y * width + x] = !packed_sample(data + y * stride, x, 1);
	return samples;
}

Raster
pnm_read(Bytes file)
{
	static const char *const names[] = {"PBM", "PGM", "PPM"};
	Scanner scanner = scanner_open(file, "PGM");
	int variant = take_netpbm_magic(&scanner) - '1';

	if (variant < 0 || variant > 5)
		fail(BAD_DATA, "not a PBM, PGM or PPM file");

	bool plain = variant < 3;
	bool bitmap = variant % 3 == 0;
	Raster raster = {.channels = variant % 3 == 2 ? 3 : 1};

	scanner.format = names[variant % 3];
	read_size(&scanner, &raster.width, &raster.height);
	raster.white = bitmap ? 1 : read_number(&scanner, "its maximum", UINT16_MAX);
	if (raster.white == 0)
		fail(BAD_DATA, "invalid %s file: its maximum is 0", scanner.format);
	raster.bits = raster.white > UINT8_MAX ? 16 : 8;
	raster.note = find_header_note((Bytes){file.data, (size_t) (scanner.at - file.data)});

	size_t count = (size_t) raster.width * (size_t) raster.height * (size_t) raster.channels;

	if (bitmap)
		raster.samples =
			read_bitmap(&scanner, (size_t) raster.width, (size_t) raster.height, plain);
	else
		raster.samples = (plain ? read_plain : read_raw_samples)(&scanner, count, raster.white);
	return raster;
}

/* Only the sign of this field matters: writers do not agree on what its size means. */
static bool
read_big_endian(Scanner *scanner)
{
	(void) scan_next_line(scanner);
	need_bytes(scanner, 1);

	uint8_t first = *scanner->at;

	if (first != '-' && first != '+' && first != '.' && !is_digit(first))
		fail(BAD_DATA, "invalid PFM file: its scale is not a number");
	while (scanner->at < scanner->end && !is_space(*scanner->at))
		scanner->at++;
	return first != '-';
}

Samples
pfm_read(Bytes file)
{
	Scanner scanner = scanner_open(file, "PFM");
	int channels = take_netpbm_magic(&scanner) == 'F' ? 3 : 1;
	int width, height;

	read_size(&scanner, &width, &height);

	SampleType type = {'f', 4, read_big_endian(&scanner)};
	Samples samples = dense_samples(NULL, width, height, channels, type);

	/* Rows run from the bottom up. */
	samples.first =
		raw_data(&scanner, (size_t) (samples.y_step * height)) + samples.y_step * (height - 1);
	samples.y_step = -samples.y_step;
	return samples;
}
