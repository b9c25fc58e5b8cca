/* The SIFT, BRISK and FREAK descriptors against closed forms, invariances, VLFeat and OpenCV. */
#include "support/unit.h"

#include "feature/brisk.h"
#include "feature/describe/freak.h"
#include "feature/describe/sift.h"
#include "feature/detect/detectors.h"
#include "feature/describe/wide_sift.h"
#include "linalg/vector.h"
#include "support/collage.h"
#include "support/keypoints.h"

#define SIZE 256
#define PAPER_SIZE "pattern_scale=1"

static const Descriptor sift = {"sift", wide_sift_options, .dim = SIFT_DIM,
								.describe = sift_describe};
static const Descriptor *const all[] = {&sift, &brisk_descriptor, &freak_descriptor};
static const Similarity identity = {SIZE, 0, 1};

/* Learned in set_up(). */
static Selection freak_pairs;

typedef struct Described
{
	Keypoints keypoints;
	Matrix rows;
} Described;

static Described
describe(const Descriptor *descriptor, Image grey, Keypoints keypoints)
{
	const Selection *selection = descriptor->select && freak_pairs.count ? &freak_pairs : NULL;

	keypoints.points = mem_copy(keypoints.points, keypoints.count, sizeof(Keypoint));
	keypoints.capacity = keypoints.count;

	Matrix rows =
		descriptor->describe(&(View){.grey = grey}, settings_with(descriptor->options, PAPER_SIZE),
							 selection, &keypoints);

	assert_int_equal(rows.rows, keypoints.count);
	return (Described){keypoints, rows};
}

/* With no angles, and within the circle that stays in the picture under the tests' zooms. */
static Keypoints
random_keypoints(int count)
{
	Rng rng = {5};
	Keypoints keypoints = {0};

	for (int i = 0; i < count; i++)
	{
		Keypoint point = {.angle = NAN};

		point.x = (float) rng_between(&rng, 0.3 * SIZE, 0.7 * SIZE);
		point.y = (float) rng_between(&rng, 0.3 * SIZE, 0.7 * SIZE);
		point.scale = (float) rng_between(&rng, 2, 4);
		keypoints_add(&keypoints, point);
	}
	return keypoints;
}

static int
set_up(void **state)
{
	static uint32_t columns[512];
	Matrix sample = describe(&freak_descriptor, collage(identity), random_keypoints(1000)).rows;

	freak_descriptor.select(&sample, columns);
	freak_pairs = (Selection){COUNT_OF(columns), columns};
	return 0;
}

static void
sift_agrees_with_vlfeat(void **state)
{
	Image image = collage(identity);
	PeerFeatures theirs = vlfeat_sift(image.pixels, SIZE, SIZE, 0, 4, 0.01F, true);
	Described ours = describe(&sift, image, peer_keypoints(theirs));
	double sum = 0;

	assert_true(theirs.count > 100);
	assert_int_equal(ours.rows.rows, theirs.count);
	for (size_t i = 0; i < theirs.count; i++)
	{
		const float *row = matrix_row(&ours.rows, i);
		double agreement = cosine(row, (const float *) theirs.rows + i * SIFT_DIM, SIFT_DIM);

		assert_near(Kernel(dot)(row, row, SIFT_DIM), 1, 1e-5);
		assert_between(agreement, 0.93, 1);
		sum += agreement;
	}
	assert_between(sum / (double) theirs.count, 0.995, 1);
}

/* OpenCV's angle points down the gradient, and the paper's up it. */
static void
brisk_agrees_with_opencv(void **state)
{
	Image image = collage(identity);
	PeerFeatures theirs = opencv_brisk(grey_bytes(&image), SIZE, SIZE, 50, true);
	Keypoints places = peer_keypoints(theirs);
	const uint8_t *bytes = theirs.rows;
	size_t bits = theirs.count * 512;
	size_t equal = 0;
	size_t aligned = 0;
	Described ours = describe(&brisk_descriptor, image, places);

	for (size_t i = 0; i < places.count; i++)
		places.points[i].angle = NAN;
	places = describe(&brisk_descriptor, image, places).keypoints;

	assert_true(theirs.count > 100);
	assert_int_equal(ours.rows.rows * ours.rows.cols, bits);
	for (size_t i = 0; i < bits; i++)
		equal += ours.rows.data[i] == (float) (bytes[i / 8] >> i % 8 & 1);
	for (size_t i = 0; i < theirs.count; i++)
		aligned += -cosf(places.points[i].angle - theirs.points[i].angle) > cosf(0.1F);
	assert_between((double) equal / (double) bits, 0.97, 1);
	assert_between((double) aligned / (double) theirs.count, 0.97, 1);
}

