/* Depth images, masks and photos in files that their formats' own libraries write. */
#include "support/unit.h"

#include <spng.h>
#include <sys/mman.h>
#include <tiffio.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "formats/image/depth_file.h"
#include "formats/image/npy.h"
#include "formats/image/png.h"
#include "peers/exr_files.h"
#include "support/meshes.h"
#include "support/pictures.h"

#define SIDE 32 /* of the photos */
#define AREA ((size_t) SIDE * SIDE)
#define MASK_WIDTH 11
#define MASK_HEIGHT 9

enum
{
	EXR_ZIP = 3,
	EXR_B44 = 6,
	EXR_DWAA = 8,
	EXR_DWAB = 9
};

static DepthImage
depth_of(Bytes file, Bytes mask, const char *options)
{
	Settings settings = {0};

	settings_suggest(&settings, options);
	return depth_read(file, NULL, mask, &settings);
}

static void
read_depth(void *file)
{
	(void) depth_of(*(Bytes *) file, (Bytes){0}, "");
}

static void
read_photo(void *file)
{
	(void) photo_read(*(Bytes *) file, 0);
}

static void
assert_exr_ramp(const ExrPart *parts, int count, const int data[4], const int display[4])
{
	Bytes file = exr_file(parts, count, data, display);
	Image image = depth_of(file, (Bytes){0}, "").distance;

	assert_int_equal(image.width, display[2] - display[0] + 1);
	assert_int_equal(image.height, display[3] - display[1] + 1);
	for (int y = display[1]; y <= display[3]; y++)
		for (int x = display[0]; x <= display[2]; x++)
			assert_near(image_row(&image, y - display[1])[x - display[0]],
						x >= data[0] && x <= data[2] && y >= data[1] && y <= data[3]
							? 1 + x / 8.0 + y / 2.0
							: 0,
						0);
	file.size -= 9;
	assert_fails(read_depth, &file, "truncated");
}

static const int whole[] = {0, 0, 39, 35};

static void
exr_depth_is_found_in_any_part(void **state)
{
	const ExrPart files[][2] = {
		{{"colour", "R G B A", ""}, {"second", "Z", "Z"}},
		{{"normal", "X Y Z", ""}, {"second", "Z", "Z", .tiled = true}},
		{{"colour", "R G B", ""}, {"layer", "View.Depth.Z View.Mist.Z", "View.Depth.Z"}},
		{{"colour", "Y", ""}, {"Depth", "R G B A", "R G B"}},
	};

	for (size_t i = 0; i < COUNT_OF(files); i++)
		assert_exr_ramp(files[i], 2, whole, whole);
}

static void
exr_data_lies_in_its_display_window(void **state)
{
	const int windows[][4] = {{20, 4, 27, 9}, {-2, -1, 44, 40}, {30, 30, 50, 50}, {50, 2, 60, 5}};

	for (size_t i = 0; i < 2 * COUNT_OF(windows); i++)
		assert_exr_ramp(&(ExrPart){"a", "Z", "Z", .tiled = i % 2, EXR_ZIP}, 1, windows[i / 2],
						whole);
	assert_exr_ramp(&(ExrPart){"a", "Z", "Z"}, 1, whole, (int[]){5, 6, 50, 20});
}

static void
exr_compression_must_spare_the_depth(void **state)
{
	for (int compression = EXR_B44; compression <= EXR_DWAB; compression++)
	{
		ExrPart lossy = {"a", compression < EXR_DWAA ? "Z" : "Y", "", true,
						 .compression = compression};
		Bytes file = exr_file(&lossy, 1, whole, whole);

		assert_exr_ramp(&(ExrPart){"a", "R G B Z", "Z", .compression = compression}, 1, whole,
						whole);
		assert_fails(read_depth, &file, "damaged its channel");
	}
}

/* Each row starts a byte, and the highest bit comes first. */
static Bytes
packed(const uint16_t *values, size_t length, size_t rows, int bits)
{
	size_t stride = (length * bits + 7) / 8;
	uint8_t *bytes = mem_zero(rows, stride);

	if (bits == 16)
		return (Bytes){memcpy(bytes, values, rows * stride), rows * stride};
	for (size_t y = 0; y < rows; y++)
		for (size_t bit = 0; bit < length * bits; bit++)
			bytes[y * stride + bit / 8] |=
				(values[y * length + bit / bits] >> (bits - 1 - bit % bits) & 1) << (7 - bit % 8);
	return (Bytes){bytes, rows * stride};
}

