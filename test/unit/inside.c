/* Rays through a mesh, and the description of its inside. */
#include "support/unit.h"

#include "feature/describe/asymmetry.h"
#include "generate/generate.h"
#include "generate/kit.h"
#include "linalg/vector.h"
#include "mesh/affine.h"
#include "mesh/measure.h"
#include "render/crossings.h"

static Mesh
kit_mesh(const Kit *kit)
{
	return mesh_from_arrays((const double *) kit->vertices, kit->vertex_count, kit->triangles,
							kit->triangle_count);
}

/* Rays run exactly through the diagonals of the faces. Every other box is there twice. */
static void
nested_boxes(void **state)
{
	Kit kit = {0};
	int boxes = MOST_CROSSINGS;

	for (int i = 0; i < boxes; i++)
		for (int copy = 0; copy <= i % 2; copy++)
			add_box(&kit, vec3(0, 0, 0), vec3(0.5, 0.5, (1 + i * 7 % boxes) / 32.0));

	Mesh mesh = kit_mesh(&kit);
	Mat3 cameras[RAY_CAMERAS];

	for (int c = 0; c < RAY_CAMERAS; c++)
		cameras[c] = mat3_reverse_rows(&MAT3_IDENTITY, 2 * c + c % 2);

	const Ray *ray = cast_rays(&mesh, vec3_scale(mesh_origin(&mesh), -1), cameras);

	for (int all = 0; all < RAY_CAMERAS * RAY_GRID * RAY_GRID; all++, ray++)
	{
		int r = all % (RAY_GRID * RAY_GRID);
		bool within = fabs(ray_place(r % RAY_GRID)) < 0.5 && fabs(ray_place(r / RAY_GRID)) < 0.5;

		assert_int_equal(ray->count, within ? MOST_CROSSINGS : 0);
		for (int i = 0; i < ray->count / 2; i++)
		{
			assert_float_equal(ray->crossings[i].depth, (float) (i - boxes) / 32, 1e-6);
			assert_float_equal(ray->crossings[ray->count - 1 - i].depth, (float) (boxes - i) / 32,
							   1e-6);
		}
	}
}

/* Each triangle becomes three, in the opposite order and winding. */
static Mesh
subdivided(const Mesh *mesh)
{
	Kit kit = {0};

	for (size_t t = mesh->triangle_count; t-- > 0;)
	{
		Mat3 corners = mesh_corners(mesh, t);
		size_t first = kit.vertex_count;

		kit_vertex(&kit, mat3_apply_transposed(&corners, vec3(0.5, 0.3, 0.2)));
		for (size_t i = 0; i < 3; i++)
		{
			kit_vertex(&kit, corners.row[i]);
			kit_triangle(&kit, first, first + 1 + (i + 1) % 3, first + 1 + i);
		}
	}
	return kit_mesh(&kit);
}

static Probe
probe_of(const Mesh *mesh)
{
	Pose pose = pose_from_surface(mesh);

	return probe_mesh(mesh, &pose);
}

static void
same_for_other_triangles(void **state)
{
	float before[INSIDE_LENGTH], after[INSIDE_LENGTH];

	for (uint64_t seed = 1; seed <= 12; seed++)
	{
		Mesh mesh = generate_relative(seed, NULL, 1), finer = subdivided(&mesh);
		Probe coarse = probe_of(&mesh), fine = probe_of(&finer);

		describe_inside(&coarse, before);
		describe_inside(&fine, after);
		assert_float_equal(Kernel(dot)(before, after, INSIDE_LENGTH), 1, 0.003);
	}
}

/* On a convex shape, out is away from the middle. A ray that grazes an edge sees a sheet. */
static void
outer_normals_point_out(void **state)
{
	Kit kit = {0};

	add_box(&kit, vec3(1, 2, 3), vec3(3, 1, 0.2));
	add_box(&kit, vec3(1, 2, 3), vec3(1.5, 0.5, 0.1));

	Mesh mesh = kit_mesh(&kit);
	Probe probe = probe_of(&mesh);

	assert_true(probe.count > probe.outer_count && probe.outer_count > 1000);
	for (size_t i = 0; i < probe.outer_count; i++)
		if (probe.outer[i].before + probe.outer[i].after > 0)
			assert_true(dot3(probe.outer[i].place, probe.outer[i].normal) > 0.3F);
}