static void
a_ramp_gives_its_direction(void **state)
{
	Image ramp = scratch_image(SIZE, SIZE);

	for (int tenths = -30; tenths <= 30; tenths += 7)
	{
		double angle = tenths / 10.0;

		for (int y = 0; y < SIZE; y++)
			for (int x = 0; x < SIZE; x++)
				image_row(&ramp, y)[x] = (float) (0.5 + (cos(angle) * x + sin(angle) * y) / 800);
		for (size_t d = 0; d < COUNT_OF(all); d++)
		{
			Keypoints oriented = describe(all[d], ramp, random_keypoints(1)).keypoints;

			assert_int_equal(oriented.count, 1);
			assert_near(oriented.points[0].angle, angle, 0.02);
		}
	}
}

static size_t
nearest_row(const Matrix *rows, const float *row)
{
	size_t nearest = 0;
	float least = INFINITY;

	for (size_t i = 0; i < rows->rows; i++)
	{
		float distance = Kernel(squared_distance)(matrix_row(rows, i), row, rows->cols);

		if (distance < least)
		{
			least = distance;
			nearest = i;
		}
	}
	return nearest;
}

static void
places_match_after_a_turn_and_a_zoom(void **state)
{
	const Similarity moves[] = {{SIZE, 0.5F, 1}, {SIZE, 0, 0.7F}, {SIZE, 2.2F, 1.3F}};

	for (size_t m = 0; m < COUNT_OF(moves); m++)
	{
		Keypoints moved = random_keypoints(200);

		for (size_t i = 0; i < moved.count; i++)
			moved.points[i] = collage_map(moves[m], moved.points[i]);
		for (size_t d = 0; d < COUNT_OF(all); d++)
		{
			Described before = describe(all[d], collage(identity), random_keypoints(200));
			Described after = describe(all[d], collage(moves[m]), moved);
			size_t right = 0;

			for (size_t i = 0; i < before.rows.rows; i++)
			{
				size_t match = nearest_row(&after.rows, matrix_row(&before.rows, i));
				Keypoint expected = collage_map(moves[m], before.keypoints.points[i]);

				right += find_keypoint(&(Keypoints){1, 1, &after.keypoints.points[match]}, expected,
									   0.2F) == 0;
			}
			assert_between((double) right / (double) before.rows.rows, 0.93, 1);
		}
	}
}

static void
freak_keeps_the_selected_columns(void **state)
{
	Image image = collage(identity);
	Keypoints keypoints = random_keypoints(20);
	Matrix kept = describe(&freak_descriptor, image, keypoints).rows;
	Matrix every = freak_descriptor.describe(&(View){.grey = image},
											 settings_with(freak_descriptor.options, PAPER_SIZE),
											 NULL, &keypoints);

	assert_int_equal(every.cols, 903);
	assert_int_equal(kept.cols, 512);
	for (size_t i = 0; i < every.rows; i++)
		for (int k = 0; k < kept.cols; k++)
			assert_true(matrix_row(&kept, i)[k] == matrix_row(&every, i)[freak_pairs.columns[k]]);
}

