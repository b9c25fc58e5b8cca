/* Triangulation and volume, against closed forms. */
#include "support/mesh_checks.h"

#include "mesh/builder.h"
#include "mesh/measure.h"
#include "mesh/volume.h"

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

typedef struct Cube
{
	double x, y, z, side;
} Cube;

/* Every triangle has vertices of its own, and a random winding. Faces get random diagonals. */
static double
volume_of_cubes(const Cube *cubes, size_t count, Rng *rng)
{
	static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
									{2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
	MeshBuilder builder = {0};

	for (const Cube *cube = cubes; cube < cubes + count; cube++)
		for (int f = 0; f < 6; f++)
			for (size_t start = rng_below(rng, 2); start < 4; start += 2)
			{
				uint32_t first = (uint32_t) builder.vertex_count, flip = rng_below(rng, 2);

				for (size_t k = start; k < start + 3; k++)
				{
					int corner = faces[f][k % 4];

					memcpy(builder_vertex(&builder),
						   (double[]){cube->x + cube->side * (corner & 1),
									  cube->y + cube->side * (corner >> 1 & 1),
									  cube->z + cube->side * (corner >> 2)},
						   3 * sizeof(double));
				}
				builder_triangle(&builder, first, first + 1 + flip, first + 2 - flip);
			}

	Mesh mesh = builder_finish(&builder, "cubes");

	return mesh_volume(&mesh);
}

static void
volume_ignores_winding_and_sharing(void **state)
{
	static const struct
	{
		double volume;
		size_t count;
		Cube cubes[3];
	} cases[] = {
		{8, 1, {{1, 2, 3, 2}}},
		{9, 2, {{0, 0, 0, 2}, {5, 0, 0, 1}}},                          /* apart */
		{125 - 27, 2, {{0, 0, 0, 5}, {1, 1, 1, 3}}},                   /* hollow */
		{125 - 27 + 1, 3, {{2, 2, 2, 1}, {0, 0, 0, 5}, {1, 1, 1, 3}}}, /* a rattle */
		{2, 2, {{0, 0, 0, 1}, {1, 1, 0, 1}}},                          /* one edge shared */
		{3, 3, {{0, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 1, 1}}},            /* faces shared */
		{125 - 2, 3, {{0, 0, 0, 5}, {1, 1, 1, 1}, {2, 2, 1, 1}}},      /* cavities that touch */
		{27 + 1, 2, {{0, 0, 0, 3}, {1, 1, 3, 1}}},                     /* stacked */
		{27 + 1, 2, {{0, 0, 0, 3}, {1, 1, 2.5, 1}}},                   /* overlapping */
	};
	Rng rng = {4};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		for (int trial = 0; trial < 40; trial++)
			assert_near(volume_of_cubes(cases[i].cubes, cases[i].count, &rng), cases[i].volume,
						1e-9);
}

static void
volume_of_a_torus(void **state)
{
	Mesh torus = torus_mesh(200), open = torus, doubled = torus;
	size_t size = 3 * (size_t) torus.triangle_count;
	uint32_t *twice = mem_alloc(2 * size, sizeof(uint32_t));
	double expected = 2 * M_PI * M_PI * 2 * 0.7 * 0.7;

	for (size_t i = 0; i < size; i++)
		twice[i] = twice[2 * size - 1 - i] = torus.triangles[i];
	doubled.triangles = twice;
	doubled.triangle_count *= 2;
	open.triangle_count--;
	assert_near(mesh_volume(&torus), expected, 1e-3 * expected);
	assert_near(mesh_area(&torus), 4 * M_PI * M_PI * 2 * 0.7, 0.02);
	assert_near(mesh_volume(&doubled), mesh_volume(&torus), 1e-9);
	assert_true(isnan(mesh_volume(&open)));
}

static void
seams_close_but_sheets_do_not(void **state)
{
	Mesh seamed = mesh_read(TEXT_BYTES("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 6\nv 1 -2.4e-16 0\n"
									   "f 1 3 2\nf 1 5 4\nf 1 4 3\nf 2 3 4\nf 1 1 2"),
							NULL);
	Mesh sheet = mesh_read(TEXT_BYTES("v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\nf 3 2 1"), NULL);

	assert_near(mesh_volume(&seamed), 1, 1e-9);
	assert_true(isnan(mesh_volume(&sheet)));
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
		cmocka_unit_test(volume_ignores_winding_and_sharing),
		cmocka_unit_test(volume_of_a_torus),
		cmocka_unit_test(seams_close_but_sheets_do_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
