/* Rectifying, against a ball and a box whose true views are known. */
#include "feature/depth_view.h"
#include "feature/describe/point_pairs.h"
#include "generate/generate.h"
#include "image/depth_kernels.h"
#include "render/render.h"
#include "sensor/sensor.h"
#include "support/kinect.h"
#include "support/unit.h"

#define RADIUS 0.12

static DepthImage
ball_at(Vec3 centre)
{
	DepthImage frame = kinect_blank();

	for (int y = 0; y < frame.distance.height; y++)
		for (int x = 0; x < frame.distance.width; x++)
		{
			Vec3 ray = vec3_unit(vec3((x - frame.cx) / frame.fx, (y - frame.cy) / frame.fy, 1));
			double miss = vec3_length(vec3_reject(centre, ray));

			if (miss < RADIUS)
				image_row(&frame.distance, y)[x] =
					(float) (ray.z * (vec3_dot(centre, ray) - sqrt(RADIUS * RADIUS - miss * miss)));
		}
	return frame;
}

/* The view must be a whole disc of the ball's size, with the ball's profile to within `error`. */
static void
assert_is_ball(const DepthImage *view, double distance, double error)
{
	PixelBox box = depth_data_box(view);
	double pixel = view->pixel_size;
	double squares = 0;
	int count = 0;
	int missing = 0;

	assert_int_equal(view->projection, PROJECTION_ORTHOGRAPHIC);
	assert_near((box.right - box.left) * pixel, 2 * RADIUS, 0.1 * RADIUS + 2 * pixel);
	assert_near((box.bottom - box.top) * pixel, 2 * RADIUS, 0.1 * RADIUS + 2 * pixel);
	for (int y = box.top; y < box.bottom; y++)
		for (int x = box.left; x < box.right; x++)
		{
			double off = pixel * hypot(x - (box.left + box.right - 1) / 2.0,
									   y - (box.top + box.bottom - 1) / 2.0);

			if (off < 0.8 * RADIUS && image_row(&view->distance, y)[x] == 0)
				missing++;
			else if (off < 0.8 * RADIUS)
			{
				double truth = distance - sqrt(RADIUS * RADIUS - off * off);

				squares += pow(image_row(&view->distance, y)[x] - truth, 2);
				count++;
			}
		}
	assert_between(sqrt(squares / count), 0, error);
	/* A hole that opens on the outline cannot be told from the shape. */
	assert_between(missing, 0, 0.015 * count);
}

static const Vec3 places[] = {{0, 0, 0.45}, {0, 0, 1.6}, {0.4, -0.25, 1}, {-0.3, 0.2, 0.8}};

static void
a_ball_is_round_anywhere(void **state)
{
	for (size_t i = 0; i < COUNT_OF(places); i++)
	{
		DepthImage frame = ball_at(places[i]);

		EACH_CPU_LEVEL()
		{
			DepthImage view = depth_rectify(&frame);

			assert_is_ball(&view, vec3_length(places[i]), 0.0015);
			assert_near(depth_object_size(&view), RADIUS * sqrt(0.5 + 1.0 / 18), 0.05 * RADIUS);
		}
	}
}

static void
noise_holes_and_strays_are_undone(void **state)
{
	Rng rng = {1};

	for (size_t i = 0; i < COUNT_OF(places); i++)
	{
		DepthImage ideal = ball_at(places[i]);
		DepthImage frame = kinect_measure(&ideal, &rng);

		/* A patch of wall, and then losses and far pixels all over. */
		for (int y = 200; y < 230; y++)
			for (int x = 20; x < 50; x++)
				image_row(&frame.distance, y)[x] = 3;
		for (int k = 0; k < 60000; k++)
			frame.distance.pixels[rng_below(&rng, image_area(&frame.distance))] =
				k % 50 == 0 ? (float) rng_between(&rng, 2.5, 8) : 0;

		DepthImage view = depth_rectify(&frame);

		assert_is_ball(&view, vec3_length(places[i]), 0.003);
	}
}

static DepthImage
rendered(const Mesh *mesh, uint64_t seed)
{
	Pose pose = pose_from_bounds(mesh);
	ViewPlan plan = view_plan(1, "icosahedron", "random", "y", seed);
	Viewpoint viewpoint;

	plan_viewpoints(&plan, &viewpoint);
	return render_view(renderer_create(mesh, &pose), &viewpoint, 160);
}

static void
a_lost_camera_is_guessed_in_any_unit(void **state)
{
	for (uint64_t seed = 1; seed <= 12; seed++)
	{
		Mesh mesh = generate_mesh(seed, NULL);
		DepthImage view = rendered(&mesh, seed);
		DepthImage bare = {view.distance};
		double guess = depth_rectify(&bare).pixel_size;

		assert_between(guess / view.pixel_size, 0.8, 1.25);
		for (size_t i = 0; i < image_area(&bare.distance); i++)
			bare.distance.pixels[i] *= 1024;
		assert_near(depth_rectify(&bare).pixel_size / guess, 1024, 0.1);
	}
}

static void
rectify(void *depth)
{
	(void) depth_rectify(depth);
}

static void
scenes_and_blanks_are_refused(void **state)
{
	Mesh mug = generate_mesh(1, "mug");
	DepthImage frame = kinect_blank();

	assert_fails(rectify, &frame, "empty");
	kinect_draw_table(&frame, 0.8);
	kinect_stand(&frame, 0.8, &mug, 0, 0, 0.08);
	frame = kinect_measure(&frame, &(Rng){2});

	DepthImage loose = depth_crop(&frame, (PixelBox){250, 140, 390, 290});

	for (int round = 0; round < 2; round++)
	{
		assert_fails(rectify, &frame, "whole scene");
		assert_fails(rectify, &loose, "whole scene");
		frame.projection = loose.projection = PROJECTION_UNKNOWN;
	}
	loose.isolated = true;
	rectify(&loose);
}

