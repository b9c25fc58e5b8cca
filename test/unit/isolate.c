/* Taking the background out of crops, in simulated scenes whose contents are known. */
#include "segment/isolate.h"
#include "generate/generate.h"
#include "image/depth_kernels.h"
#include "support/tabletop.h"
#include "support/unit.h"

#define FRINGE 4

static double
pixels_of(const DepthImage *depth)
{
	return (double) Kernel(count_filled)(depth->distance.pixels, image_area(&depth->distance));
}

/* The first thing's pixels, and all within `reach` of one. */
static DepthImage
masked(const Staged *stage, const DepthImage *frame, int reach)
{
	DepthImage kept = kinect_blank();
	int width = frame->distance.width;

	for (int i = reach * (width + 1); i < (frame->distance.height - reach - 1) * width; i++)
		for (int v = -reach; v <= reach && stage->labels[i] == 1; v++)
			for (int at = i + v * width - reach; at <= i + v * width + reach; at++)
				kept.distance.pixels[at] = frame->distance.pixels[at];
	return kept;
}

/* The intersection over union of what is left with the first thing. */
static double
overlap_when_isolated(const Staged *stage, const DepthImage *frame, const DepthImage *crop)
{
	DepthImage object = depth_isolate(crop).object;
	SceneObject found = {depth_encode(&object),
						 {(int) (frame->cx - object.cx), (int) (frame->cy - object.cy)}};

	return stage_overlap(stage, frame, 1, &found, 1);
}

static void
a_fringe_and_a_box_lose_their_background(void **state)
{
	Mesh can = cylinder(0.035, 0.1, false), neighbour = cuboid(0.1, 0.15, 0.05);

	for (int blur = 0; blur < 3; blur++)
	{
		Staged stage = stage_table(0.5 + 0.25 * blur);

		stage_add(&stage, &can, vec3(0, 0, 0), 0);
		stage_add(&stage, &neighbour, vec3(0.06, 0, -0.1), 0);

		DepthImage frame = stage_measure(&stage, blur, &(Rng){1});
		DepthImage exact = masked(&stage, &frame, 0), wide = masked(&stage, &frame, FRINGE);
		DepthImage box = depth_crop(&frame, depth_data_box(&wide));

		assert_between(pixels_of(&exact) / pixels_of(&wide), 0, 0.82);
		assert_between(overlap_when_isolated(&stage, &frame, &wide), 0.87, 1);
		assert_between(overlap_when_isolated(&stage, &frame, &box), 0.85, 1);
		assert_ptr_equal(depth_isolate(&frame).object.distance.pixels, frame.distance.pixels);
		box.isolated = true;
		assert_ptr_equal(depth_isolate(&box).object.distance.pixels, box.distance.pixels);
	}
}

static void
objects_with_no_background_stay_whole(void **state)
{
	int changed = 0;

	for (uint64_t seed = 0; seed < 100; seed++)
	{
		Rng rng = {seed};
		Mesh mesh = generate_mesh(seed, NULL);
		DepthImage ideal = kinect_blank();

		kinect_draw_anywhere(&ideal, &mesh, &rng);

		DepthImage frame = kinect_measure(&ideal, &rng), object = depth_isolate(&frame).object;

		changed += pixels_of(&object) < pixels_of(&frame);
		mem_free(ideal.distance.pixels);
		mem_free(frame.distance.pixels);
	}
	assert_in_range(changed, 0, 3);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fringe_and_a_box_lose_their_background),
		cmocka_unit_test(objects_with_no_background_stay_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