/* Of the columns, 512 are independent, 300 are copies or complements, and the rest constant. */
static void
freak_selects_independent_columns(void **state)
{
	Matrix sample = {1000, 903, mem_zero(1000, sizeof(float[903]))};
	Rng rng = {2};
	uint32_t columns[512];
	bool seen[512] = {0};

	for (size_t i = 0; i < sample.rows; i++)
	{
		float *row = matrix_row(&sample, i);

		for (int k = 0; k < 512; k++)
			row[k] = rng_uniform(&rng) < (k == 400 ? 0.5 : 0.2);
		for (int k = 0; k < 300; k++)
			row[512 + k] = k % 2 ? row[k] : 1 - row[k];
	}
	freak_descriptor.select(&sample, columns);
	assert_int_equal(columns[0], 400);
	for (int k = 0; k < 512; k++)
	{
		assert_true(columns[k] < 812 && !seen[columns[k] % 512]);
		seen[columns[k] % 512] = true;
	}

	/* With nothing to go by, the columns are still distinct. */
	sample.rows = 1;
	freak_descriptor.select(&sample, columns);
	for (int k = 0; k < 512; k++)
		assert_int_equal(columns[k], k);
}

static void
kernel_levels_agree(void **state)
{
	Image image = collage(identity);

	for (size_t d = 0; d < COUNT_OF(all); d++)
	{
		Matrix best = describe(all[d], image, random_keypoints(37)).rows;

		EACH_CPU_LEVEL()
		{
			Matrix rows = describe(all[d], image, random_keypoints(37)).rows;

			assert_int_equal(rows.rows, best.rows);
			assert_near(cosine(rows.data, best.data, rows.rows * rows.cols), 1, 1e-3);
		}
	}
}

static void
flat_patches_are_dropped(void **state)
{
	Image image = scratch_image(SIZE, SIZE);

	for (int level = 0; level <= 3; level++)
	{
		for (size_t i = 0; i < image_area(&image); i++)
			image.pixels[i] = (float) level / 3;
		for (size_t d = 0; d < COUNT_OF(all); d++)
		{
			assert_int_equal(describe(all[d], image, random_keypoints(30)).rows.rows, 0);
			assert_int_equal(describe(all[d], image, (Keypoints){0}).rows.rows, 0);
		}
	}
}

static void
any_size_place_and_scale_is_safe(void **state)
{
	const int sides[] = {1, 2, 3, 15, 16, 70};
	const float scales[] = {0.1F, 1.33F, 9, 5000};

	EACH_CPU_LEVEL()
		for (size_t s = 0; s < COUNT_OF(sides) * COUNT_OF(sides); s++)
		{
			ScratchMark mark = scratch_mark();
			Image image = noise_image(sides[s % COUNT_OF(sides)], sides[s / COUNT_OF(sides)]);
			Keypoints corners = {0};

			for (int i = 0; i < 64; i++)
			{
				int beyond = i & 4 ? 30 : 0;

				keypoints_add(&corners,
							  (Keypoint){(float) (i & 1 ? image.width - 1 + beyond : -beyond),
										 (float) (i & 2 ? image.height - 1 + beyond : -beyond),
										 scales[i / 16], i & 8 ? NAN : 1});
			}
			for (size_t d = 0; d < COUNT_OF(all); d++)
			{
				Matrix rows = describe(all[d], image, corners).rows;

				assert_true(rows.rows > 0 || image.width < 15 || image.height < 15);
				for (size_t i = 0; i < rows.rows * rows.cols; i++)
					assert_between(rows.data[i], 0, 1.00001);
			}
			scratch_release(mark);
		}
}

static void
describe_too_many(void *arg)
{
	descriptor_rows(600000, 512);
}

static void
too_many_keypoints_are_refused(void **state)
{
	assert_fails(describe_too_many, NULL, "at most 524288 can be described");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sift_agrees_with_vlfeat),
		cmocka_unit_test(brisk_agrees_with_opencv),
		cmocka_unit_test(a_ramp_gives_its_direction),
		cmocka_unit_test(places_match_after_a_turn_and_a_zoom),
		cmocka_unit_test(freak_keeps_the_selected_columns),
		cmocka_unit_test(freak_selects_independent_columns),
		cmocka_unit_test(kernel_levels_agree),
		cmocka_unit_test(flat_patches_are_dropped),
		cmocka_unit_test(any_size_place_and_scale_is_safe),
		cmocka_unit_test(too_many_keypoints_are_refused),
	};

	return cmocka_run_group_tests(tests, set_up, NULL);
}