typedef struct TiffKind
{
	int width, height, channels, bits, photometric, compression, orientation, alpha;
} TiffKind;

/* Its palette, if it has one, goes from black to red. */
static Bytes
tiff_file(TiffKind kind, const uint16_t *values)
{
	int descriptor = memfd_create("tiff", 0);
	TIFF *tiff = TIFFFdOpen(descriptor, "tiff", "w");
	Bytes data = packed(values, (size_t) kind.width * kind.channels, kind.height, kind.bits);
	uint16_t reds[256], zeros[256] = {0};

	for (int i = 0; i < 256; i++)
		reds[i] = (uint16_t) (257 * i);
	TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, kind.width);
	TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, kind.height);
	TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, kind.channels);
	TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, kind.bits);
	TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, kind.photometric);
	TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
	TIFFSetField(tiff, TIFFTAG_COMPRESSION, MAX(kind.compression, COMPRESSION_NONE));
	TIFFSetField(tiff, TIFFTAG_ORIENTATION, MAX(kind.orientation, ORIENTATION_TOPLEFT));
	if (kind.photometric == PHOTOMETRIC_PALETTE)
		TIFFSetField(tiff, TIFFTAG_COLORMAP, reds, zeros, zeros);
	if (kind.alpha)
		TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){(uint16_t) kind.alpha});
	assert_true(TIFFWriteEncodedStrip(tiff, 0, (void *) data.data, (tmsize_t) data.size) > 0);
	assert_true(TIFFFlush(tiff));

	Bytes file = file_contents(formatted("/proc/self/fd/%d", descriptor));

	TIFFClose(tiff);
	return file;
}

