/* Drawing placed meshes, reading a frame's noise, blur and floors, and locating in it. */
#include "support/unit.h"

#include "generate/generate.h"
#include "image/filter.h"
#include "locate/coarsen.h"
#include "locate/locate.h"
#include "locate/ramps.h"
#include "match/compare.h"
#include "mesh/affine.h"
#include "support/libraries.h"

static const Lens camera = {159.5F, 119.5F, 0, 1.0F / 300, 1};

static Settings
settings_of(const char *pairs)
{
	Settings settings = {0};

	settings_suggest(&settings, pairs);
	return settings;
}

static void
a_sprite_has_the_distances_of_a_slanted_plane(void **state)
{
	static const double corners[] = {-2, -1, 0, 2, -1, 0, 2, 1, 0, -2, 1, 0};
	Mesh sheet = mesh_from_arrays(corners, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2);
	Lens lenses[] = {camera, {100, 140, 0, 1.0F / 400, 0.8F}, {160, 120, 0.01F, 0, 1}};
	Rng rng = {1};

	for (int trial = 0; trial < 30; trial++)
	{
		const Lens *lens = &lenses[trial % 3];
		Motion pose = {mat3_random_rotation(&rng), {0.3, -0.2, 4}, 1}, back = motion_inverse(&pose);
		Vec3 normal = mat3_apply(&pose.turn, vec3(0, 0, 1));
		Sprite sprite = sprite_draw(&sheet, &pose, lens, (PixelBox){0, 0, 320, 240});

		for (int y = 0; y < 240; y += 3)
			for (int x = 0; x < 320; x += 3)
			{
				Vec3 from = lens_point(lens, x, y, 0),
					 ray = vec3_sub(lens_point(lens, x, y, 1), from);
				double z = vec3_dot(normal, vec3_sub(pose.shift, from)) / vec3_dot(normal, ray);
				Vec3 hit = motion_apply(&back, vec3_step(from, ray, z));
				double inside = fmin(2 - fabs(hit.x), 1 - fabs(hit.y));

				if (fabs(inside) > 0.01)
					assert_near(sprite_at(&sprite, x, y), inside > 0 ? z : 0, 1e-3);
			}
	}
}

/* It stays within a fraction of the side of a triangle. */
static void
a_coarser_mesh_keeps_its_surface(void **state)
{
	for (uint64_t seed = 0; seed < 4; seed++)
	{
		Mesh mesh = generate_mesh(seed, "rock");
		Mesh coarse = mesh_coarsened(&mesh, mesh.triangle_count / 3);

		assert_between(coarse.triangle_count, mesh.triangle_count / 10.0,
					   mesh.triangle_count / 3.0);
		assert_between(mesh_compare(&mesh, &coarse).deviation, 0,
					   0.25 / sqrt(coarse.triangle_count));
		assert_ptr_equal(mesh_coarsened(&mesh, mesh.triangle_count).vertices, mesh.vertices);
	}
}

/* A disc that is 4 cm high, on a floor 1 m away. */
static DepthImage
disc_frame(float blur, float noise)
{
	DepthImage frame = {
		scratch_image(320, 240), PROJECTION_PERSPECTIVE, 0, 300, 300, 159.5F, 119.5F};
	Rng rng = {1};

	for (int y = 0; y < 240; y++)
		for (int x = 0; x < 320; x++)
			image_row(&frame.distance, y)[x] = hypot(x - 160, y - 120) < 50 ? 0.96F : 1;
	frame.distance = image_blur(&frame.distance, blur);
	for (size_t i = 0; i < image_area(&frame.distance); i++)
		frame.distance.pixels[i] += noise / 300 * (float) rng_normal(&rng);
	return frame;
}

static void
noise_and_blur_are_read_from_the_frame(void **state)
{
	for (int level = 0; level < 4; level++)
	{
		float blur = level > 0 ? (float) level + 1 : 0; /* a blur of one pixel is not acted on */
		DepthImage noisy = disc_frame(0, 0.3F * (float) level), blurred = disc_frame(blur, 0);

		assert_near(terrain_create(&noisy, 1, 1, 1).noise, 0.3 * level, 0.05 * level + 1e-3);
		assert_between(estimate_blur(&blurred.distance, &camera, 0), blur * 2 / 3, blur);
	}
}

static void
a_filled_background_does_not_hide_the_noise(void **state)
{
	DepthImage frame = disc_frame(0, 0.6F);

	for (size_t i = 0; i < image_area(&frame.distance) / 2; i++)
		frame.distance.pixels[i] = 4;
	assert_near(terrain_create(&frame, 1, 1, 1).noise, 0.6, 0.1);
}

static void
a_ramp_becomes_the_step_that_it_was(void **state)
{
	DepthImage sharp = disc_frame(0, 0), blurred = disc_frame(3, 0);
	Image mended = sharpen_ramps(&blurred.distance, &camera, 0, 3);
	int before = 0, after = 0;

	for (size_t i = 0; i < image_area(&mended); i++)
	{
		before += fabsf(blurred.distance.pixels[i] - sharp.distance.pixels[i]) > 0.005;
		after += fabsf(mended.pixels[i] - sharp.distance.pixels[i]) > 0.005;
	}
	assert_between(after, 0, before / 10.0);
}

