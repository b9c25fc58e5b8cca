/* Rays through a mesh, and the description of its inside. */
#include "support/unit.h"

#include "feature/describe/inside.h"
#include "generate/generate.h"
#include "generate/kit.h"
#include "linalg/vector.h"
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
	const Ray *ray = cast_rays(&mesh, vec3_scale(mesh_origin(&mesh), -1), &MAT3_IDENTITY);

	for (int r = 0; r < RAY_GRID * RAY_GRID; r++, ray++)
	{
		bool within = fabs(ray_place(r % RAY_GRID)) < 0.5 && fabs(ray_place(r / RAY_GRID)) < 0.5;

		assert_int_equal(ray->count, within ? MOST_CROSSINGS : 0);
		for (int i = 0; i < ray->count / 2; i++)
		{
			assert_float_equal(ray->depths[i], (float) (i - boxes) / 32, 1e-6);
			assert_float_equal(ray->depths[ray->count - 1 - i], (float) (boxes - i) / 32, 1e-6);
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

static void
same_for_other_triangles(void **state)
{
	float before[INSIDE_LENGTH], after[INSIDE_LENGTH];

	for (uint64_t seed = 1; seed <= 12; seed++)
	{
		Mesh mesh = generate_relative(seed, NULL, 1), finer = subdivided(&mesh);

		describe_inside(&mesh, before);
		describe_inside(&finer, after);
		assert_float_equal(Kernel(dot)(before, after, INSIDE_LENGTH), 1, 0.003);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nested_boxes),
		cmocka_unit_test(same_for_other_triangles),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
