/* The depth_image value, and depth files. */
#include <glob.h>
#include <stdio.h>

#include "formats/image/depth_file.h"
#include "formats/image/png.h"
#include "support/unit.h"

/* Each file in test/depth holds this ramp, as some other program wrote it. */
#define RAMP_WIDTH 20
#define RAMP_HEIGHT 17

static double
ramp(int x, int y)
{
	return x == 3 && y == 2 ? 0 : (1000 + 7 * x + 31 * y) / 1000.0;
}

typedef struct Request
{
	Bytes file;
	const char *options, *format;
	Bytes mask;
	DepthImage depth;
} Request;

static void
serve(void *arg)
{
	Request *request = arg;
	Settings settings = {0};

	settings_suggest(&settings, request->options ? request->options : "");
	request->depth = depth_read(request->file, request->format, request->mask, &settings);
}

static DepthImage
read_depth(Request request)
{
	serve(&request);
	if (!request.depth.distance.pixels)
		fail(BAD_DATA, "the reader gave no pixels");
	return request.depth;
}

#define TEXT(literal) ((Bytes){(const uint8_t *) (literal), sizeof(literal) - 1})
#define assert_refused(words, ...) assert_fails(serve, (&(Request){__VA_ARGS__}), words)

static Bytes
load(const char *path)
{
	FILE *file = fopen(path, "rb");
	uint8_t *data = mem_alloc(1 << 16, 1);

	assert_non_null(file);

	Bytes bytes = {data, fread(data, 1, 1 << 16, file)};

	assert_int_equal(fclose(file), 0);
	return bytes;
}

static void
assert_same_depth(const DepthImage *a, const DepthImage *b)
{
	assert_int_equal(a->distance.width, b->distance.width);
	assert_int_equal(a->distance.height, b->distance.height);
	assert_memory_equal(a->distance.pixels, b->distance.pixels,
						image_area(&a->distance) * sizeof(float));
}

/* Runs of every length, with some past what 16 bits count. */
static DepthImage
random_depth(Rng *rng, int round)
{
	int side = round % 8 == 0 ? 500 : 40;
	DepthImage depth = {
		scratch_image(1 + (int) rng_below(rng, side), 1 + (int) rng_below(rng, side)),
		round % 3,
		0.01F,
		500,
		510,
		20.5F,
		-3,
		.isolated = round % 5 == 0};
	double change = round % 8 == 0 ? 1e-5 : rng_uniform(rng);
	bool filled = round % 16 < 8;

	for (size_t i = 0; i < image_area(&depth.distance); i++)
	{
		filled ^= rng_uniform(rng) < change;
		depth.distance.pixels[i] = filled ? (float) rng_between(rng, 0.2, 9) : 0;
	}
	return depth;
}

static void
stored_form_loses_nothing(void **state)
{
	Rng rng = {1};

	for (int round = 0; round < 48; round++)
	{
		DepthImage depth = random_depth(&rng, round);

		depth.scale = 1000;
		if (round % 2 != 0)
			depth = depth_decode(depth_encode_rounded(&depth));

		Bytes first = depth_encode(&depth);

		EACH_CPU_LEVEL()
		{
			DepthImage again = depth_decode(first);

			assert_same_depth(&depth, &again);
			assert_memory_equal(depth_encode(&again).data, first.data, first.size);
			assert_true(again.projection == depth.projection && again.isolated == depth.isolated);
			assert_true(again.scale == (round % 2 != 0 ? depth.scale : 0) ||
						depth_data_box(&depth).right == 0);
		}
	}
}

