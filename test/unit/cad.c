/* Exact solids, written by OpenCASCADE as STEP and IGES, against their closed forms. */
#include "formats/mesh/import.h"
#include "mesh/measure.h"
#include "mesh/unit.h"
#include "peers/occt.h"
#include "support/mesh_checks.h"

#include <stdlib.h>

#define SPRING_LENGTH (5 * hypot(20 * M_PI, 3))

static int
ascending(const void *first, const void *second)
{
	uint64_t a = *(const uint64_t *) first, b = *(const uint64_t *) second;

	return (a > b) - (a < b);
}

/* Welded, closed and wound one way: by vertex numbers, each edge is run as often each way. */
static void
assert_closed(const Mesh *mesh)
{
	size_t count = 3 * (size_t) mesh->triangle_count;
	uint64_t *forth = mem_alloc(count, sizeof(uint64_t)),
			 *back = mem_alloc(count, sizeof(uint64_t));

	for (size_t i = 0; i < count; i++)
	{
		uint64_t from = mesh->triangles[i], to = mesh->triangles[i % 3 == 2 ? i - 2 : i + 1];

		forth[i] = from << 32 | to;
		back[i] = to << 32 | from;
	}
	qsort(forth, count, sizeof(uint64_t), ascending);
	qsort(back, count, sizeof(uint64_t), ascending);
	assert_true(memcmp(forth, back, count * sizeof(uint64_t)) == 0);
}

/* Negative if the faces look inwards. */
static double
signed_volume(const Mesh *mesh)
{
	double volume = 0;

	for (size_t i = 0; i < mesh->triangle_count; i++)
	{
		Mat3 corners = mesh_corners(mesh, i);

		volume += mat3_determinant(&corners) / 6;
	}
	return volume;
}

static void
assert_solid(Bytes file, double area, double volume)
{
	Mesh mesh = mesh_read(file, NULL);
	double millimetres = 1e3 * unit_metres(mesh.unit);

	assert_closed(&mesh);
	assert_between(mesh_area(&mesh) * pow(millimetres, 2) / area, 0.992, 1.002);
	assert_between(signed_volume(&mesh) * pow(millimetres, 3) / volume, 0.985, 1.002);
}

static void
assert_shape(CadFile file)
{
	/* Where two equal cylinders cross, they share 16 r^3 / 3, and each loses 8 r^2 of its side. */
	const double forms[][2] = {
		[CAD_BOX] = {2200, 6000},
		[CAD_CYLINDER] = {220 * M_PI, 100 * M_PI},
		[CAD_CONE] = {24 * M_PI, 12 * M_PI},
		[CAD_SPHERE] = {400 * M_PI, 4000 * M_PI / 3},
		[CAD_RING] = {40 * M_PI * M_PI, 2 * M_PI * M_PI},
		[CAD_HOLLOW] = {600 + 16 * M_PI, 1000 - 32 * M_PI / 3},
		[CAD_CROSS] = {900 * M_PI - 400, 2000 * M_PI - 2000. / 3},
		[CAD_SPRING] = {M_PI * (SPRING_LENGTH + 0.5), M_PI / 4 * SPRING_LENGTH},
		[CAD_PLATE] = {22000 + 8 * M_PI * file.holes * file.holes,
					   50000 - 5 * M_PI * file.holes * file.holes}};

	assert_solid(occt_write(file), forms[file.shape][0], forms[file.shape][1]);
}

static void
solids_have_their_area_and_volume(void **state)
{
	static const char *const formats[] = {"AP203", "AP214IS", "AP242DIS", "solids", "faces"};
	Rng rng = {1};

	for (CadShape shape = CAD_BOX; shape <= CAD_SPRING; shape++)
		for (size_t i = 0; i < COUNT_OF(formats); i++)
			if (shape != CAD_SPRING || i == 0)
				assert_shape((CadFile){shape, formats[i], .turn = rng_between(&rng, 0, 6)});
	assert_shape((CadFile){CAD_PLATE, "AP214IS", .holes = 5});
}

static void
so_do_splines(void **state)
{
	for (CadShape shape = CAD_BOX; shape <= CAD_CROSS; shape++)
		assert_shape((CadFile){shape, "AP214IS", .as_splines = true, .turn = shape});
}