/* Giving the pose other axes must turn the grid as one of the turns does, each time another. */
static void
grids_turn_with_the_pose(void **state)
{
	Kit kit = {0};

	add_box(&kit, vec3(0, 0, 0), vec3(3, 1, 0.3));
	add_box(&kit, vec3(2, 1.5, 1), vec3(0.5, 1, 1));
	add_box(&kit, vec3(-1, -1, 1.5), vec3(0.3, 0.3, 1.5));

	Mesh mesh = kit_mesh(&kit);
	Pose pose = pose_from_surface(&mesh);
	Probe probe = probe_mesh(&mesh, &pose);
	float grid[OUTER_GRID_LENGTH], other[OUTER_GRID_LENGTH];
	uint16_t sources[OUTER_GRID_LENGTH];
	uint64_t found = 0;

	describe_outer_grid(&probe, grid);
	for (int change = 0; change < GRID_TURNS; change++)
	{
		ScratchMark mark = scratch_mark();
		Pose changed = pose;
		float highest = 0;
		int best = 0;

		for (int axis = 0; axis < 3; axis++)
		{
			int from = (change / 8 % 3 + (change < 24 ? axis : 3 - axis)) % 3;

			vec3_store(changed.axes[axis],
					   vec3_scale(vec3_load(pose.axes[from]), change >> axis & 1 ? -1 : 1));
			changed.deviations[axis] = pose.deviations[from];
		}
		probe = probe_mesh(&mesh, &changed);
		describe_outer_grid(&probe, other);
		for (int turn = 0; turn < GRID_TURNS; turn++)
		{
			float cosine = 0;

			turn_outer_grid(turn, sources);
			for (int i = 0; i < OUTER_GRID_LENGTH; i++)
				cosine += other[i] * grid[sources[i]];
			best = cosine > highest ? turn : best;
			highest = MAX(highest, cosine);
		}
		assert_true(highest > 0.99F);
		found |= UINT64_C(1) << best;
		scratch_release(mark);
	}
	assert_int_equal(found, (UINT64_C(1) << GRID_TURNS) - 1);
}

/* A slab on one or two pedestals, with y up, turned about y. */
static Mesh
desk(int pedestals, double turn)
{
	Kit kit = {0};
	Affine about_y = {{{cos(turn), 0, sin(turn)}, {0, 1, 0}, {-sin(turn), 0, cos(turn)}}};

	add_box(&kit, vec3(0, 1, 0), vec3(2, 0.1, 0.7));
	for (int i = 0; i < pedestals; i++)
		add_box(&kit, vec3(1.5 - 3 * i, 0, 0), vec3(0.4, 0.9, 0.6));

	Mesh mesh = kit_mesh(&kit);

	return mesh_transform(&mesh, &about_y);
}

static void
standing_and_asymmetry(void **state)
{
	float grid[OUTER_GRID_LENGTH], asymmetry[ASYMMETRY_LENGTH], along_length[3] = {0};

	for (int pedestals = 1; pedestals <= 2; pedestals++)
	{
		Mesh mesh = desk(pedestals, 0.4);
		Pose pose = pose_standing(&mesh, vec3(0, 1, 0));
		Probe probe = probe_mesh(&mesh, &pose);

		assert_float_equal(pose.axes[2][1], 1, 1e-6);
		assert_float_equal(fabs(pose.axes[0][0] * cos(0.4) - pose.axes[0][2] * sin(0.4)), 1, 1e-6);
		describe_outer_grid(&probe, grid);
		describe_asymmetry(grid, asymmetry);

		/* The layers of the first mirroring follow its cells. */
		const float *layers = asymmetry + OUTER_GRID_LENGTH / 4;

		along_length[pedestals] = sqrtf(Kernel(dot)(layers, layers, GRID_SIDE));
	}
	assert_true(along_length[1] > 0.5F && along_length[2] < 0.05F);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nested_boxes),
		cmocka_unit_test(same_for_other_triangles),
		cmocka_unit_test(outer_normals_point_out),
		cmocka_unit_test(grids_turn_with_the_pose),
		cmocka_unit_test(standing_and_asymmetry),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
