/* Finding objects, in simulated scenes whose contents are known. */
#include "generate/generate.h"
#include "image/depth_kernels.h"
#include "sensor/objects.h"
#include "support/kinect.h"
#include "support/unit.h"

#define TILT 0.7

static SceneObject *found;

static int
find(const DepthImage *ideal, const char *options)
{
	DepthImage frame = kinect_measure(ideal, &(Rng){1});
	Settings settings = {0};

	settings_suggest(&settings, options);
	return depth_objects(&frame, &settings, &found);
}

static DepthImage
table(double tilt)
{
	DepthImage frame = kinect_blank();

	kinect_draw_table(&frame, tilt);
	return frame;
}

static void
stand_box(DepthImage *frame, double right, double back, Vec3 sides)
{
	Mesh box = cuboid(sides.x, sides.y, sides.z);

	kinect_stand(frame, TILT, &box, right, back, vec3_length(sides) / 2);
}

static void
a_box_is_measured(void **state)
{
	DepthImage frame = table(TILT);

	assert_int_equal(find(&frame, ""), 0);
	stand_box(&frame, 0.1, 0, vec3(0.2, 0.08, 0.12));
	EACH_CPU_LEVEL()
	{
		assert_int_equal(find(&frame, ""), 1);
		assert_near(vec3_length(vec3_sub(found->extent, vec3(0.2, 0.12, 0.08))), 0, 0.025);
		assert_near(vec3_length(vec3_sub(found->centre,
										 vec3(0.1, -0.04 * cos(TILT), 0.9 - 0.04 * sin(TILT)))),
					0, 0.008);
	}

	DepthImage crop = depth_decode(found->crop);

	assert_true(crop.isolated && crop.fx == frame.fx);
	assert_true(crop.cx + found->box.left == frame.cx && crop.cy + found->box.top == frame.cy);
	assert_int_equal(crop.distance.width, found->box.right - found->box.left);
	assert_int_equal(find(&frame, "min_height=0.1"), 0);
	assert_int_equal(find(&frame, "min_pixels=100000"), 0);
}

static void
near_neighbours_stay_apart(void **state)
{
	DepthImage frame = table(TILT);

	stand_box(&frame, -0.07, 0, vec3(0.1, 0.1, 0.1));
	stand_box(&frame, 0.06, 0, vec3(0.1, 0.1, 0.1));
	stand_box(&frame, 0.06, 0.14, vec3(0.1, 0.1, 0.1));
	assert_int_equal(find(&frame, ""), 3);
	assert_int_equal(find(&frame, "gap=0.1"), 1);
}

static void
a_divided_object_is_one(void **state)
{
	DepthImage frame = table(TILT);

	stand_box(&frame, 0, 0.05, vec3(0.3, 0.12, 0.04));
	stand_box(&frame, 0, -0.07, vec3(0.06, 0.3, 0.04));
	assert_int_equal(find(&frame, ""), 2);
}

static void
floor_and_wall_are_not_objects(void **state)
{
	DepthImage frame = table(TILT);
	Mesh floor = cuboid(1, 0, 1);
	Mat3 level = {{{1, 0, 0}, {0, -cos(TILT), sin(TILT)}, {0, -sin(TILT), -cos(TILT)}}};

	kinect_draw(&frame, &floor, &level, vec3(0, 0, 2), 1.9);
	stand_box(&frame, 0, 0.3, vec3(1.6, 0.5, 0.001));
	stand_box(&frame, 0, 0, vec3(0.1, 0.1, 0.1));
	assert_int_equal(find(&frame, ""), 1);
	assert_near(found->extent.z, 0.1, 0.01);
}

/* The share of the pixels that an object shows, where it hides the table, that a crop holds. */
static double
coverage(const DepthImage *ideal, const DepthImage *bare, const SceneObject *object)
{
	DepthImage crop = depth_decode(object->crop);
	int shown = 0;

	for (size_t i = 0; i < image_area(&ideal->distance); i++)
		shown += ideal->distance.pixels[i] != bare->distance.pixels[i];
	return (double) Kernel(count_filled)(crop.distance.pixels, image_area(&crop.distance)) / shown;
}

static void
hollow_and_leggy_things_are_whole(void **state)
{
	static const char *const families[] = {"mug", "chair", "table", "quadruped", "bottle", "car"};

	for (size_t i = 0; i < 2 * COUNT_OF(families); i++)
	{
		double tilt = i % 2 != 0 ? 0.45 : 1;
		Mesh mesh = generate_mesh(i, families[i / 2]);
		DepthImage bare = table(tilt);
		DepthImage frame = table(tilt);

		kinect_stand(&frame, tilt, &mesh, -0.05, 0, 0.15);
		assert_int_equal(find(&frame, ""), 1);
		assert_between(coverage(&frame, &bare, found), 0.7, 1.1);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_box_is_measured),
		cmocka_unit_test(near_neighbours_stay_apart),
		cmocka_unit_test(a_divided_object_is_one),
		cmocka_unit_test(floor_and_wall_are_not_objects),
		cmocka_unit_test(hollow_and_leggy_things_are_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
