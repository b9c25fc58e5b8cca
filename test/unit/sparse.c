/* Sparse depth, against the dense frames that it is taken from. */
#include "generate/generate.h"
#include "segment/objects.h"
#include "sensor/sensor.h"
#include "sensor/sparse.h"
#include "support/kinect.h"
#include "support/unit.h"

typedef struct Pattern
{
	int across, down; /* the spacing of a grid */
	double slant;     /* of its rows */
	double share;     /* of the grid that is kept, at random */
} Pattern;

static const Pattern patterns[] = {
	{1, 2, 0, 1},   {1, 4, 0, 1}, {5, 1, 0, 1},   {4, 4, 0, 1},   {2, 8, 0, 1},    {1, 6, 0.2, 1},
	{1, 4, 0, 0.7}, {1, 2, 1, 1}, {1, 1, 0, 0.4}, {1, 1, 0, 0.1}, {1, 1, 0, 0.04},
};

static DepthImage
thinned(const DepthImage *dense, Pattern pattern)
{
	DepthImage sparse =
		depth_crop(dense, (PixelBox){0, 0, dense->distance.width, dense->distance.height});
	Rng rng = {1};

	for (int y = 0; y < sparse.distance.height; y++)
		for (int x = 0; x < sparse.distance.width; x++)
			if (x % pattern.across != 0 || (y + (int) (pattern.slant * x)) % pattern.down != 0 ||
				rng_uniform(&rng) >= pattern.share)
				image_row(&sparse.distance, y)[x] = 0;
	return sparse;
}

static DepthImage
frame_of(const char *family, int seed)
{
	DepthImage frame = kinect_blank();
	Mesh mesh = generate_mesh(seed, family);

	kinect_stand(&frame, 0.6, &mesh, 0, 0, 0.2);
	return frame;
}

static DepthImage
densified(const DepthImage *depth)
{
	PixelBox box = depth_data_box(depth);

	return depth_densify(depth, &box);
}

static void
the_surface_between_the_samples_comes_back(void **state)
{
	DepthImage dense = frame_of("mug", 1);
	const float *truth = dense.distance.pixels;

	for (size_t p = 0; p < COUNT_OF(patterns); p++)
	{
		DepthImage sparse = thinned(&dense, patterns[p]);
		const float *filled = densified(&sparse).distance.pixels;
		double both = 0, either = 0, close = 0;

		for (size_t i = 0; i < image_area(&dense.distance); i++)
		{
			both += truth[i] > 0 && filled[i] > 0;
			either += truth[i] > 0 || filled[i] > 0;
			close += truth[i] > 0 && fabsf(filled[i] - truth[i]) < 0.005;
		}
		assert_between(both / either, 0.9, 1);
		assert_between(close / both, 0.85, 1);
	}
}

static void
dense_frames_are_left_alone(void **state)
{
	Rng rng = {2};

	for (int seed = 0; seed < 40; seed++)
	{
		DepthImage ideal = frame_of(NULL, seed), noisy = kinect_measure(&ideal, &rng);

		assert_ptr_equal(densified(&ideal).distance.pixels, ideal.distance.pixels);
		assert_ptr_equal(densified(&noisy).distance.pixels, noisy.distance.pixels);
	}

	/* Wires one pixel thick: level, sloping, diagonal and steep, and a cross. */
	for (int kind = 0; kind < 5; kind++)
	{
		DepthImage wire = kinect_blank();

		for (int i = 0; i < 50; i++)
		{
			image_row(&wire.distance, (int[]){0, i / 3, i, i, 25}[kind])[kind == 3 ? i / 5 : i] = 1;
			image_row(&wire.distance, i)[25] += kind == 4;
		}
		assert_ptr_equal(densified(&wire).distance.pixels, wire.distance.pixels);
	}
}

/* A blade 2 or 3 pixels wide that has lost a quarter of them, and strays all over the frame. */
static void
frayed_thin_things_are_left_alone(void **state)
{
	Rng rng = {4};

	for (int trial = 0; trial < 40; trial++)
	{
		DepthImage frame = kinect_blank();
		Image *image = &frame.distance;
		double slope = rng_between(&rng, 0.3, 1);

		for (int x = 0; x < 80; x++)
			for (int across = 0; across < 2 + trial % 2; across++)
				image_row(image, 100 + (int) (slope * x) + across)[100 + x] =
					rng_uniform(&rng) < 0.75 ? 1 : 0;
		for (int stray = 0; stray < 40; stray++)
			image->pixels[rng_below(&rng, image_area(image))] = 2;
		assert_ptr_equal(densified(&frame).distance.pixels, image->pixels);
	}
}

static void
rectify(void *depth)
{
	(void) depth_rectify(depth);
}

static void
too_few_samples_are_refused(void **state)
{
	DepthImage dense = frame_of("mug", 1);
	const Pattern few[] = {{1, 60, 0, 1}, {25, 25, 0, 1}, {1, 1, 0, 0.002}};

	for (size_t p = 0; p < COUNT_OF(few); p++)
	{
		DepthImage sparse = thinned(&dense, few[p]);

		assert_fails(rectify, &sparse, "too sparse");
	}
}

static void
a_sparse_scene_gives_its_object(void **state)
{
	DepthImage frame = frame_of("mug", 1);
	SceneObject *truth, *found;

	kinect_draw_table(&frame, 0.6);
	frame = kinect_measure(&frame, &(Rng){3});
	assert_int_equal(depth_objects(&frame, &(Settings){0}, &truth), 1);
	for (size_t p = 0; p < 4; p++)
	{
		DepthImage sparse = thinned(&frame, patterns[p]);

		assert_fails(rectify, &sparse, "whole scene");

		/* A handle that joins the mug between two scan lines comes back on its own. */
		assert_between(depth_objects(&sparse, &(Settings){0}, &found), 1, 2);
		assert_between(vec3_length(vec3_sub(found->centre, truth->centre)), 0, 0.03);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_surface_between_the_samples_comes_back),
		cmocka_unit_test(dense_frames_are_left_alone),
		cmocka_unit_test(frayed_thin_things_are_left_alone),
		cmocka_unit_test(too_few_samples_are_refused),
		cmocka_unit_test(a_sparse_scene_gives_its_object),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