static void
a_floor_is_a_backdrop_and_a_wide_top_is_not(void **state)
{
	DepthImage frame = disc_frame(0, 0.2F);
	Terrain terrain = terrain_create(&frame, 1, 0.1, 0.1);

	assert_true(cell_is_backdrop(terrain_cell(&terrain, 20, 20), 0.1));
	assert_false(cell_is_backdrop(terrain_cell(&terrain, 160, 120), 0.1));
}

/*
 * Returns how many of the mostly visible objects are found, and adds to the other two counts. Only
 * a row with a high score counts as wrong: one of 0.5 should be wrong half of the time.
 */
static int
count_found(const Locator *locator, const Simulation *scene, int *objects, int *wrong)
{
	Findings findings = locate(locator, &scene->frame, &(Settings){0});
	bool *right = scratch_zero((size_t) findings.count, sizeof(bool));
	int found = 0;

	for (const Placed *truth = scene->objects; truth < scene->objects + scene->count; truth++)
	{
		bool hit = false;

		for (int i = 0; i < findings.count; i++)
			if (findings.found[i].item == truth->mesh &&
				pose_error(&locator->items[truth->mesh], &findings.found[i].pose, &truth->pose) <
					0.1)
				hit = right[i] = true;
		*objects += truth->mesh >= 0 && truth->visible >= 0.7;
		found += hit && truth->visible >= 0.7;
	}
	for (int i = 0; i < findings.count; i++)
		*wrong += !right[i] && findings.found[i].score > 0.8;
	return found;
}

static void
objects_are_found_in_each_layout_and_by_each_camera(void **state)
{
	static const char *const scenes[] = {"layout=table camera=exact", "layout=pile",
										 "layout=bin camera=stereo", "layout=table camera=stereo"};
	Mesh meshes[8];
	int objects = 0, found = 0, wrong = 0;

	generate_library(900, 0, 8, meshes);

	const Locator *locator = locator_of(meshes, 8);

	for (size_t i = 0; i < COUNT_OF(scenes); i++)
	{
		Settings given = settings_of(scenes[i]);
		Simulation scene = simulate_scene(meshes, 8, 900 + i, &given);

		found += count_found(locator, &scene, &objects, &wrong);
	}
	assert_between(objects, 12, 24);
	assert_between(found, 0.8 * objects, objects);
	assert_between(wrong, 0, 1);
}

static void
each_instruction_set_finds_the_same_poses(void **state)
{
	Mesh meshes[3];
	Settings given = settings_of("objects=3 clutter=1 width=320 height=240 fx=300");
	CpuLevel best = cpu_level;

	generate_library(903, 0, 3, meshes);

	const Locator *locator = locator_of(meshes, 3);
	Simulation scene = simulate_scene(meshes, 3, 1, &given);
	Findings first = locate(locator, &scene.frame, &(Settings){0});

	assert_between(first.count, 1, 4);
	for (cpu_level = CPU_PORTABLE; cpu_level < best; cpu_level++)
	{
		Findings other = locate(locator, &scene.frame, &(Settings){0});

		assert_int_equal(other.count, first.count);
		for (int i = 0; i < first.count; i++)
			assert_memory_equal(&other.found[i].pose, &first.found[i].pose, sizeof(Motion));
	}
}

/* Each mesh stands alone on a table, and a board hides the left 45% of its pixels. */
static void
half_hidden_objects_are_found(void **state)
{
	Mesh meshes[8];
	Settings given = settings_of("objects=1 clutter=0 width=320 height=240 fx=300");
	int found = 0;

	generate_library(904, 0, 8, meshes);

	const Locator *locator = locator_of(meshes, 8);

	for (int i = 0; i < 8; i++)
	{
		Simulation scene = simulate_scene(&meshes[i], 1, (uint64_t) i, &given);
		Image *image = &scene.frame.distance;
		const Sought *item = &locator->items[i];
		double board = motion_apply(&scene.objects->pose, item->ball.centre).z - item->diameter;
		int pixels = 0;

		for (size_t k = 0; k < image_area(image); k++)
			pixels += scene.owners[k] == 0;
		for (int x = 0, hidden = 0; hidden < 0.45 * pixels; x++)
			for (int y = 0; y < image->height; y++)
			{
				hidden += scene.owners[y * image->width + x] == 0;
				image_row(image, y)[x] = (float) board;
			}

		Findings findings = locate(locator, &scene.frame, &(Settings){0});

		found += findings.count > 0 && findings.found->item == i &&
				 pose_error(item, &findings.found->pose, &scene.objects->pose) < 0.1;
	}
	assert_between(found, 4, 8);
}

