/* Finding objects, in simulated scenes whose contents are known. */
#include "generate/generate.h"
#include "image/depth_kernels.h"
#include "segment/objects.h"
#include "support/tabletop.h"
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

/* Whatever stays whole unsplit should nearly always do so when split. */
static void
splitting_keeps_lone_things_whole(void **state)
{
	int whole[2] = {0};

	for (uint64_t seed = 0; seed < 40; seed++)
	{
		Rng rng = {seed};
		Mesh given = generate_mesh(seed, NULL), mesh = resized(&given, 0.18, &(Vec3){0});
		Staged stage = stage_table(rng_between(&rng, 0.5, 1.2));

		stage_add(&stage, &mesh, vec3(0, 0, 0), rng_between(&rng, 0, 2 * M_PI));

		DepthImage frame = stage_measure(&stage, 0, &rng);

		for (int split = 0; split < 2; split++)
		{
			Settings settings = {0};

			settings_put(&settings, "split", split == 1 ? "true" : "false");

			int count = depth_objects(&frame, &settings, &found);

			whole[split] += stage_overlap(&stage, &frame, 1, found, count) >= 0.7;
		}
	}
	assert_in_range(whole[0], 25, 40);
	assert_in_range(whole[1], whole[0] - 1, 40);
}

static void
add_box(Staged *stage, Vec3 sides, Vec3 place, double turn)
{
	Mesh box = cuboid(sides.x, sides.y, sides.z);

	stage_add(stage, &box, place, turn);
}

/* Asserts that each of the things from `first` on is found. */
static void
assert_found(const Staged *stage, int first, int blur)
{
	DepthImage frame = stage_measure(stage, blur, &(Rng){1});
	int count = depth_objects(&frame, &(Settings){0}, &found);

	for (int thing = first; thing <= stage->count; thing++)
		assert_between(stage_overlap(stage, &frame, thing, found, count), 0.7, 1);
}

static void
touching_and_stacked_things_are_split(void **state)
{
	Staged stage = stage_table(TILT);
	Mesh can = cylinder(0.04, 0.13, false);

	add_box(&stage, vec3(0.24, 0.07, 0.2), vec3(0, 0, 0), 0);
	add_box(&stage, vec3(0.14, 0.08, 0.06), vec3(0, 0.07, 0), 0.3);
	stage_add(&stage, &can, vec3(0.16, 0, 0), 0);
	assert_found(&stage, 1, 0);
	assert_found(&stage, 1, 2);
	assert_int_equal(find(&stage.ideal, "split=false"), 1);
	assert_int_equal(find(&stage.ideal, "gap=0.01"), 1);
	assert_int_equal(find(&stage.ideal, ""), 3);

	/* The upper box is measured from the lower one's lid. */
	const SceneObject *upper = &found[fabs(found[1].centre.x) < 0.05 ? 1 : 2];

	assert_near(upper->extent.z, 0.08, 0.012);
}

static void
axes_follow_the_box(void **state)
{
	Mat3 level = kinect_table_turn(TILT);

	for (int i = 0; i < 4; i++)
	{
		Staged stage = stage_table(TILT);
		double turn = 0.1 + 0.7 * i;

		add_box(&stage, vec3(0.24, 0.06, 0.1), vec3(0, 0, 0), turn);
		assert_int_equal(find(&stage.ideal, ""), 1);
		assert_near(mat3_determinant(&found->axes), 1, 1e-6);
		assert_between(vec3_dot(found->axes.row[2], mat3_apply(&level, vec3(0, 1, 0))), 0.999, 1);
		assert_between(
			fabs(vec3_dot(found->axes.row[0], mat3_apply(&level, vec3(cos(turn), 0, -sin(turn))))),
			cos(0.06), 1);
	}
}

static void
parts_in_a_bin_are_apart(void **state)
{
	Staged stage = stage_table(1.4);

	for (int side = -1; side <= 1; side += 2)
	{
		add_box(&stage, vec3(0.42, 0.1, 0.02), vec3(0, 0, 0.14 * side), 0);
		add_box(&stage, vec3(0.02, 0.1, 0.3), vec3(0.2 * side, 0, 0), 0);
	}
	add_box(&stage, vec3(0.1, 0.03, 0.08), vec3(-0.14, 0, 0), 0);
	add_box(&stage, vec3(0.08, 0.03, 0.08), vec3(0, 0, -0.09), 0);
	add_box(&stage, vec3(0.08, 0.04, 0.1), vec3(0.15, 0, 0.03), 0);
	assert_found(&stage, 5, 1);
}

static void
a_small_table_beats_the_floor(void **state)
{
	Staged stage = stage_table(TILT);
	Mesh floor = cuboid(1, 0, 1);
	Mat3 level = kinect_table_turn(TILT);

	stage.ideal = kinect_blank();
	kinect_draw(&stage.ideal, &floor, &level, vec3(0, 0, 2), 1.9);
	add_box(&stage, vec3(0.4, 0.001, 0.45), vec3(-0.2, 0, 0.25), 0);
	add_box(&stage, vec3(0.08, 0.08, 0.08), vec3(-0.2, 0, 0.15), 0);
	assert_int_equal(find(&stage.ideal, ""), 1);
	assert_near(found->extent.z, 0.08, 0.01);
}

static void
a_range_leaves_things_out(void **state)
{
	DepthImage frame = table(TILT);

	stand_box(&frame, -0.1, -0.2, vec3(0.1, 0.1, 0.1));
	stand_box(&frame, 0.1, 0.3, vec3(0.1, 0.1, 0.1));
	assert_int_equal(find(&frame, "far=0.9"), 1);
	assert_between(found->centre.x, -0.12, -0.08);
	assert_int_equal(find(&frame, "near=0.9"), 1);
	assert_between(found->centre.x, 0.08, 0.12);
	assert_int_equal(find(&frame, "far=0.1"), 0);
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
		cmocka_unit_test(splitting_keeps_lone_things_whole),
		cmocka_unit_test(touching_and_stacked_things_are_split),
		cmocka_unit_test(axes_follow_the_box),
		cmocka_unit_test(parts_in_a_bin_are_apart),
		cmocka_unit_test(a_small_table_beats_the_floor),
		cmocka_unit_test(a_range_leaves_things_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
