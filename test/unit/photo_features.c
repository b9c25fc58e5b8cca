/* The features of photos, against OpenCV and against closed forms. */
#include "support/unit.h"

#include "feature/describe/colour.h"
#include "feature/describe/hu.h"
#include "feature/describe/sift.h"
#include "feature/describe/wide_sift.h"
#include "feature/detect/hessian_laplace.h"
#include "feature/photo_view.h"
#include "image/canny.h"
#include "image/filter.h"
#include "peers/photo_features.h"
#include "support/collage.h"
#include "support/keypoints.h"
#include "support/pictures.h"

static View
view_of(const Photo *photo, const char *pairs)
{
	static const Option size[] = {{"size", OPTION_INTEGER, "0", 0, 1000}, {0}};
	Settings settings = *settings_with(photo_view_options, pairs);

	settings_resolve(&settings, settings_with(size, pairs), size);
	return photo_view(photo, &settings, true);
}

static void
view_matches_opencv_and_keeps_shape(void **state)
{
	Photo photo = colour_collage(128, 1);
	float expected[100 * 100];

	photo.height = 110;
	opencv_grey(photo.rgb, photo.width, photo.height, 100, expected);
	EACH_CPU_LEVEL()
	{
		View view = view_of(&photo, "size=100 stretch=true");

		for (size_t i = 0; i < COUNT_OF(expected); i++)
			assert_near(view.grey.pixels[i], expected[i], 1.01 / 255);
	}
	assert_int_equal(view_of(&photo, "size=64").grey.height, 55);
}

/* Whole grey levels make both sides' arithmetic exact. */
static void
canny_matches_opencv_pixel_for_pixel(void **state)
{
	Rng rng = {1};

	for (int round = 0; round < 24; round++)
	{
		Image source = round % 2 ? collage((Similarity){96, (float) round, 1})
								 : noise_image(1 + (int) rng_below(&rng, 70), 1 + round * 3);
		Image image = image_blur(&source, (float) (round % 3));
		uint8_t *bytes = grey_bytes(&image), *expected = mem_alloc(image_area(&image), 1);
		float low = 1.0625F + (float) (round % 4), high = 3 * low;
		size_t count = 0;

		for (size_t i = 0; i < image_area(&image); i++)
			image.pixels[i] = bytes[i];
		opencv_canny(bytes, image.width, image.height, low, high, expected);
		EACH_CPU_LEVEL()
		{
			Image edges = canny_edges(&image, 0, low, high);

			for (size_t i = 0; i < image_area(&image); i++)
			{
				assert_int_equal(255 * (int) edges.pixels[i], expected[i]);
				count += expected[i] != 0;
			}
		}
		assert_true(count > 0 || round % 2 == 0);
	}
}

static Image
blobs(int width, int height, const Keypoint *points, int count)
{
	Image image = {width, height, mem_zero((size_t) width * height, sizeof(float))};

	for (const Keypoint *blob = points; blob < points + count; blob++)
		for (int y = 0; y < height; y++)
			for (int x = 0; x < width; x++)
			{
				float z = hypotf((float) x - blob->x, (float) y - blob->y) / blob->scale;

				image_row(&image, y)[x] += blob->response * expf(-z * z / 2);
			}
	return image;
}

static const Keypoint three[] = {
	{40.3F, 50.6F, 3, NAN, 1}, {101, 71.5F, 5, NAN, 0.4F}, {150.2F, 110, 9, NAN, 0.7F}};

static void
hu_matches_opencv(void **state)
{
	Image images[] = {blobs(200, 160, three, 3), collage((Similarity){100, 1, 2}), {0}};

	images[2] = canny_edges(&images[1], 1, 0.02F, 0.05F);
	for (size_t i = 0; i < COUNT_OF(images); i++)
	{
		double ours[HU_DIM], theirs[HU_DIM];
		float centroid[2];

		opencv_hu(images[i].pixels, images[i].width, images[i].height, theirs);
		assert_true(hu_moments(&images[i], ours, centroid));
		for (int m = 0; m < HU_DIM; m++)
			assert_near(ours[m] / theirs[m], 1, 2e-3);
	}
}

static Matrix
grid_rows(const Descriptor *descriptor, View view)
{
	const Settings *settings = descriptor->options ? settings_with(descriptor->options, "") : NULL;

	return descriptor->describe_grid(&view, settings, NULL, &(Keypoints){0});
}

static void
hu_descriptor_ignores_place_size_and_turn(void **state)
{
	Keypoint moved[3];

	for (int i = 0; i < 3; i++)
		moved[i] = (Keypoint){200 + 0.9F * three[i].x - 1.2F * three[i].y,
							  1.2F * three[i].x + 0.9F * three[i].y, 1.5F * three[i].scale, NAN,
							  three[i].response};

	Matrix before = grid_rows(&hu_descriptor, (View){blobs(200, 160, three, 3)});
	Matrix after = grid_rows(&hu_descriptor, (View){blobs(300, 360, moved, 3)});

	for (int m = 0; m < HU_DIM; m++)
		assert_near(before.data[m], after.data[m], 2e-3);
	assert_int_equal(grid_rows(&hu_descriptor, (View){blobs(9, 9, three, 0)}).rows, 0);
}

