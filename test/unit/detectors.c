/* The SIFT, SURF and BRISK detectors against closed forms, invariances, VLFeat and OpenCV. */
#include "support/unit.h"

#include <stdio.h>

#include "feature/brisk.h"
#include "feature/describe/sift.h"
#include "feature/detect/detectors.h"
#include "feature/detect/fast.h"
#include "feature/detect/surf.h"
#include "support/collage.h"
#include "support/keypoints.h"

#define SIZE 256

static const Detector *const sparse[] = {&sift_detector, &surf_detector, &brisk_detector};
static const Similarity identity = {SIZE, 0, 1};

/* The share of the keypoints in the middle of the picture that reappear after the similarity. */
static double
share_found(const Keypoints *from, Similarity similarity, const Keypoints *in, float tolerance)
{
	int tried = 0;
	int found = 0;

	for (size_t i = 0; i < from->count; i++)
	{
		Keypoint point = collage_map(similarity, from->points[i]);

		if (hypotf(point.x - SIZE / 2.0F, point.y - SIZE / 2.0F) > 0.45F * SIZE)
			continue;
		tried++;
		found += find_keypoint(in, point, tolerance) >= 0;
	}
	assert_true(tried >= 20);
	return (double) found / tried;
}

static Image
blob(float x, float y, float sigma, float contrast)
{
	Image image = scratch_image(141, 120);

	for (int row = 0; row < image.height; row++)
		for (int column = 0; column < image.width; column++)
		{
			float distance = hypotf((float) column - x, (float) row - y) / sigma;

			image_row(&image, row)[column] = 0.5F + contrast * expf(-distance * distance / 2);
		}
	return image;
}

static Keypoint
strongest(Keypoints keypoints)
{
	assert_true(keypoints.count > 0);

	Keypoint best = keypoints.points[0];

	for (size_t i = 1; i < keypoints.count; i++)
		if (keypoints.points[i].response > best.response)
			best = keypoints.points[i];
	return best;
}

/*
 * For blurs k apart, a blob's difference peaks at its own sigma / sqrt k, with a value of
 * contrast (k - 1) / (k + 1).
 */
static void
sift_measures_a_blob(void **state)
{
	const char *options[] = {"first_octave=-1", "first_octave=0", "first_octave=1"};
	double k = cbrt(2);

	for (size_t i = 0; i < COUNT_OF(options); i++)
		for (int sign = -1; sign <= 1; sign += 2)
		{
			Image image = blob(70.3F, 61.5F, 6, 0.4F * (float) sign);
			Keypoint point = strongest(detect_with(&sift_detector, image, options[i]));

			assert_near(point.x, 70.3, 0.1);
			assert_near(point.y, 61.5, 0.1);
			assert_near(point.scale, 6 / sqrt(k), 0.15);
			assert_near(point.response, 0.4 * (k - 1) / (k + 1), 0.002);
		}
	assert_int_equal(detect_with(&sift_detector, blob(70, 60, 6, 0.4F), "contrast=0.05").count, 0);
}

static void
surf_follows_a_blob(void **state)
{
	Keypoint small =
		strongest(detect_with(&surf_detector, blob(70.3F, 61.5F, 3, 0.5F), "levels=2"));
	Keypoint large =
		strongest(detect_with(&surf_detector, blob(70.3F, 61.5F, 6, -0.5F), "levels=2"));

	assert_near(hypot(small.x - 70.3, small.y - 61.5), 0, 0.1);
	assert_near(hypot(large.x - 70.3, large.y - 61.5), 0, 0.2);
	assert_near(large.scale / small.scale, 2, 0.2);
	assert_near(large.response / small.response, 1, 0.2);
}