static void
data_box_is_tight(void **state)
{
	Rng rng = {2};

	for (int round = 0; round < 200; round++)
	{
		DepthImage depth = {{70, 9, scratch_zero(70 * 9, sizeof(float))}};
		PixelBox box = {70, 9, 0, 0};

		for (int dot = 0; dot <= round % 6; dot++)
		{
			int x = (int) rng_below(&rng, 70), y = (int) rng_below(&rng, 9);

			image_row(&depth.distance, y)[x] = 1;
			box = (PixelBox){MIN(box.left, x), MIN(box.top, y), MAX(box.right, x + 1),
							 MAX(box.bottom, y + 1)};
		}
		EACH_CPU_LEVEL()
		{
			PixelBox found = depth_data_box(&depth);

			assert_memory_equal(&found, &box, sizeof(box));
		}
	}
}

static void
decode(void *bytes)
{
	(void) depth_decode(*(Bytes *) bytes);
}

static void
forged_values_are_refused(void **state)
{
	static const struct
	{
		int word;
		uint32_t bits;
		const char *message;
	} forgeries[] = {{1, 3, "do not cover"},   {3, 3, "projection"},
					 {5, 0, "camera"},         {4, 0x3f800000, "camera"},
					 {9, 0xbf800000, "scale"}, {10, UINT32_MAX, "truncated"},
					 {12, 0, "distance"},      {12, 0x7fc00000, "distance"}};
	DepthImage depth = {{2, 1, (float[]){0, 1.5F}}, PROJECTION_PERSPECTIVE, 0, 500, 500};

	for (size_t i = 0; i < COUNT_OF(forgeries); i++)
	{
		Bytes bytes = depth_encode(&depth);

		((uint32_t *) bytes.data)[forgeries[i].word] = forgeries[i].bits;
		assert_fails(decode, &bytes, forgeries[i].message);
	}
}

static void
every_format_gives_the_ramp(void **state)
{
	glob_t files;

	assert_int_equal(glob("test/depth/*", 0, NULL, &files), 0);
	for (size_t i = 0; i < files.gl_pathc; i++)
	{
		const char *path = files.gl_pathv[i];
		Bytes file = load(path);
		DepthImage depth = read_depth((Request){file});
		Failure failure;

		assert_true(depth.distance.width == RAMP_WIDTH && depth.distance.height == RAMP_HEIGHT);
		for (int y = 0; y < RAMP_HEIGHT; y++)
			for (int x = 0; x < RAMP_WIDTH; x++)
				assert_near(image_row(&depth.distance, y)[x], ramp(x, y),
							strstr(path, "half") || strstr(path, "f2") ? 5e-4 : 1e-6);
		if (strstr(path, ".pcd") || strstr(path, "cloud"))
			assert_near(fabs(depth.fx - 50.0) + fabs(depth.fy - 55.0) + fabs(depth.cx - 9.25) +
							fabs(depth.cy - 8.5),
						0, 0.01);
		else
			assert_int_equal(depth.projection, PROJECTION_UNKNOWN);
		assert_false(attempt(serve, &(Request){{file.data, file.size * 2 / 3}}, &failure));
		assert_non_null(strstr(failure.message, "truncated"));
	}
	globfree(&files);
}

static void
written_files_read_back(void **state)
{
	Rng rng = {3};

	for (int round = 1; round < 16; round++)
	{
		DepthImage depth = random_depth(&rng, round);

		depth = depth_decode(depth_encode_rounded(&depth));
		for (int format = 0; format < 4; format++)
		{
			Bytes file =
				depth_write(&depth, (const char *[]){"png", "pgm", "npy", "pfm"}[format], 0);
			DepthImage again = read_depth((Request){file});

			assert_same_depth(&depth, &again);
			if (format < 3)
				assert_true(again.projection == depth.projection && again.fy == depth.fy &&
							again.cx == depth.cx && again.pixel_size == depth.pixel_size &&
							again.isolated == depth.isolated);
		}
	}
}