/* A tiny mesh asks for a finer frame, and a huge one makes the floor an object. */
static void
meshes_of_odd_sizes_cost_no_finds(void **state)
{
	Mesh meshes[10];
	int objects = 0, wrong = 0, found[2] = {0};

	generate_library(77, 0, 10, meshes);
	meshes[8].unit = "0.1 meter";
	meshes[9].unit = "20 meter";

	const Locator *locators[2] = {locator_of(meshes, 8), locator_of(meshes, 10)};

	for (uint64_t seed = 0; seed < 3; seed++)
	{
		Simulation scene = simulate_scene(meshes, 8, seed, &(Settings){0});

		for (int i = 0; i < 2; i++)
			found[i] += count_found(locators[i], &scene, &objects, &wrong);
	}
	assert_between(found[0], 10, 18);
	assert_between(found[1], found[0] - 1, 18);
}

/* Three arms of unlike lengths along the three axes, which no turn takes to their mirror image. */
static Mesh
handed_part(double hand)
{
	static const double arms[3][3] = {{0.14, 0.03, 0.03}, {0.03, 0.09, 0.03}, {0.03, 0.03, 0.06}};
	static const uint32_t cube[36] = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
									  2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3};
	double vertices[24][3];
	uint32_t triangles[3 * 36];

	for (int i = 0; i < 24; i++)
		for (int k = 0; k < 3; k++)
			vertices[i][k] = (i >> k & 1) * arms[i / 8][k] * (k == 0 ? hand : 1);
	for (uint32_t i = 0; i < 3 * 36; i++)
		triangles[i] = cube[i % 36] + i / 36 * 8;

	Mesh mesh = mesh_from_arrays(vertices[0], 24, triangles, 36);

	mesh.unit = "meter";
	return mesh;
}

static void
left_and_right_parts_are_told_apart(void **state)
{
	Mesh hands[2] = {handed_part(1), handed_part(-1)};
	const Locator *locator = locator_of(hands, 2);
	Settings given = settings_of("objects=5 clutter=0");
	int objects = 0, found = 0, wrong = 0;

	for (uint64_t seed = 0; seed < 3; seed++)
	{
		Simulation scene = simulate_scene(hands, 2, seed, &given);

		found += count_found(locator, &scene, &objects, &wrong);
	}
	assert_between(objects, 10, 15);
	assert_int_equal(found, objects);
	assert_int_equal(wrong, 0);
}

static void
a_mesh_may_lie_far_from_its_origin(void **state)
{
	Mesh mesh = handed_part(1);
	Settings given = settings_of("objects=2 clutter=0");
	int objects = 0, wrong = 0;

	mesh.origin[0] = 5e6;

	Simulation scene = simulate_scene(&mesh, 1, 1, &given);

	assert_int_equal(count_found(locator_of(&mesh, 1), &scene, &objects, &wrong), 2);
}

static void
absent_meshes_are_not_found(void **state)
{
	Mesh present[8], absent[8];
	int rows = 0;

	generate_library(901, 0, 8, present);
	generate_library(901, 8, 8, absent);

	const Locator *locator = locator_of(absent, 8);

	for (uint64_t seed = 0; seed < 4; seed++)
	{
		Simulation scene = simulate_scene(present, 8, seed, &(Settings){0});

		rows += locate(locator, &scene.frame, &(Settings){0}).count;
	}
	assert_between(rows, 0, 1);
}

/* Noise, stripes of no data, and frames that are a few pixels wide or high. */
static void
odd_frames_hold_nothing(void **state)
{
	static const int sizes[][2] = {{1, 1}, {8, 8}, {9, 4500}, {4500, 9}, {160, 120}, {161, 121}};
	Mesh mesh;
	Rng rng = {1};

	generate_library(902, 0, 1, &mesh);

	const Locator *locator = locator_of(&mesh, 1);

	for (size_t i = 0; i < COUNT_OF(sizes); i++)
	{
		DepthImage frame = {scratch_image(sizes[i][0], sizes[i][1]),
							PROJECTION_PERSPECTIVE,
							0,
							600,
							600,
							(float) sizes[i][0] / 2,
							(float) sizes[i][1] / 2};

		for (size_t k = 0; k < image_area(&frame.distance); k++)
			frame.distance.pixels[k] = i % 2 && k % 5 == 0 ? 0 : (float) rng_between(&rng, 0.95, 1);
		assert_int_equal(locate(locator, &frame, &(Settings){0}).count, 0);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sprite_has_the_distances_of_a_slanted_plane),
		cmocka_unit_test(a_coarser_mesh_keeps_its_surface),
		cmocka_unit_test(noise_and_blur_are_read_from_the_frame),
		cmocka_unit_test(a_filled_background_does_not_hide_the_noise),
		cmocka_unit_test(a_ramp_becomes_the_step_that_it_was),
		cmocka_unit_test(a_floor_is_a_backdrop_and_a_wide_top_is_not),
		cmocka_unit_test(objects_are_found_in_each_layout_and_by_each_camera),
		cmocka_unit_test(each_instruction_set_finds_the_same_poses),
		cmocka_unit_test(half_hidden_objects_are_found),
		cmocka_unit_test(meshes_of_odd_sizes_cost_no_finds),
		cmocka_unit_test(left_and_right_parts_are_told_apart),
		cmocka_unit_test(a_mesh_may_lie_far_from_its_origin),
		cmocka_unit_test(absent_meshes_are_not_found),
		cmocka_unit_test(odd_frames_hold_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