/* The 9x9 masks of the paper's figure. */
static void
surf_applies_the_box_filters(void **state)
{
	Image image = noise_image(40, 9);
	Integral integral = integral_image(&image, 5, 81);
	float responses[40];

	EACH_CPU_LEVEL()
	{
		Kernel(hessian_row)(&integral, 3, 4, 40, responses);
		for (int x = 4; x < 36; x++)
		{
			double xx = 0, yy = 0, xy = 0;

			for (int v = -4; v <= 4; v++)
				for (int u = -4; u <= 4; u++)
				{
					double pixel = image_row(&image, 4 + v)[x + u] / 81;

					xx += pixel * (v * v <= 4) * (u * u <= 1 ? -2 : 1);
					yy += pixel * (u * u <= 4) * (v * v <= 1 ? -2 : 1);
					xy += pixel * (u * u <= 9 && v * v <= 9) * ((u * v > 0) - (u * v < 0));
				}
			assert_near(responses[x], xx * yy - 0.81 * xy * xy, 1e-6);
		}
	}
}

/* OpenCV's score is the highest threshold that the differences exceed, so one less than ours. */
static void
fast_scores_equal_opencvs(void **state)
{
	Image image = collage(identity);
	BytePlane grey = {SIZE, SIZE, SIZE, grey_bytes(&image)};
	BytePlane scores = {SIZE, SIZE, SIZE, mem_alloc(SIZE, SIZE)};
	PeerFeatures corners = opencv_fast(grey.pixels, SIZE, SIZE, 20);

	assert_true(corners.count > 100);
	grey.pixels = memcpy(mem_zero(SIZE + 2, SIZE) + SIZE, grey.pixels, image_area(&image));
	EACH_CPU_LEVEL()
	{
		Kernel(fast_scores)(&grey, &scores);
		for (const PeerPoint *at = corners.points; at < corners.points + corners.count; at++)
			assert_int_equal(plane_row(&scores, (int) at->y)[(int) at->x], (int) at->response + 1);
	}
}

static void
sift_agrees_with_vlfeat(void **state)
{
	Image image = collage(identity);
	const char *options[] = {"first_octave=-1 contrast=0.01", "first_octave=0 contrast=0.01"};

	for (int first = -1; first <= 0; first++)
	{
		Keypoints ours = detect_with(&sift_detector, image, options[first + 1]);
		Keypoints theirs =
			peer_keypoints(vlfeat_sift(image.pixels, SIZE, SIZE, first, 4, 0.01F, false));

		assert_between(share_found(&theirs, identity, &ours, 0.1F), 0.9, 1);
		assert_between(share_found(&ours, identity, &theirs, 0.1F), 0.9, 1);
	}
}

static void
sift_agrees_with_opencv(void **state)
{
	Image image = collage(identity);
	Keypoints ours = detect_with(&sift_detector, image, "first_octave=-1 octaves=8 contrast=0.01");
	Keypoints theirs = peer_keypoints(opencv_sift(grey_bytes(&image), SIZE, SIZE, 0.01F, false));

	/* OpenCV's doubling moves the image by a quarter of a pixel. */
	for (size_t i = 0; i < theirs.count; i++)
	{
		theirs.points[i].x -= 0.25F;
		theirs.points[i].y -= 0.25F;
	}
	assert_between(share_found(&theirs, identity, &ours, 0.4F), 0.7, 1);
	assert_between(share_found(&ours, identity, &theirs, 0.4F), 0.6, 1);
}

static Keypoints
opencv_corners(Image image)
{
	Keypoints corners = peer_keypoints(opencv_brisk(grey_bytes(&image), SIZE, SIZE, 50, false));

	for (size_t i = 0; i < corners.count; i++)
		corners.points[i].angle = NAN;
	return corners;
}

static void
brisk_agrees_with_opencv(void **state)
{
	Similarity moved = {SIZE, 0.6F, 1.3F};
	Keypoints ours = detect_with(&brisk_detector, collage(identity), "contrast=0.2 quality=0");
	Keypoints ours_moved = detect_with(&brisk_detector, collage(moved), "contrast=0.2 quality=0");
	Keypoints theirs = opencv_corners(collage(identity));
	Keypoints theirs_moved = opencv_corners(collage(moved));

	assert_between(share_found(&theirs, identity, &ours, 0.5F), 0.85, 1);
	assert_between(share_found(&ours, identity, &theirs, 0.5F), 0.65, 1);
	assert_between(share_found(&ours, moved, &ours_moved, 0.5F),
				   share_found(&theirs, moved, &theirs_moved, 0.5F), 1);
}