static void
the_unit_is_kept(void **state)
{
	static const char *const formats[] = {"AP214IS", "faces"};

	for (size_t i = 0; i < COUNT_OF(formats); i++)
	{
		Mesh inches = mesh_read(occt_write((CadFile){CAD_BOX, formats[i], "INCH"}), NULL);

		assert_string_equal(inches.unit, "inch");
		assert_mesh(&inches, 12, 2200 / 25.4 / 25.4,
					(double[]){0, 0, 0, 10 / 25.4, 20 / 25.4, 30 / 25.4});
		assert_shape((CadFile){CAD_CONE, formats[i], "M"});
	}
}

/* The same cone, with its half angle of atan(3 / 4) stated in degrees. */
static void
angles_have_a_unit_too(void **state)
{
	Bytes file = occt_write((CadFile){CAD_CONE, "AP214IS"});

	file = replaced(file, "0.643501108793", "36.8698976458");
	file = replaced(file, "( NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.) );",
					"(CONVERSION_BASED_UNIT('DEGREE',#9001) NAMED_UNIT(*) PLANE_ANGLE_UNIT());"
					"#9001=PLANE_ANGLE_MEASURE_WITH_UNIT(PLANE_ANGLE_MEASURE(0.01745329252),#9002);"
					"#9002=(NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.));");
	assert_solid(file, 24 * M_PI, 12 * M_PI);
}

/* How far within the sphere the mesh dips, in the mesh's unit. */
static double
deepest_dip(const Mesh *mesh, double radius)
{
	Rng rng = {1};
	double dip = 0;

	for (size_t i = 0; i < 8 * (size_t) mesh->triangle_count; i++)
	{
		Mat3 corners = mesh_corners(mesh, i / 8);

		dip = fmax(dip, radius - vec3_length(
									 vec3_add(mesh_origin(mesh), random_point_in(&corners, &rng))));
	}
	return dip;
}

static void
read_too_finely(void *file)
{
	(void) mesh_import(*(Bytes *) file, NULL, &(MeshOptions){.tolerance = 1e-9});
}

static void
the_tolerance_is_met_and_used(void **state)
{
	for (int splines = 0; splines < 2; splines++)
	{
		Bytes file = occt_write((CadFile){CAD_SPHERE, "AP214IS", .as_splines = splines});
		Mesh mesh = mesh_read(file, NULL);

		assert_between(deepest_dip(&mesh, 10), 0.01, occt_tolerance(file));
		for (int step = 0; step < 4; step++)
		{
			double tolerance = pow(10, -step * 0.8);

			mesh = mesh_import(file, NULL, &(MeshOptions){.tolerance = tolerance});
			assert_between(deepest_dip(&mesh, 10), tolerance / 5, tolerance);
		}
		assert_fails(read_too_finely, &file, "too fine");
	}

	Bytes inches = occt_write((CadFile){CAD_SPHERE, "AP214IS", "INCH"});
	Mesh in_own = mesh_import(inches, NULL, &(MeshOptions){.tolerance = 0.001});
	Mesh in_given = mesh_import(inches, NULL, &(MeshOptions){"millimeter", 0.0254});

	assert_between(deepest_dip(&in_own, 10 / 25.4), 0.0002, 0.001);
	assert_int_equal(in_given.triangle_count, in_own.triangle_count);
}

static void
a_dimple_in_a_flat_spline_is_found(void **state)
{
	Mesh mesh = mesh_read(occt_write((CadFile){CAD_DIMPLE, "AP214IS"}), NULL);
	double bounds[6];

	mesh_bounds(&mesh, bounds);
	assert_near(bounds[5], 4, 0.15);
	assert_between(mesh.triangle_count, 20, 3000);
}

static void
a_face_that_is_lost_is_named(void **state)
{
	Bytes file = occt_write((CadFile){CAD_CYLINDER, "AP214IS"});

	assert_refused(replaced(file, "CYLINDRICAL_SURFACE", "UNHEARD_OF_SURFACE"), NULL,
				   "#17 (ADVANCED_FACE) could not be read");
	assert_refused(replaced(file, "= CIRCLE(", "= UNHEARD_OF_CURVE("), NULL,
				   "could not be read, and would leave a hole");
	assert_refused(replaced(file, "#17 = ", "#9017 = "), NULL, "refers to #17, which is not in");
	assert_refused(replaced(file, ",10.)", ",1.#QNAN)"), NULL, "\"1.#QNAN\" in place of a number");
}

static void
a_cut_file_is_refused(void **state)
{
	Bytes step = occt_write((CadFile){CAD_BOX, "AP214IS"}),
		  iges = occt_write((CadFile){CAD_BOX, "faces"});

	for (size_t size = 100; size < step.size - 30; size += step.size / 23)
		assert_refused((Bytes){step.data, size}, NULL, "STEP file is truncated");
	for (size_t size = 162; size < iges.size - 1; size += 81 * 11 + (size > iges.size / 2))
		assert_refused((Bytes){iges.data, size}, NULL, "IGES file is truncated");
}

