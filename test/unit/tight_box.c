/* The tight box, against closed forms, its own turned copies and a search of many rotations. */
#include "support/unit.h"

#include "generate/generate.h"
#include "geometry/tight_box.h"

static float *
turned_points(const float *points, size_t count, Rng *rng)
{
	Mat3 turn = mat3_random_rotation(rng);
	float *turned = mem_alloc(count, 3 * sizeof(float));

	for (size_t i = 0; i < count; i++)
		vec3_store(turned + 3 * i, mat3_apply(&turn, vec3_load(points + 3 * i)));
	return turned;
}

/* Turning rounds the points to floats, which the second term of the tolerance allows for. */
static void
assert_sides(const float *points, size_t count, Vec3 expected, double tolerance, Rng *rng)
{
	double sides[3];

	tight_box_sides(turned_points(points, count, rng), count, sides);
	assert_near(sides[0], expected.x, tolerance * expected.x + 2e-6 * expected.x);
	assert_near(sides[1], expected.y, tolerance * expected.y + 2e-6 * expected.x);
	assert_near(sides[2], expected.z, tolerance * expected.z + 2e-6 * expected.x);
}

/* Points that crowd one corner lead the principal axes astray. */
static void
boxes_are_exact(void **state)
{
	static const Vec3 sizes[] = {
		{3, 2, 1}, {1, 1, 1}, {5, 5, 1}, {1000, 1, 1},       {1000, 900, 0.1},
		{2, 1, 0}, {1, 0, 0}, {0, 0, 0}, {3e17, 2e17, 1e17}, {3e-20, 2e-20, 1e-20}};
	Rng rng = {1};

	for (int trial = 0; trial < 100; trial++)
	{
		Vec3 size = sizes[trial % COUNT_OF(sizes)];
		float points[3 * 50];

		for (size_t i = 0; i < 50; i++)
			vec3_store(points + 3 * i,
					   i < 8 ? vec3(i & 1 ? size.x : 0, i & 2 ? size.y : 0, i & 4 ? size.z : 0)
							 : vec3(size.x * rng_uniform(&rng), size.y * rng_uniform(&rng) / 3, 0));
		assert_sides(points, trial < 50 ? 8 : 50, size, 1e-5, &rng);
	}
}

/* With a multiple of four sides, a prism is as wide both ways as across its flats. */
static void
cylinders_are_exact(void **state)
{
	static const double lengths[] = {0.01, 0.5, 1.9, 2, 2.1, 7, 500};
	static const int facets[] = {8, 12, 32, 100, 4000};
	Rng rng = {2};

	for (size_t l = 0; l < COUNT_OF(lengths); l++)
		for (size_t f = 0; f < COUNT_OF(facets); f++)
		{
			size_t count = 2 * (size_t) facets[f];
			double length = lengths[l], width = 2 * cos(M_PI / facets[f]);
			float *points = mem_alloc(count, 3 * sizeof(float));

			for (size_t i = 0; i < count; i++)
			{
				double angle = 2 * M_PI * (double) (i >> 1) / facets[f];

				vec3_store(points + 3 * i, vec3(cos(angle), sin(angle), i & 1 ? length : 0));
			}
			assert_sides(points, count, vec3(fmax(length, width), width, fmin(length, width)), 1e-5,
						 &rng);
		}
}

static void
ties_and_boxes_that_lie_on_no_face(void **state)
{
	static const float wedge[] = {0, 0, 0, 4, 0, 0, 0, 3, 0, 0, 0, 2, 4, 0, 2, 0, 3, 2};
	static const float tetrahedron[] = {0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1};
	Rng rng = {3};

	for (int trial = 0; trial < 20; trial++)
	{
		assert_sides(wedge, 6, vec3(4, 3, 2), 0, &rng);
		assert_sides(tetrahedron, 4, vec3(1, 1, 1), 1e-4, &rng);
	}
}

static double
upright_volume(const float *points, size_t count)
{
	Vec3 low = vec3_load(points), high = low;

	for (size_t i = 1; i < count; i++)
	{
		low = vec3_min(low, vec3_load(points + 3 * i));
		high = vec3_max(high, vec3_load(points + 3 * i));
	}
	return (high.x - low.x) * (high.y - low.y) * (high.z - low.z);
}

static void
generated_shapes_keep_their_size(void **state)
{
	Rng rng = {4};

	for (uint64_t seed = 0; seed < 80; seed++)
	{
		Mesh mesh = generate_mesh(seed, NULL);
		double s[3];

		tight_box_sides(mesh.vertices, mesh.vertex_count, s);
		assert_sides(mesh.vertices, mesh.vertex_count, vec3(s[0], s[1], s[2]), 0.005, &rng);
	}
}

static void
no_rotation_gives_a_smaller_box(void **state)
{
	Rng rng = {5};

	for (size_t count = 4; count < 30; count++)
	{
		const float *points = random_floats(&rng, 3 * count);
		double s[3];

		tight_box_sides(points, count, s);
		for (int trial = 0; trial < 5000; trial++)
		{
			float *turned = turned_points(points, count, &rng);

			assert_between(s[0] * s[1] * s[2] / upright_volume(turned, count), 0, 1.005);
			mem_free(turned);
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(boxes_are_exact),
		cmocka_unit_test(cylinders_are_exact),
		cmocka_unit_test(ties_and_boxes_that_lie_on_no_face),
		cmocka_unit_test(generated_shapes_keep_their_size),
		cmocka_unit_test(no_rotation_gives_a_smaller_box),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