static Keypoints
blobs_found(Image image, const char *pairs)
{
	Keypoints found = {0};

	hessian_laplace_detector.detect(&(View){image},
									settings_with(hessian_laplace_detector.options, pairs), &found);
	return found;
}

static void
hessian_laplace_finds_blobs_at_their_own_scale(void **state)
{
	Image image = blobs(200, 160, three, 3);

	EACH_CPU_LEVEL()
	{
		Keypoints found = blobs_found(image, "blob_threshold=0.005");

		assert_int_equal(found.count, 3);
		for (int i = 0; i < 3; i++)
		{
			assert_near(found.points[i].x, three[i].x, 0.2);
			assert_near(found.points[i].y, three[i].y, 0.2);
			assert_near(found.points[i].scale / three[i].scale, 1, 0.06);
			assert_near(found.points[i].response / (three[i].response * three[i].response),
						1.0 / 16, 0.012);
		}
	}
	assert_near(blobs_found(image, "point=strongest").points->x, three[0].x, 0.2);
	assert_near(blobs_found(image, "blob_threshold=0.005 point=central").points->x, three[1].x,
				0.2);

	Keypoints one = blobs_found(image, "blob_threshold=0.005 point=centroid patch=0.6");

	assert_int_equal(one.count, 1);
	assert_near(one.points->x, (three[0].x + three[1].x + three[2].x) / 3, 0.2);
	assert_near(one.points->scale, 10, 1e-4);
	for (int side = 1; side < 6; side++)
		assert_between(blobs_found(noise_image(side, 40), "point=centroid").count, 0, 1);
}

/* Given the blur that SIFT proper uses, it differs by the root and by having no window. */
static void
wide_sift_agrees_with_sift(void **state)
{
	View view = {collage((Similarity){128, 1, 1})};
	Keypoints points = {0};

	keypoints_add(&points, (Keypoint){60, 70, 3.2F, 0});

	Matrix proper = wide_sift_describe(&view, settings_with(wide_sift_options, ""), NULL, &points);
	Matrix wide =
		wide_sift_describe(&view, settings_with(wide_sift_options, "wide_blur=3.2"), NULL, &points);

	for (int i = 0; i < SIFT_DIM; i++)
		proper.data[i] = sqrtf(proper.data[i]);
	assert_between(cosine(proper.data, wide.data, SIFT_DIM), 0.97, 1);
}

/* Its own pixels are all that a patch looks at, so the rest may be cut away. */
static void
wide_sift_moves_with_the_image(void **state)
{
	const Settings *settings = settings_with(wide_sift_options, "wide_blur=1");
	View whole = {collage((Similarity){128, 1, 1})};
	View part = {image_crop(&whole.grey, 40, 45, 50, 55)};
	Keypoints there = {0}, here = {0};

	keypoints_add(&there, (Keypoint){64.5F, 70.25F, 2});
	keypoints_add(&here, (Keypoint){24.5F, 25.25F, 2});
	assert_near(cosine(wide_sift_describe(&whole, settings, NULL, &there).data,
					   wide_sift_describe(&part, settings, NULL, &here).data, SIFT_DIM),
				1, 1e-6);
}

static void
colour_rows_follow_their_formula(void **state)
{
	uint8_t rgb[40][40][3];

	for (int y = 0; y < 40; y++)
		for (int x = 0; x < 40; x++)
			memcpy(rgb[y][x], (uint8_t[]){x < 20 ? 204 : 0, 102, 0}, 3);

	Matrix rows = grid_rows(&colour_descriptor, view_of(&(Photo){40, 40, **rgb}, ""));
	const float orange[] = {0.4F, 0.8F, 1.2F, 0.4F, 0.8F, 1.2F, 0, 0};
	const float *beside_green = matrix_row(&rows, 9);

	assert_int_equal(rows.rows, 400);
	for (int d = 0; d < rows.cols; d++)
		assert_near(rows.data[d], orange[d], 1e-3);
	assert_near(beside_green[1], orange[1], 1e-3);
	assert_between(beside_green[4], -1, 0);
	assert_near(beside_green[6], sqrt(0.4 / 3), 1e-3);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(view_matches_opencv_and_keeps_shape),
		cmocka_unit_test(canny_matches_opencv_pixel_for_pixel),
		cmocka_unit_test(hu_matches_opencv),
		cmocka_unit_test(hu_descriptor_ignores_place_size_and_turn),
		cmocka_unit_test(hessian_laplace_finds_blobs_at_their_own_scale),
		cmocka_unit_test(wide_sift_agrees_with_sift),
		cmocka_unit_test(wide_sift_moves_with_the_image),
		cmocka_unit_test(colour_rows_follow_their_formula),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
