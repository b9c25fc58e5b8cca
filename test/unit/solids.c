/* Triangulation, against closed forms. */
#include "support/mesh_checks.h"

#include "mesh/builder.h"
#include "mesh/measure.h"

static void
add_point(MeshBuilder *builder, double x, double y)
{
	memcpy(builder_vertex(builder), (double[]){x, y, 0}, 3 * sizeof(double));
}

static void
add_polar(MeshBuilder *builder, double radius, double angle)
{
	add_point(builder, radius * cos(angle), radius * sin(angle));
}

static Mesh
polygon_of(MeshBuilder *builder)
{
	Face face = {0};

	while (face.corners < builder->vertex_count)
		builder_corner(builder, &face, face.corners);
	builder_close(builder, &face);
	return builder_finish(builder, "polygon");
}

/* Triangles that overlapped or reached outside would exceed the area of the shoelace formula. */
static void
assert_covered(MeshBuilder *builder)
{
	size_t count = builder->vertex_count;
	double area = 0;

	for (size_t i = 0; i < count; i++)
	{
		const double *a = builder->vertices + 3 * i, *b = builder->vertices + 3 * ((i + 1) % count);

		area += (a[0] * b[1] - a[1] * b[0]) / 2;
	}

	Mesh mesh = polygon_of(builder);

	assert_int_equal(mesh.triangle_count, count - 2);
	assert_near(mesh_area(&mesh), fabs(area), 2e-5 * fabs(area));
}

static void
random_stars_are_covered(void **state)
{
	Rng rng = {1};

	for (int trial = 0; trial <= 300; trial++)
	{
		MeshBuilder builder = {0};
		int count = trial < 300 ? 4 + trial : 30000;

		for (int i = 0; i < count; i++)
			add_polar(&builder, rng_between(&rng, 0.05, 1),
					  (trial % 2 ? 2 : -2) * M_PI * i / count);
		assert_covered(&builder);
	}
}

/* On a grid, corners repeat and lie on each other's diagonals. */
static void
skylines_are_covered(void **state)
{
	Rng rng = {2};

	for (int trial = 0; trial <= 300; trial++)
	{
		MeshBuilder builder = {0};
		int width = trial < 300 ? 2 + trial / 10 : 25000;

		for (int side = -1; side <= 1; side += 2)
			for (int i = 0; i < width; i++)
			{
				double height = side * (1 + (double) rng_below(&rng, 3));

				add_point(&builder, side < 0 ? i : width - i, height);
				add_point(&builder, side < 0 ? i + 1 : width - i - 1, height);
			}
		assert_covered(&builder);
	}
}

static void
a_long_spiral_is_covered(void **state)
{
	MeshBuilder builder = {0};

	for (int i = 0; i < 50000; i++)
		add_polar(&builder, 3 + 0.01 * i, 0.01 * i);
	for (int i = 50000; i-- > 0;)
		add_polar(&builder, 1 + 0.01 * i, 0.01 * i);
	assert_covered(&builder);
}

static void
a_bridged_hole_stays_open(void **state)
{
	static const double ring[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
									 {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};

	for (size_t start = 0; start < COUNT_OF(ring); start++)
	{
		MeshBuilder builder = {0};

		for (size_t i = start; i < start + COUNT_OF(ring); i++)
			add_point(&builder, ring[i % COUNT_OF(ring)][0], ring[i % COUNT_OF(ring)][1]);
		assert_covered(&builder);
	}
}

static void
a_scribble_still_gets_triangles(void **state)
{
	MeshBuilder builder = {0};
	Rng rng = {3};

	for (int i = 0; i < 2000; i++)
		add_point(&builder, rng_uniform(&rng), rng_uniform(&rng));
	assert_int_equal(polygon_of(&builder).triangle_count, 1998);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_stars_are_covered),
		cmocka_unit_test(skylines_are_covered),
		cmocka_unit_test(a_long_spiral_is_covered),
		cmocka_unit_test(a_bridged_hole_stays_open),
		cmocka_unit_test(a_scribble_still_gets_triangles),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