static void
options_apply(void **state)
{
	Bytes grey = TEXT("P2 3 1 255 0 51 255");
	Bytes wide = TEXT("P2\n# pgshape scale=100 fx=9 cy=4\n3 1 65535 500 1000 2000");
	DepthImage depth = read_depth((Request){grey, "black=2 white=1"});

	assert_true(depth.distance.pixels[0] == 0);
	assert_near(depth.distance.pixels[1], 1.8, 1e-6);
	assert_near(depth.distance.pixels[2], 1, 1e-6);

	depth = read_depth((Request){TEXT("P2 2 1 1000 500 1000"), "black=2 white=1"});
	assert_memory_equal(depth.distance.pixels, ((float[]){1.5F, 1}), 2 * sizeof(float));

	depth = read_depth((Request){wide, .mask = grey});
	assert_memory_equal(depth.distance.pixels, ((float[]){0, 10, 20}), 3 * sizeof(float));
	assert_true(depth.fx == 9 && depth.fy == 9 && depth.cx == 1 && depth.cy == 4);

	depth = read_depth((Request){wide, "scale=5000 fx=525 mask_label=51", .mask = grey});
	assert_memory_equal(depth.distance.pixels, ((float[]){0, 0.2F, 0}), 3 * sizeof(float));
	assert_true(depth.fx == 525 && depth.cy == 0);

	depth = read_depth((Request){wide, .mask = TEXT("P4 3 1\n\x40")});
	assert_memory_equal(depth.distance.pixels, ((float[]){5, 0, 20}), 3 * sizeof(float));

	depth = read_depth((Request){TEXT("\xe8\3\0\0\xd0\7\1\0"), "width=2"});
	assert_memory_equal(depth.distance.pixels, ((float[]){1, 0, 2, 0.001F}), 4 * sizeof(float));
}

static void
bad_files_name_the_cause(void **state)
{
	Bytes png = load("test/depth/grey16.png");
	uint8_t *damaged = mem_copy(png.data, png.size, 1);

	/* The last byte of the image data's checksum. */
	damaged[png.size - 13] ^= 1;
	assert_refused("checksum", {damaged, png.size});
	assert_refused("8-bit", png_write(&(Raster){1, 1, 3, 8, "\7\7\7"}));
	assert_refused("colourised", png_write(&(Raster){1, 1, 3, 8, "\7\7\1"}));
	assert_refused("JPEG", TEXT("\xff\xd8\xff\xe0"));
	assert_refused("empty", TEXT(""));
	assert_refused("not in a known", TEXT("Dear Sir,"));
	assert_refused("its content is PNG, not NumPy", png, NULL, "npy");
	assert_refused("its own size", TEXT("ab"), NULL, "z16");
	assert_refused("take 6", TEXT("abcd"), "width=3 height=1");
	assert_refused("need fx", png, "cx=3");
	assert_refused("mask is 1 x 1", png, .mask = TEXT("P1 1 1 0"));
	assert_refused("the mask: JPEG files", png, .mask = TEXT("\xff\xd8\xff\xe0"));
	assert_refused("past the limit", TEXT("P5 16000 16000 65535\n"));
	assert_refused("more samples", TEXT("P2 1 1 999 1 2"));
	assert_refused("not organised", TEXT("FIELDS x y z\nWIDTH 1\nHEIGHT 1\nDATA ascii\n0 0 1\n"));
	assert_refused("pinhole", TEXT("FIELDS x y z\nWIDTH 2\nHEIGHT 2\nDATA ascii\n"
								   "0 0 1\n1 0 1\n1 1 1\n0 1 1\n"));
	assert_refused("negative", TEXT("Pf 2 1 -1\n\0\0\x80\xbf\0\0\0\xc0"));
	assert_refused("unlikely for metres", TEXT("Pf 1 1 -1\n\0\0\x7a\x44"), "fx=525");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stored_form_loses_nothing), cmocka_unit_test(data_box_is_tight),
		cmocka_unit_test(forged_values_are_refused), cmocka_unit_test(every_format_gives_the_ramp),
		cmocka_unit_test(written_files_read_back),   cmocka_unit_test(options_apply),
		cmocka_unit_test(bad_files_name_the_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
