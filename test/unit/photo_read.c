/* Photo files, written here as cameras and editors write them. */
#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "formats/image/png.h"
#include "support/pictures.h"

#define WIDTH 24
#define HEIGHT 16
#define TEXT(literal) ((Bytes){(const uint8_t *) (literal), sizeof(literal) - 1})

typedef struct Saving
{
	J_COLOR_SPACE space;
	int components;
	bool progressive, big_endian;
	int orientation;
} Saving;

static const Saving plain = {JCS_RGB, 3};

static Bytes
save_jpeg(const uint8_t *samples, Saving saving)
{
	uint8_t big[] = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0";
	uint8_t little[] = "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0?\0\0\0\0\0\0";
	struct jpeg_error_mgr errors;
	struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
	unsigned long size = 1 << 16;
	uint8_t *file = mem_alloc(size, 1);

	jpeg_create_compress(&jpeg);
	jpeg_mem_dest(&jpeg, &file, &size);
	jpeg.image_width = WIDTH;
	jpeg.image_height = HEIGHT;
	jpeg.input_components = saving.components;
	jpeg.in_color_space = saving.space;
	jpeg_set_defaults(&jpeg);
	jpeg_set_quality(&jpeg, 100, TRUE);
	jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
	if (saving.progressive)
		jpeg_simple_progression(&jpeg);
	jpeg_start_compress(&jpeg, TRUE);
	big[25] = little[24] = (uint8_t) saving.orientation;
	jpeg_write_marker(&jpeg, JPEG_APP0 + 1, (const uint8_t *) "another use of APP1", 19);
	if (saving.orientation)
		jpeg_write_marker(&jpeg, JPEG_APP0 + 1, saving.big_endian ? big : little, sizeof(big));
	for (size_t y = 0; y < HEIGHT; y++)
		jpeg_write_scanlines(&jpeg,
							 &(JSAMPROW){(uint8_t *) samples + y * WIDTH * saving.components}, 1);
	jpeg_finish_compress(&jpeg);
	jpeg_destroy_compress(&jpeg);
	return (Bytes){file, size};
}

/* EXIF names the sides of the picture along which the stored first row and first column lie. */
static void
jpeg_is_turned_upright(void **state)
{
	static const char *const sides[] = {"tl", "tl", "tr", "br", "bl", "lt", "rt", "rb", "lb", "tl"};
	const uint8_t *stored = colour_collage(WIDTH, 1).rgb;

	for (int orientation = 0; orientation < 10; orientation++)
	{
		Photo photo = photo_read(save_jpeg(stored, (Saving){JCS_RGB, 3, orientation % 3 == 0,
															orientation % 2, orientation}),
								 0);
		const char *side = sides[orientation];
		bool level = strchr("tb", side[0]);

		assert_int_equal(photo.width, level ? WIDTH : HEIGHT);
		for (int row = 0; row < HEIGHT; row++)
			for (int column = 0; column < WIDTH; column++)
			{
				int a = strchr("tl", side[0]) ? row : HEIGHT - 1 - row;
				int b = strchr("tl", side[1]) ? column : WIDTH - 1 - column;
				int shown = level ? a * photo.width + b : b * photo.width + a;

				for (int c = 0; c < 3; c++)
					assert_near(photo.rgb[3 * shown + c], stored[3 * (row * WIDTH + column) + c],
								4);
			}
	}
}

static void
grey_and_cmyk_jpegs_become_rgb(void **state)
{
	uint8_t samples[WIDTH * HEIGHT][4];

	memset(samples, 77, sizeof(samples));
	assert_memory_equal(photo_read(save_jpeg(*samples, (Saving){JCS_GRAYSCALE, 1}), 0).rgb, samples,
						(size_t) 3 * WIDTH * HEIGHT);
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		memcpy(samples[i], (uint8_t[]){255, 51, 0, 200}, 4);
	assert_memory_equal(photo_read(save_jpeg(*samples, (Saving){JCS_CMYK, 4}), 0).rgb + 30,
						((uint8_t[]){200, 40, 0}), 3);
}

static void
read_file(void *file)
{
	(void) photo_read(*(Bytes *) file, 0);
}

static void
a_cut_jpeg_is_refused_unless_it_lacks_only_its_end(void **state)
{
	const uint8_t *stored = colour_collage(WIDTH, 1).rgb;
	Failure failure;

	for (int progressive = 0; progressive < 2; progressive++)
	{
		Bytes file = save_jpeg(stored, (Saving){JCS_RGB, 3, progressive, false, 6});

		for (Bytes cut = {file.data, 1}; cut.size < file.size - 2; cut.size++)
			assert_false(attempt(read_file, &cut, &failure));
	}

	Bytes file = save_jpeg(stored, plain);

	assert_memory_equal(photo_read((Bytes){file.data, file.size - 2}, 0).rgb,
						photo_read(file, 0).rgb, (size_t) 3 * WIDTH * HEIGHT);
}

static void
a_huge_jpeg_is_refused_from_its_header(void **state)
{
	Bytes file = save_jpeg(colour_collage(WIDTH, 1).rgb, plain);
	uint8_t *frame = memmem(file.data, file.size, "\xff\xc0", 2);

	frame[5] = frame[7] = 0x30;
	assert_fails(read_file, &file, "past the limit");
}

static void
png_transparency_shows_the_background(void **state)
{
	Bytes file =
		png_write(&(Raster){3, 1, 4, 8, (uint8_t[]){9, 8, 7, 255, 9, 8, 7, 0, 0, 100, 255, 51}});

	assert_memory_equal(photo_read(file, 255).rgb,
						((uint8_t[]){9, 8, 7, 255, 255, 255, 204, 224, 255}), 9);
	assert_memory_equal(photo_read(file, 0).rgb, ((uint8_t[]){9, 8, 7, 0, 0, 0, 0, 20, 51}), 9);
}

static void
every_depth_of_grey_gives_the_same_photo(void **state)
{
	const Bytes files[] = {
		png_write(&(Raster){2, 1, 1, 16, (uint16_t[]){0x3333, 0xffff}}),
		png_write(&(Raster){2, 1, 1, 8, (uint8_t[]){0x33, 0xff}}),
		TEXT("P5 2 1 65535\n\x33\x33\xff\xff"),
		TEXT("P5 2 1 255# a comment\n\x33\xff"),
		TEXT("P2\r\n# a comment\r\n2 1\r\n5\r\n1 5\r\n"),
		TEXT("P6 2 1 255\n333\xff\xff\xff"),
		TEXT("P3 2 1 1000 200 200 200 1000 1000 1000"),
	};

	for (size_t i = 0; i < COUNT_OF(files); i++)
		assert_memory_equal(photo_read(files[i], 0).rgb, "333\xff\xff\xff", 6);
}

static void
other_files_are_named(void **state)
{
	assert_fails(read_file, &TEXT(""), "empty");
	assert_fails(read_file, &TEXT("GIF89a"), "GIF");
	assert_fails(read_file, &TEXT("solid cube"), "STL files cannot be read as photos");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(jpeg_is_turned_upright),
		cmocka_unit_test(grey_and_cmyk_jpegs_become_rgb),
		cmocka_unit_test(a_cut_jpeg_is_refused_unless_it_lacks_only_its_end),
		cmocka_unit_test(a_huge_jpeg_is_refused_from_its_header),
		cmocka_unit_test(png_transparency_shows_the_background),
		cmocka_unit_test(every_depth_of_grey_gives_the_same_photo),
		cmocka_unit_test(other_files_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
