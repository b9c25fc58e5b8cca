/* The first image of a TIFF file, through libtiff. */
#include "importer/images.h"

#include <stdio.h>
#include <tiffio.h>

#include "formats/image/imported.h"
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
	int bits;   /* of a stored sample */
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
					   (bits + 7) / 8};
	bool packed = bits % 8 != 0;

	image_check_size("TIFF image", width, height);
	if (colours > PHOTOMETRIC_PALETTE && colours != UINT16_MAX)
		fail_hint(BAD_DATA, "Save the sensor's own values instead, in one channel.",
				  "TIFF image is in colour: a colourised depth map has lost its distances");
	if ((packed && type.kind != 'u') || (packed && bits > 16) || !sample_type_supported(type) ||
		format > SAMPLEFORMAT_VOID || channels < 1 || channels > MAX_CHANNELS)
		fail_hint(UNSUPPORTED, "Save it with one channel of 16-bit integers or 32-bit floats.",
				  "TIFF image has an unusual kind of pixel: %d x %d bits", channels, bits);

	Samples samples = dense_samples(NULL, (int) width, (int) height, channels, type);

	samples.white = packed ? (1 << bits) - 1 : 0;
	samples.indexed = colours == PHOTOMETRIC_PALETTE;
	return samples;
}

static Blocks
describe_blocks(TIFF *tiff, const Samples *samples)
{
	Blocks blocks = {TIFFIsTiled(tiff), (uint32_t) samples->width,
					 MIN(long_field(tiff, TIFFTAG_ROWSPERSTRIP), (uint32_t) samples->height), 1,
					 short_field(tiff, TIFFTAG_BITSPERSAMPLE)};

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

/* Gives each sample of a packed row whole bytes. The result is in scratch memory. */
static const uint8_t *
unpack_row(const uint8_t *row, size_t count, int bits)
{
	void *samples = scratch_alloc(count, sizeof(uint16_t));

	for (size_t i = 0; i < count; i++)
		if (bits > 8)
			((uint16_t *) samples)[i] = (uint16_t) packed_sample(row, i, bits);
		else
			((uint8_t *) samples)[i] = (uint8_t) packed_sample(row, i, bits);
	return samples;
}

static void
read_block(TIFF *tiff, const Blocks *blocks, uint32_t left, uint32_t top, uint16_t plane,
		   const Samples *samples)
{
	ScratchMark mark = scratch_mark();
	size_t step = (size_t) (samples->x_step / blocks->planes);
	uint32_t rows = MIN(blocks->height, (uint32_t) samples->height - top);
	uint32_t columns = MIN(blocks->width, (uint32_t) samples->width - left);
	size_t row_samples = (size_t) blocks->width * (size_t) (samples->channels / blocks->planes);
	size_t stride = (row_samples * (size_t) blocks->bits + 7) / 8;
	tmsize_t size = (tmsize_t) (stride * (blocks->tiled ? blocks->height : rows));
	uint8_t *block = scratch_alloc((size_t) size, 1);

	if ((blocks->tiled
			 ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block, size)
			 : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, size)) != size)
		reject(TIFFClientdata(tiff));
	for (size_t y = 0; y < rows; y++)
	{
		const uint8_t *from = block + y * stride;
		uint8_t *to = (uint8_t *) samples->first + (ptrdiff_t) (top + y) * samples->y_step +
					  left * samples->x_step + samples->channel_offset[plane];

		if (blocks->bits % 8 != 0)
			from = unpack_row(from, row_samples, blocks->bits);
		if (blocks->planes == 1)
			memcpy(to, from, columns * step);
		else
			for (uint32_t x = 0; x < columns; x++)
				memcpy(to + x * samples->x_step, from + x * step, step);
	}
	scratch_release(mark);
}

static Samples
read_stored(TIFF *tiff)
{
	Samples samples = describe(tiff);
	Blocks blocks = describe_blocks(tiff, &samples);

	allocate_samples(&samples);
	for (int plane = 0; plane < blocks.planes; plane++)
		for (uint32_t top = 0; top < (uint32_t) samples.height; top += blocks.height)
			for (uint32_t left = 0; left < (uint32_t) samples.width; left += blocks.width)
				read_block(tiff, &blocks, left, top, (uint16_t) plane, &samples);
	return samples;
}

/* The library converts palettes, YCbCr, CMYK, Lab and inverted greys, to premultiplied RGBA. */
static Samples
read_converted(TIFF *tiff, int orientation)
{
	uint32_t width = long_field(tiff, TIFFTAG_IMAGEWIDTH);
	uint32_t height = long_field(tiff, TIFFTAG_IMAGELENGTH);
	char problem[1024];

	image_check_size("TIFF image", width, height);
	if (!TIFFRGBAImageOK(tiff, problem))
		fail_hint(UNSUPPORTED, "Save it as RGB or grey, with 8 or 16 bits.",
				  "cannot read this kind of TIFF file as a photo: %.200s", problem);

	Samples samples = dense_samples(NULL, (int) width, (int) height, 4, (SampleType){'u', 1});

	allocate_samples(&samples);

	/* Asking for the file's own orientation leaves it as stored. The library cannot transpose. */
	if (!TIFFReadRGBAImageOriented(tiff, width, height, (uint32_t *) samples.first, orientation,
								   true))
		reject(TIFFClientdata(tiff));
	return samples;
}

static TIFF *
open_tiff(Source *source)
{
	TIFFSetWarningHandler(NULL);
	TIFFSetErrorHandler(NULL);
	TIFFSetErrorHandlerExt(keep_error);

	TIFF *tiff = TIFFClientOpen("image", "rm", source, read_source, read_source, seek_source,
								close_source, size_of_source, NULL, NULL);

	if (!tiff)
		reject(source);
	return tiff;
}

Bytes
import_tiff(Bytes file)
{
	Source source = {file};
	TIFF *tiff = open_tiff(&source);

	/* It is not known which way round the user's intrinsics are. */
	if (short_field(tiff, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT)
		fail_hint(UNSUPPORTED, "Save it with its first row at the top.",
				  "TIFF image is stored turned or mirrored");
	return image_reply(&(ImportedImage){read_stored(tiff)});
}

Bytes
import_tiff_photo(Bytes file)
{
	Source source = {file};
	TIFF *tiff = open_tiff(&source);
	int orientation = short_field(tiff, TIFFTAG_ORIENTATION);
	int colours = short_field(tiff, TIFFTAG_PHOTOMETRIC);
	uint16_t extra_count = 0, *extras = NULL;

	if (short_field(tiff, TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT ||
		short_field(tiff, TIFFTAG_BITSPERSAMPLE) > 16)
		fail_hint(
			UNSUPPORTED, "Save a photo with 8 or 16 bits, or read distances with depth_read().",
			"TIFF image holds floats, signed numbers or more than 16 bits, and is not a photo");
	if (colours != PHOTOMETRIC_MINISBLACK && colours != PHOTOMETRIC_RGB)
		return image_reply(&(ImportedImage){read_converted(tiff, orientation), orientation, true});

	/* Converting would cut 16 bits to 8 before it is known how many are in use. */
	TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
	return image_reply(&(ImportedImage){read_stored(tiff), orientation,
										extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA});
}
