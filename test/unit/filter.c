/* Image filters against their definitions. */
#include "support/unit.h"

#include "image/filter.h"
#include "image/integral.h"
#include "support/keypoints.h"

static const int sizes[][2] = {{1, 1}, {2, 9}, {15, 3}, {16, 16}, {83, 37}};

static double
pixel(const Image *image, int x, int y)
{
	return image_row_clamped(image, y)[CLAMP(x, 0, image->width - 1)];
}

static double
box_sum(const Image *image, int left, int top, int right, int bottom)
{
	double sum = 0;

	for (int y = top; y < bottom; y++)
		for (int x = left; x < right; x++)
			sum += pixel(image, x, y);
	return sum;
}

static double
gaussian_mean(const Image *image, int x, int y, double sigma)
{
	double sum = 0;
	double total = 0;

	for (int dy = -9; dy <= 9; dy++)
		for (int dx = -9; dx <= 9; dx++)
		{
			double weight = exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));

			sum += weight * pixel(image, x + dx, y + dy);
			total += weight;
		}
	return sum / total;
}

static void
blur_is_a_gaussian_mean(void **state)
{
	EACH_CPU_LEVEL()
		for (size_t s = 0; s < COUNT_OF(sizes); s++)
		{
			Image image = noise_image(sizes[s][0], sizes[s][1]);
			Image blurred = image_blur(&image, 1.7F);

			for (int y = 0; y < image.height; y++)
				for (int x = 0; x < image.width; x++)
					assert_near(pixel(&blurred, x, y), gaussian_mean(&image, x, y, 1.7), 1e-4);
			assert_memory_equal(image_blur(&image, 0).pixels, image.pixels,
								image_area(&image) * sizeof(float));
		}
}

static void
shrinking_keeps_the_mean(void **state)
{
	Image image = noise_image(96, 40);
	double mean = box_sum(&image, 0, 0, 96, 40) / (96 * 40);

	EACH_CPU_LEVEL()
	{
		Image third = image_resize(&image, 32, 20);

		assert_near(pixel(&third, 5, 7), box_sum(&image, 15, 14, 18, 16) / 6, 1e-6);
		for (size_t s = 0; s < COUNT_OF(sizes); s++)
		{
			Image small = image_resize(&image, sizes[s][0], sizes[s][1]);
			double sum = box_sum(&small, 0, 0, small.width, small.height);

			assert_near(sum / (double) image_area(&small), mean, 1e-5);
		}
	}
}

static void
a_ramp_keeps_its_slope_when_enlarged(void **state)
{
	Image ramp = scratch_image(20, 10);
	Image dx;
	Image dy;

	for (int y = 0; y < 10; y++)
		for (int x = 0; x < 20; x++)
			image_row(&ramp, y)[x] = (float) (5 * x - 6 * y);
	EACH_CPU_LEVEL()
	{
		Image large = image_resize(&ramp, 50, 30);

		image_gradients(&large, &dx, &dy);
		assert_near(pixel(&large, 12, 10), 5 * 4.5 - 6 * 3, 1e-4);
		assert_near(pixel(&dx, 21, 13), 2, 1e-4);
		assert_near(pixel(&dy, 21, 13), -2, 1e-4);
		image_gradients(&ramp, &dx, &dy);
		for (int i = 0; i < 200; i++)
			assert_true(dx.pixels[i] == 5 && dy.pixels[i] == -6);
	}
}

static void
boxes_sum_into_the_margin(void **state)
{
	EACH_CPU_LEVEL()
		for (size_t s = 0; s < COUNT_OF(sizes); s++)
		{
			Image image = noise_image(sizes[s][0], sizes[s][1]);
			Integral integral = integral_image(&image, 4, 100);

			for (int y = -4; y <= image.height - 1; y++)
				for (int x = -4; x <= image.width - 3; x++)
					assert_near((float) integral_box(&integral, x, y, x + 7, y + 5) * integral.unit,
								box_sum(&image, x, y, x + 7, y + 5), 3e-4);
		}
}

static void
boxes_stay_exact_where_the_sums_wrap(void **state)
{
	Image image = noise_image(700, 600);
	Integral integral = integral_image(&image, 0, 4);

	assert_near((float) integral_box(&integral, 698, 598, 700, 600) * integral.unit,
				box_sum(&image, 698, 598, 700, 600), 4e-5);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(blur_is_a_gaussian_mean),
		cmocka_unit_test(shrinking_keeps_the_mean),
		cmocka_unit_test(a_ramp_keeps_its_slope_when_enlarged),
		cmocka_unit_test(boxes_sum_into_the_margin),
		cmocka_unit_test(boxes_stay_exact_where_the_sums_wrap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