typedef struct IgesEntity
{
	int type, matrix;   /* the latter is an entity's line in the directory, or 0 */
	const char *status; /* blanked, subordinate, use and hierarchy, with two digits for each */
	const char *parameters;
} IgesEntity;

static Bytes
iges_of(const IgesEntity *entities, int count)
{
	Writer text = {0};

	append_text(&text, "%-72sS      1\n%-72sG      1\n", "",
				",,,,,,32,38,6,308,15,,1.,1,2HIN,1,1.,,1.E-6,9.,,,11,0;");
	for (int i = 0; i < count; i++)
		append_text(&text, "%8d%8d%32s%8d%8s%sD%7d\n%8d%16s%8d%40sD%7d\n", entities[i].type, i + 1,
					"", entities[i].matrix, "", entities[i].status, 2 * i + 1, entities[i].type, "",
					1, "", 2 * i + 2);
	for (int i = 0; i < count; i++)
		append_text(&text, "%-64s%8dP%7d\n",
					formatted("%d,%s;", entities[i].type, entities[i].parameters), 2 * i + 1,
					i + 1);
	append_text(&text, "S      1G      1D%7dP%7d%40sT      1\n", 2 * count, count, "");
	return writer_bytes(&text);
}

static void
iges_subfigures_are_parts(void **state)
{
	IgesEntity entities[] = {
		{110, 0, "00010000", "0.,0.,0.,2.,0.,0."},
		{122, 0, "00010000", "1,0.,3.,0."}, /* that line, drawn out to a rectangle of 2 x 3 */
		{308, 0, "00000200", "0,4Htile,1,3"},
		{408, 0, "00000000", "5,0.,0.,0.,1."},
		{124, 0, "00000000", "0.,-1.,0.,0.,1.,0.,0.,0.,0.,0.,1.,7."}, /* a quarter turn, and up */
		{408, 9, "00000000", "5,10.,0.,0.,2."},
		{122, 0, "01000000", "1,0.,0.,99."},               /* hidden */
		{108, 0, "00000000", "0.,0.,1.,0.,0,0.,0.,0.,0."}, /* a datum plane */
	};
	Bytes file = iges_of(entities, COUNT_OF(entities));
	Mesh mesh = mesh_read(file, NULL);
	Parts parts = mesh_import_parts(file, NULL, &(MeshOptions){0});

	assert_mesh(&mesh, 4, 6 + 24, (double[]){-6, 0, 0, 2, 14, 7});
	assert_string_equal(mesh.unit, "inch");
	assert_int_equal(parts.count, 1);
	assert_string_equal(parts.items[0].name, "tile");
	assert_int_equal(parts.items[0].quantity, 2);

	assert_refused(iges_of((IgesEntity[]){{110, 0, "00000000", "0.,0.,0.,2.,0.,0."}}, 1), NULL,
				   "no solids or surfaces");
	entities[7] = (IgesEntity){158, 0, "00000000", "1.,0.,0.,0."};
	assert_refused(iges_of(entities, 8), NULL, "D15 (type 158) is a kind of solid");
	entities[7] = (IgesEntity){122, 0, "00000000", "99,0.,3.,0."};
	assert_refused(iges_of(entities, 8), NULL, "D15 (type 122) could not be read");
	entities[6] = (IgesEntity){142, 0, "00010000", "0,3,0,9,2"}; /* its curve is a matrix */
	entities[7] = (IgesEntity){144, 0, "00000000", "3,1,0,13"};
	assert_refused(iges_of(entities, 8), NULL, "D13 (type 142) could not be read");
	entities[2].parameters = "0,4Htile,2,3,7";
	assert_refused(iges_of(entities, 7), NULL, "nested deeper");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(solids_have_their_area_and_volume),
		cmocka_unit_test(so_do_splines),
		cmocka_unit_test(the_unit_is_kept),
		cmocka_unit_test(angles_have_a_unit_too),
		cmocka_unit_test(the_tolerance_is_met_and_used),
		cmocka_unit_test(a_dimple_in_a_flat_spline_is_found),
		cmocka_unit_test(a_face_that_is_lost_is_named),
		cmocka_unit_test(a_cut_file_is_refused),
		cmocka_unit_test(iges_subfigures_are_parts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
