/* A posed copy must look the same as its original. */
#include "support/unit.h"

#include "generate/generate.h"
#include "generate/kit.h"
#include "render/render.h"
#include "support/copies.h"

/* The share of the first mesh's pixels that differ in the second's views. */
static double
posed_difference(const Mesh *a, const Mesh *b)
{
	ScratchMark mark = scratch_mark();
	Pose poses[] = {pose_from_surface(a), pose_from_surface(b)};
	ViewPlan plan = view_plan(3, "even", "upright", "y", 1);
	Viewpoint viewpoints[3];
	DepthImage views[2][3];
	double filled = 0, wrong = 0;

	plan_viewpoints(&plan, viewpoints);
	render_batch(renderer_create(a, &poses[0]), viewpoints, 3, 64, views[0]);
	render_batch(renderer_create(b, &poses[1]), viewpoints, 3, 64, views[1]);
	for (int v = 0; v < 3; v++)
		for (int i = 0; i < 64 * 64; i++)
		{
			float first = views[0][v].distance.pixels[i] / views[0][v].pixel_size;

			filled += first > 0;
			wrong += fabsf(first - views[1][v].distance.pixels[i] / views[1][v].pixel_size) > 1;
		}
	scratch_release(mark);
	assert_true(filled > 0);
	return wrong / filled;
}

static void
assert_pose_follows(const Mesh *mesh, Rng *rng)
{
	static const double scales[] = {1, -1, 1e15, -1e-15};

	for (size_t i = 0; i < COUNT_OF(scales); i++)
	{
		Mesh cut = retessellated_copy(mesh, rng), copy = moved_copy(&cut, scales[i], rng);
		double radius = pose_from_surface(mesh).radius;

		assert_near(pose_from_surface(&copy).radius / radius / fabs(scales[i]), 1, 1e-4);
		if (fabs(scales[i]) == 1)
			assert_between(posed_difference(mesh, &copy), 0, 0.02);
	}
}

static void
follows_generated_shapes(void **state)
{
	static const char *const families[] = {"box",  "torus", "mug",  "chair", "table", "airplane",
										   "hand", "rock",  "tree", "vase",  "nut",   "flange"};
	Rng rng = {1};

	EACH_CPU_LEVEL()
		for (size_t i = 0; i < COUNT_OF(families); i++)
		{
			Mesh mesh = generate_mesh(rng_next(&rng), families[i]);

			assert_pose_follows(&mesh, &rng);
		}
}

static Mesh
symmetric_shape(int kind)
{
	Kit kit = {.sides = 24};
	Vec3 centre = {0}, one = {1, 1, 1};
	Part whole = part_begin(&kit);

	if (kind == 0) /* a cube */
		add_box(&kit, centre, one);
	else if (kind == 1) /* a square with no thickness */
		add_box(&kit, centre, vec3(1, 0, 1));
	else if (kind == 2) /* a tetrahedron */
		add_lathe(&kit, ANGULAR, 3, POINTS({1, 0}, {0, M_SQRT2}));
	else if (kind == 3) /* a letter Z, which has no skewness */
	{
		add_box(&kit, vec3(0.5, 1, 0), vec3(0.6, 0.1, 0.1));
		add_box(&kit, vec3(0, 0.5, 0), vec3(0.1, 0.5, 0.1));
		part_around(&kit, whole, Z_AXIS, 2);
	}
	else if (kind == 4) /* a cube with a pip */
	{
		add_box(&kit, centre, one);
		add_box(&kit, vec3(0.3, 1, 0.6), vec3(0.1, 0.1, 0.1));
	}
	else /* a star */
		part_around(&kit, add_box(&kit, vec3(0.5, 0, 0), vec3(0.5, 0.1, 0.05)), Y_AXIS, kind - 2);
	return mesh_adopting((double *) kit.vertices, kit.vertex_count, kit.triangles,
						 kit.triangle_count);
}

static void
follows_symmetric_shapes(void **state)
{
	Rng rng = {2};

	for (int kind = 0; kind < 14; kind++)
		for (int copy = 0; copy < 3; copy++)
		{
			Mesh mesh = symmetric_shape(kind);

			assert_pose_follows(&mesh, &rng);
		}
}

static void
a_box_has_its_own_axes(void **state)
{
	Kit kit = {0};

	add_box(&kit, vec3(1, 2, 3), vec3(2, 6, 3));

	Mesh mesh = mesh_adopting((double *) kit.vertices, 8, kit.triangles, 12);
	Pose pose = pose_from_surface(&mesh);

	assert_near(pose.radius, 7, 1e-5);
	for (int i = 0; i < 3; i++)
	{
		assert_near(pose.centre[i], i + 1, 1e-5);
		assert_near(fabsf(pose.axes[i][(i + 1) % 3]), 1, 1e-6);
	}
}

static void
ignores_a_far_triangle_with_no_area(void **state)
{
	double vertices[] = {0, 0, 0, 3, 0, 0, 0, 1, 0, 0, 0.5, 2, 1e17, -3e16, 7e15};
	uint32_t triangles[] = {0, 1, 2, 0, 1, 3, 4, 4, 1, 2, 4, 4, 4, 3, 4};
	Mesh clean = mesh_from_arrays(vertices, 5, triangles, 2);
	Mesh stray = mesh_from_arrays(vertices, 5, triangles, 5);

	EACH_CPU_LEVEL()
		assert_between(posed_difference(&clean, &stray), 0, 0.001);
}

static void
pose_a_line(void *pose)
{
	Mesh line =
		mesh_from_arrays((double[]){0, 0, 0, 1, 1, 1, 3, 3, 3}, 3, (uint32_t[]){0, 1, 2}, 1);

	(*(Pose(**)(const Mesh *)) pose)(&line);
}

static void
refuses_a_mesh_with_no_area(void **state)
{
	Pose (*poses[])(const Mesh *) = {pose_from_bounds, pose_from_surface};

	assert_fails(pose_a_line, &poses[0], "no area");
	assert_fails(pose_a_line, &poses[1], "no area");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(follows_generated_shapes),
		cmocka_unit_test(follows_symmetric_shapes),
		cmocka_unit_test(a_box_has_its_own_axes),
		cmocka_unit_test(ignores_a_far_triangle_with_no_area),
		cmocka_unit_test(refuses_a_mesh_with_no_area),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
