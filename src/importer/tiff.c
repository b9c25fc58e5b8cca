/* The first image of a TIFF file, through libtiff. */
#include "importer/jobs.h"

#include <stdio.h>
#include <tiffio.h>

#include "formats/image/npy.h"
#include "image/limits.h"

typedef struct Source
{
	Bytes file;
	uint64_t position;
	char error[256];
} Source;

/* Strips are read as tiles that are as wide as the image. */
typedef struct Blocks
{
	bool tiled;
	uint32_t width, height;
	int planes; /* each block holds one channel if this is not 1 */
} Blocks;

static tmsize_t
read_source(thandle_t handle, void *buffer, tmsize_t size)
{
	Source *source = handle;

	if (source->position >= source->file.size)
		return 0;
	size = MIN(size, (tmsize_t) (source->file.size - source->position));
	memcpy(buffer, source->file.data + source->position, (size_t) size);
	source->position += (uint64_t) size;
	return size;
}

static toff_t
size_of_source(thandle_t handle)
{
	return ((Source *) handle)->file.size;
}

static toff_t
seek_source(thandle_t handle, toff_t offset, int whence)
{
	Source *source = handle;

	source->position = offset + (whence == SEEK_CUR   ? source->position
								 : whence == SEEK_END ? source->file.size
													  : 0);
	return source->position;
}

static int
close_source(thandle_t handle)
{
	return 0;
}

static __attribute__((format(printf, 3, 0))) void
keep_error(thandle_t handle, const char *module, const char *format, va_list arguments)
{
	Source *source = handle;

	if (source && !source->error[0])
		(void) vsnprintf(source->error, sizeof(source->error), format, arguments);
}

static __attribute__((noreturn)) void
reject(const Source *source)
{
	fail(BAD_DATA, "invalid or truncated TIFF file: %s", source->error);
}

static uint16_t
short_field(TIFF *tiff, uint32_t tag)
{
	uint16_t value = UINT16_MAX;

	TIFFGetFieldDefaulted(tiff, tag, &value);
	return value;
}

static uint32_t
long_field(TIFF *tiff, uint32_t tag)
{
	uint32_t value = 0;

	TIFFGetFieldDefaulted(tiff, tag, &value);
	return value;
}

static Samples
describe(TIFF *tiff)
{
	uint32_t width = long_field(tiff, TIFFTAG_IMAGEWIDTH);
	uint32_t height = long_field(tiff, TIFFTAG_IMAGELENGTH);
	int bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
	int channels = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
	int format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
	int colours = short_field(tiff, TIFFTAG_PHOTOMETRIC);
	SampleType type = {format == SAMPLEFORMAT_IEEEFP ? 'f'
					   : format == SAMPLEFORMAT_INT  ? 'i'
													 : 'u',
					   bits / 8};

	image_check_size("TIFF image", width, height);
	if (colours > PHOTOMETRIC_RGB && colours != UINT16_MAX)
		fail_hint(BAD_DATA, "Save the sensor's own values instead, in one channel.",
				  "TIFF image is in colour: a colourised depth map has lost its distances");
	if (bits % 8 != 0 || !sample_type_supported(type) || format > SAMPLEFORMAT_VOID ||
		channels < 1 || channels > MAX_CHANNELS)
		fail_hint(UNSUPPORTED, "Save it with one channel of 16-bit integers or 32-bit floats.",
				  "TIFF image has an unusual kind of pixel: %d x %d bits", channels, bits);
	if (short_field(tiff, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT)
		fail_hint(UNSUPPORTED, "Save it with its first row at the top.",
				  "TIFF image is stored turned or mirrored");
	return dense_samples(NULL, (int) width, (int) height, channels, type);
}

static Blocks
describe_blocks(TIFF *tiff, const Samples *samples)
{
	Blocks blocks = {TIFFIsTiled(tiff), (uint32_t) samples->width,
					 MIN(long_field(tiff, TIFFTAG_ROWSPERSTRIP), (uint32_t) samples->height), 1};

	if (blocks.tiled)
	{
		blocks.width = long_field(tiff, TIFFTAG_TILEWIDTH);
		blocks.height = long_field(tiff, TIFFTAG_TILELENGTH);
	}
	if (short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
		blocks.planes = samples->channels;
	image_check_size("TIFF tile", blocks.width, blocks.height);
	return blocks;
}

static void
read_block(TIFF *tiff, const Blocks *blocks, uint32_t left, uint32_t top, uint16_t plane,
		   const Samples *samples)
{
	ScratchMark mark = scratch_mark();
	size_t step = (size_t) (samples->x_step / blocks->planes);
	uint32_t rows = MIN(blocks->height, (uint32_t) samples->height - top);
	uint32_t columns = MIN(blocks->width, (uint32_t) samples->width - left);
	tmsize_t size = (tmsize_t) (step * blocks->width * (blocks->tiled ? blocks->height : rows));
	uint8_t *block = scratch_alloc((size_t) size, 1);

	if ((blocks->tiled
			 ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block, size)
			 : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, size)) != size)
		reject(TIFFClientdata(tiff));
	for (size_t y = 0; y < rows; y++)
	{
		const uint8_t *from = block + y * blocks->width * step;
		uint8_t *to = (uint8_t *) samples->first + (ptrdiff_t) (top + y) * samples->y_step +
					  left * samples->x_step + samples->channel_offset[plane];

		if (blocks->planes == 1)
			memcpy(to, from, columns * step);
		else
			for (uint32_t x = 0; x < columns; x++)
				memcpy(to + x * samples->x_step, from + x * step, step);
	}
	scratch_release(mark);
}

Bytes
import_tiff(Bytes file)
{
	Source source = {file};

	TIFFSetWarningHandler(NULL);
	TIFFSetErrorHandler(NULL);
	TIFFSetErrorHandlerExt(keep_error);

	TIFF *tiff = TIFFClientOpen("image", "rm", &source, read_source, read_source, seek_source,
								close_source, size_of_source, NULL, NULL);

	if (!tiff)
		reject(&source);

	Samples samples = describe(tiff);
	Blocks blocks = describe_blocks(tiff, &samples);

	allocate_samples(&samples);
	for (int plane = 0; plane < blocks.planes; plane++)
		for (uint32_t top = 0; top < (uint32_t) samples.height; top += blocks.height)
			for (uint32_t left = 0; left < (uint32_t) samples.width; left += blocks.width)
				read_block(tiff, &blocks, left, top, (uint16_t) plane, &samples);
	return npy_write(&samples);
}