static Bytes
mask_png(const uint16_t *values, int bits, struct spng_plte *palette, bool interlaced)
{
	spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
	Bytes data = packed(values, MASK_WIDTH, MASK_HEIGHT, bits), file;
	int error;

	spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
	spng_set_ihdr(context,
				  &(struct spng_ihdr){MASK_WIDTH, MASK_HEIGHT, (uint8_t) bits,
									  palette ? SPNG_COLOR_TYPE_INDEXED : SPNG_COLOR_TYPE_GRAYSCALE,
									  .interlace_method = interlaced});
	if (palette)
		spng_set_plte(context, palette);
	assert_int_equal(
		spng_encode_image(context, data.data, data.size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
	file.data = spng_get_png_buffer(context, &file.size, &error);
	spng_ctx_free(context);
	return file;
}

/* With the options, the mask must keep the pixels that have the value; with -1, all but 0. */
static void
assert_keeps(Bytes mask, const char *options, const uint16_t *values, int value)
{
	uint16_t metre[MASK_WIDTH * MASK_HEIGHT];

	for (size_t i = 0; i < COUNT_OF(metre); i++)
		metre[i] = 1000;

	Bytes file = png_write(&(Raster){MASK_WIDTH, MASK_HEIGHT, 1, 16, metre});
	const float *pixels = depth_of(file, mask, options).distance.pixels;

	for (size_t i = 0; i < COUNT_OF(metre); i++)
		assert_near(pixels[i], value < 0 ? values[i] > 0 : values[i] == value, 0);
}

static void
masks_of_few_bits_and_palettes_give_their_labels(void **state)
{
	Rng rng = {1};

	for (int bits = 1; bits <= 8; bits *= 2)
	{
		int count = MIN(1 << bits, 20), label = count / 2;
		uint16_t values[MASK_WIDTH * MASK_HEIGHT];
		struct spng_plte colours = {count}, greys = {count};
		TiffKind tiff = {MASK_WIDTH, MASK_HEIGHT, 1, bits, PHOTOMETRIC_MINISBLACK};
		TiffKind indexed = {MASK_WIDTH, MASK_HEIGHT, 1, bits, PHOTOMETRIC_PALETTE};

		for (size_t i = 0; i < COUNT_OF(values); i++)
			values[i] = (uint16_t) rng_below(&rng, count);
		for (int i = 1; i < count; i++)
		{
			colours.entries[i] = (struct spng_plte_entry){9 * i, 200, 0};
			greys.entries[i] = (struct spng_plte_entry){3 * i, 3 * i, 3 * i};
		}

		Bytes masks[] = {mask_png(values, bits, NULL, false), mask_png(values, bits, NULL, true),
						 mask_png(values, bits, &colours, false), tiff_file(tiff, values),
						 tiff_file(indexed, values)};

		for (size_t i = 0; i < COUNT_OF(masks); i++)
		{
			assert_keeps(masks[i], formatted("mask_label=%d", label), values, label);
			assert_keeps(masks[i], "", values, -1);
		}

		/* An optimiser may have made these from an 8-bit mask, whose levels still count. */
		assert_keeps(masks[0], formatted("mask_label=%d", label * 255 / ((1 << bits) - 1)), values,
					 label);
		assert_keeps(mask_png(values, bits, &greys, false), formatted("mask_label=%d", 3 * label),
					 values, label);
		assert_fails(read_depth, &masks[4], "colourised");
	}
}

/* The photo's samples, with so many bits. */
static uint16_t *
widened(const uint8_t *levels, size_t count, int bits)
{
	uint16_t *values = mem_alloc(count, sizeof(uint16_t));

	for (size_t i = 0; i < count; i++)
		values[i] = (uint16_t) (levels[i] * ((1 << bits) - 1) / 255);
	return values;
}

static void
assert_photo(Bytes file, const uint8_t *rgb, int tolerance)
{
	Photo photo = photo_read(file, 255);

	assert_true(photo.width == SIDE && photo.height == SIDE);
	for (size_t i = 0; i < 3 * AREA; i++)
		assert_near(photo.rgb[i], rgb[i], tolerance);
}

static void
photos_of_10_to_16_bits_keep_their_brightness(void **state)
{
	const uint8_t *rgb = colour_collage(SIDE, 1).rgb;

	for (int bits = 8; bits <= 16; bits += 2)
	{
		uint16_t *values = widened(rgb, 3 * AREA, bits), rgba[AREA][4];
		Writer ppm = {0};

		append_text(&ppm, "P3 %d %d 65535\n", SIDE, SIDE);
		for (size_t i = 0; i < 3 * AREA; i++)
		{
			append_text(&ppm, "%d\n", values[i]);
			rgba[i / 3][i % 3] = values[i];
			rgba[i / 3][3] = UINT16_MAX;
		}
		assert_photo(writer_bytes(&ppm), rgb, 1);
		assert_photo(png_write(&(Raster){SIDE, SIDE, 3, 16, values}), rgb, 1);
		assert_photo(png_write(&(Raster){SIDE, SIDE, 4, 16, rgba}), rgb, 1);
		assert_photo(
			tiff_file((TiffKind){SIDE, SIDE, 3, 16, PHOTOMETRIC_RGB, COMPRESSION_LZW}, values), rgb,
			1);
		assert_photo(tiff_file((TiffKind){SIDE, SIDE, 3, bits, PHOTOMETRIC_RGB}, values), rgb, 1);
	}

	/* A dark photo that was widened from 8 bits stays dark. */
	assert_int_equal(photo_read(png_write(&(Raster){1, 1, 1, 16, (uint16_t[]){0x0909}}), 0).rgb[0],
					 9);
}

static void
tiff_photos_come_in_many_kinds(void **state)
{
	const struct
	{
		TiffKind kind;
		uint16_t values[8];
		uint8_t rgb[6];
		int width;
	} cases[] = {
		{{2, 1, 1, 8, PHOTOMETRIC_PALETTE}, {5, 200}, {5, 0, 0, 200, 0, 0}, 2},
		{{2, 1, 1, 1, PHOTOMETRIC_MINISWHITE, COMPRESSION_CCITTFAX4}, {0, 1}, {255, 255, 255}, 2},
		{{2, 1, 1, 4, PHOTOMETRIC_MINISBLACK}, {1, 15}, {17, 17, 17, 255, 255, 255}, 2},
		{{2, 1, 4, 8, PHOTOMETRIC_SEPARATED}, {255, 0, 55, 0, 0, 0, 0, 255}, {0, 255, 200}, 2},
		{{2, 1, 2, 8, PHOTOMETRIC_MINISBLACK, .alpha = EXTRASAMPLE_UNASSALPHA},
		 {9, 255, 100, 51},
		 {9, 9, 9, 224, 224, 224},
		 2},
		{{2, 1, 2, 8, PHOTOMETRIC_MINISBLACK, .alpha = EXTRASAMPLE_ASSOCALPHA},
		 {9, 255, 20, 51},
		 {9, 9, 9, 224, 224, 224},
		 2},
		{{2, 1, 1, 8, PHOTOMETRIC_PALETTE, 0, ORIENTATION_LEFTBOT},
		 {5, 200},
		 {200, 0, 0, 5, 0, 0},
		 1},
		{{2, 1, 1, 8, PHOTOMETRIC_MINISBLACK, 0, ORIENTATION_TOPRIGHT}, {0, 8}, {8, 8, 8}, 2},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		Bytes file = tiff_file(cases[i].kind, cases[i].values);
		Photo photo = photo_read(file, 255);

		assert_int_equal(photo.width, cases[i].width);
		assert_memory_equal(photo.rgb, cases[i].rgb, 6);
		file.size = 20;
		assert_fails(read_photo, &file, "truncated");
	}
}

static void
webp_photos_are_read_and_turned(void **state)
{
	static const uint8_t exif[] = "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0";
	const uint8_t *rgb = colour_collage(SIDE, 1).rgb;
	uint8_t *data, half_turned[AREA][3], flat[3 * AREA];
	Bytes file = {.size = WebPEncodeLosslessRGB(rgb, SIDE, SIDE, 3 * SIDE, &data)};
	WebPMux *mux = WebPMuxCreate(&(WebPData){data, file.size}, true);
	WebPData turned;

	file.data = data;
	assert_photo(file, rgb, 0);
	file.size -= 20;
	assert_fails(read_photo, &file, "truncated");

	for (size_t i = 0; i < AREA; i++)
		memcpy(half_turned[AREA - 1 - i], rgb + 3 * i, 3);
	assert_int_equal(WebPMuxSetChunk(mux, "EXIF", &(WebPData){exif, sizeof(exif)}, true),
					 WEBP_MUX_OK);
	assert_int_equal(WebPMuxAssemble(mux, &turned), WEBP_MUX_OK);
	assert_photo((Bytes){turned.bytes, turned.size}, *half_turned, 0);

	file.size = WebPEncodeRGB(memset(flat, 90, sizeof(flat)), SIDE, SIDE, 3 * SIDE, 90, &data);
	file.data = data;
	assert_photo(file, flat, 2);
}

static void
a_list_of_points_is_no_image(void **state)
{
	const int shapes[][3] = {{3, 4, 1},   {3, 500, 1}, {3, 20000, 1}, {6, 500, 1},
							 {4, 500, 1}, {500, 3, 1}, {1, 500, 3}};
	const float *values = mem_zero(60000, sizeof(float));

	for (size_t i = 0; i < COUNT_OF(shapes); i++)
	{
		Samples points =
			dense_samples(values, shapes[i][0], shapes[i][1], shapes[i][2], (SampleType){'f', 4});
		Bytes file = npy_write(&points);

		assert_fails(read_depth, &file, "list of points");
	}

	/* Our own files say that they are images. */
	Bytes narrow = depth_write(&(DepthImage){{3, 500, (float *) values}}, "npy", 0);

	assert_int_equal(depth_of(narrow, (Bytes){0}, "").distance.height, 500);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(exr_depth_is_found_in_any_part),
		cmocka_unit_test(exr_data_lies_in_its_display_window),
		cmocka_unit_test(exr_compression_must_spare_the_depth),
		cmocka_unit_test(masks_of_few_bits_and_palettes_give_their_labels),
		cmocka_unit_test(photos_of_10_to_16_bits_keep_their_brightness),
		cmocka_unit_test(tiff_photos_come_in_many_kinds),
		cmocka_unit_test(webp_photos_are_read_and_turned),
		cmocka_unit_test(a_list_of_points_is_no_image),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