static void
keypoints_follow_a_turn_and_a_zoom(void **state)
{
	const Similarity moves[] = {{SIZE, 0.5F, 1}, {SIZE, 0, 1.5F}, {SIZE, 2.2F, 1.25F}};
	const char *options[] = {"", "levels=2", "contrast=0.2 quality=0"};
	const double least[] = {0.8, 0.65, 0.8};

	for (size_t d = 0; d < COUNT_OF(sparse); d++)
	{
		Keypoints before = detect_with(sparse[d], collage(identity), options[d]);

		for (size_t m = 0; m < COUNT_OF(moves); m++)
		{
			Keypoints after = detect_with(sparse[d], collage(moves[m]), options[d]);

			assert_between(share_found(&before, moves[m], &after, 0.6F), least[d], 1);
		}
	}
}

static void
kernel_levels_agree(void **state)
{
	Image image = collage(identity);

	for (size_t d = 0; d < COUNT_OF(sparse); d++)
	{
		Keypoints best = detect_with(sparse[d], image, "");

		EACH_CPU_LEVEL()
		{
			Keypoints found = detect_with(sparse[d], image, "");

			assert_between(share_found(&best, identity, &found, 0.05F), 0.98, 1);
			assert_between(share_found(&found, identity, &best, 0.05F), 0.98, 1);
		}
	}
}

static void
a_flat_view_has_no_keypoints(void **state)
{
	for (size_t d = 0; d < COUNT_OF(sparse); d++)
	{
		Image flat = blob(0, 0, 1, 0);

		assert_int_equal(detect_with(sparse[d], flat, "contrast=0 hessian_threshold=0").count, 0);
	}
}

/* Each option is at its lowest, its default or its highest. */
static const char *
extreme_options(const Option *table, Rng *rng)
{
	static char pairs[512];
	int used = 0;

	pairs[0] = '\0';
	for (; table->name; table++)
		if (rng_below(rng, 3) > 0)
			used += snprintf(pairs + used, sizeof(pairs) - used, "%s=%g ", table->name,
							 rng_below(rng, 3) > 0 ? table->min : table->max);
	return pairs;
}

static void
any_size_and_options_give_points_in_the_view(void **state)
{
	const int sides[] = {1, 2, 3, 7, 8, 17, 18, 33, 64, 67, 150};
	Rng rng = {3};

	EACH_CPU_LEVEL()
		for (int trial = 0; trial < 300; trial++)
		{
			ScratchMark mark = scratch_mark();
			const Detector *detector = sparse[trial % COUNT_OF(sparse)];
			int width = sides[rng_below(&rng, COUNT_OF(sides))];
			int height = sides[rng_below(&rng, COUNT_OF(sides))];
			Keypoints found = detect_with(detector, noise_image(width, height),
										  extreme_options(detector->options, &rng));

			for (size_t i = 0; i < found.count; i++)
			{
				assert_between(found.points[i].x, 0, width - 0.5);
				assert_between(found.points[i].y, 0, height - 0.5);
				assert_between(found.points[i].scale, 0.4, 1000);
			}
			scratch_release(mark);
		}
}

static void
double_a_huge_view(void *arg)
{
	detect_with(&sift_detector, (Image){8192, 8192}, "first_octave=-1");
}

static void
a_huge_pyramid_is_refused(void **state)
{
	assert_fails(double_a_huge_view, NULL, "more than 1 GB");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sift_measures_a_blob),
		cmocka_unit_test(surf_follows_a_blob),
		cmocka_unit_test(surf_applies_the_box_filters),
		cmocka_unit_test(fast_scores_equal_opencvs),
		cmocka_unit_test(sift_agrees_with_vlfeat),
		cmocka_unit_test(sift_agrees_with_opencv),
		cmocka_unit_test(brisk_agrees_with_opencv),
		cmocka_unit_test(keypoints_follow_a_turn_and_a_zoom),
		cmocka_unit_test(kernel_levels_agree),
		cmocka_unit_test(a_flat_view_has_no_keypoints),
		cmocka_unit_test(any_size_and_options_give_points_in_the_view),
		cmocka_unit_test(a_huge_pyramid_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