static void
objects_are_not_taken_for_scenes(void **state)
{
	Rng rng = {3};

	for (size_t family = 0; edition_family(1, family); family++)
	{
		Mesh mesh = generate_mesh(family, edition_family(1, family));
		DepthImage frame = kinect_blank();

		kinect_draw_anywhere(&frame, &mesh, &rng);

		DepthImage tight = depth_crop(&frame, depth_data_box(&frame));

		assert_near(depth_rectify(&frame).pixel_size / depth_rectify(&tight).pixel_size, 1, 0.01);
		mem_free(frame.distance.pixels);
	}
}

static void
the_simulator_keeps_the_shape(void **state)
{
	DepthImage frame = ball_at(vec3(0, 0, 3));
	DepthImage view = depth_rectify(&frame);
	size_t last = 0;
	int changes = 0;

	for (uint64_t seed = 0; seed < 20; seed++)
	{
		DepthImage seen = depth_simulate_sensor(&view, &(Rng){seed});
		size_t filled = Kernel(count_filled)(seen.distance.pixels, image_area(&seen.distance));

		assert_near(depth_object_size(&seen) / depth_object_size(&view), 1, 0.12);
		changes += filled != last;
		last = filled;
	}
	assert_between(changes, 15, 20);
}

static void
a_cut_leaves_part_of_the_view(void **state)
{
	DepthImage frame = ball_at(vec3(0, 0, 2));
	DepthImage view = depth_rectify(&frame);
	size_t area = image_area(&view.distance);
	double whole = (double) Kernel(count_filled)(view.distance.pixels, area);
	double sum = 0;

	for (uint64_t seed = 0; seed < 100; seed++)
	{
		const float *part = depth_cut(&view, &(Rng){seed}).distance.pixels;
		double share = (double) Kernel(count_filled)(part, area) / whole;

		assert_between(share, 0.3, 1);
		for (size_t i = 0; i < area; i++)
			assert_true(part[i] == 0 || part[i] == view.distance.pixels[i]);
		sum += share;
	}
	assert_near(sum / 100, 0.65, 0.07);
}

static void
a_fragment_is_a_deep_cut_or_one_surface(void **state)
{
	enum
	{
		SIDE = 40
	};
	DepthImage view = {scratch_image(SIDE, SIDE), PROJECTION_ORTHOGRAPHIC, .pixel_size = 0.01F};
	size_t area = image_area(&view.distance), quarter = area / 4;
	int fronts = 0, backs = 0;

	/* A jump parts the top quarter from the rest. */
	for (size_t i = 0; i < area; i++)
		view.distance.pixels[i] = i < quarter ? 1.1F : 1;
	for (uint64_t seed = 0; seed < 100; seed++)
	{
		const float *part = depth_fragment(&view, &(Rng){seed}).distance.pixels;
		size_t back = Kernel(count_filled)(part, quarter);
		size_t front = Kernel(count_filled)(part + quarter, area - quarter);

		assert_between((double) (back + front) / (double) area, 0.25, 0.75);
		fronts += back == 0 && front == area - quarter;
		backs += back == quarter && front == 0;
	}
	assert_in_range(fronts, 25, 50);
	assert_in_range(backs, 5, 20);
}

static const float *
pairs_of(const Mesh *mesh, Vec3 axis, Vec3 place, bool mirrored)
{
	Mat3 turn = mat3_from_quaternion(1, axis);
	DepthImage frame = kinect_blank();
	float *histogram = mem_alloc(PAIR_BINS, sizeof(float));

	kinect_draw(&frame, mesh, &turn, place, 0.15);

	DepthImage object = depth_rectify(&frame);
	View view = depth_view(&object, FRAME_SILHOUETTE, 97, (Distortion){mirrored});

	pair_histogram(&view, histogram);
	return histogram;
}

static void
pairs_follow_the_shape_and_not_the_view(void **state)
{
	Mesh box = cuboid(1, 1, 1);
	Mesh bar = cuboid(1, 1, 5);
	Mesh ball = generate_mesh(0, "sphere");
	Vec3 corner = {0.3, 0.4, 0};
	const float *first = pairs_of(&box, corner, vec3(0, 0, 1), false);

	assert_near(
		cosine(first, pairs_of(&box, vec3(0.4, 0.3, 0.9), vec3(0.1, 0, 1.4), true), PAIR_BINS), 1,
		0.06);
	assert_between(cosine(first, pairs_of(&bar, corner, vec3(0, 0, 1), false), PAIR_BINS), 0, 0.92);
	assert_between(cosine(first, pairs_of(&ball, corner, vec3(0, 0, 1), false), PAIR_BINS), 0,
				   0.85);
	EACH_CPU_LEVEL()
	{
		assert_near(cosine(first, pairs_of(&box, corner, vec3(0, 0, 1), false), PAIR_BINS), 1,
					0.01);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_ball_is_round_anywhere),
		cmocka_unit_test(noise_holes_and_strays_are_undone),
		cmocka_unit_test(a_lost_camera_is_guessed_in_any_unit),
		cmocka_unit_test(scenes_and_blanks_are_refused),
		cmocka_unit_test(objects_are_not_taken_for_scenes),
		cmocka_unit_test(the_simulator_keeps_the_shape),
		cmocka_unit_test(a_cut_leaves_part_of_the_view),
		cmocka_unit_test(a_fragment_is_a_deep_cut_or_one_surface),
		cmocka_unit_test(pairs_follow_the_shape_and_not_the_view),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
