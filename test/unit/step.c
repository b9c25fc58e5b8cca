/* The structure and syntax of STEP files, on those in test/cad and on changed copies of them. */
#include "formats/mesh/import.h"
#include "importer/zip_of.h"
#include "mesh/measure.h"
#include "mesh/volume.h"
#include "support/mesh_checks.h"

#define WEDGE_AREA 9 /* 1 + 1.5 + 3 + 3.5 */
#define SEAT_AREA (6 + 9 + 3 + sqrt(36 + 81 + 9))

#define DATUM_PLANE                                                                                \
	"#900=GEOMETRIC_SET('',(#901));#902=PLANE('',#903);#903=AXIS2_PLACEMENT_3D('',#904,$,$);"      \
	"#901=RECTANGULAR_TRIMMED_SURFACE('',#902,0.,4.,0.,5.,.T.,.T.);"                               \
	"#904=CARTESIAN_POINT('',(0.,0.,0.));"

static Bytes
sample(const char *name)
{
	return file_contents(formatted("test/cad/%s.step", name));
}

static Bytes
with_entities(Bytes file, const char *entities)
{
	return replaced(file, "DATA;", formatted("DATA;%s", entities));
}

static Parts
parts_of(Bytes file)
{
	return mesh_import_parts(file, NULL, &(MeshOptions){0});
}

static void
assert_wedge(Bytes file)
{
	Mesh mesh = mesh_read(file, NULL);

	assert_mesh(&mesh, 4, WEDGE_AREA, (double[]){0, 0, 0, 1, 2, 3});
	assert_int_equal(mesh.vertex_count, 4);
	assert_near(mesh_volume(&mesh), 1, 1e-6);
	assert_string_equal(mesh.unit, "inch");
}

static void
assert_cart(Bytes file)
{
	static const double wheels[4][4] = {{1, 10, 0}, {1, 20, 0}, {0, 100, 10}, {0, 100, 20}};
	Mesh mesh = mesh_read(file, NULL);
	Parts parts = parts_of(file);

	assert_mesh(&mesh, 20, 4 * WEDGE_AREA + SEAT_AREA, (double[]){0, 0, 0, 100, 21, 53});
	assert_near(mesh_volume(&mesh), 4 + 6, 1e-4);
	assert_int_equal(parts.count, 2);
	assert_string_equal(parts.items[0].name, "seat");
	assert_int_equal(parts.items[0].quantity, 1);
	assert_string_equal(parts.items[1].name, "wheel");
	assert_int_equal(parts.items[1].quantity, 4);
	assert_mesh(&parts.items[1].mesh, 4, WEDGE_AREA, (double[]){0, 0, 0, 1, 2, 3});
	for (int i = 0; i < 4; i++)
	{
		const Affine *map = &parts.items[1].placements[i];

		assert_near(map->m[0][0], wheels[i][0], 1e-12);
		assert_near(map->m[0][3], wheels[i][1], 1e-12);
		assert_near(map->m[1][3], wheels[i][2], 1e-12);
	}
}

static void
files_are_read_as_programs_write_them(void **state)
{
	static const char *const changes[][2] = {
		{"\n", "\r\n"},
		{"\n", ""},
		{",", " /* it's; (#1) */ , "},
		{"CARTESIAN_POINT", "Cartesian_Point"},
		{"CARTESIAN_POINT", "CARTESIAN_\nPOINT"},
		{"3.)", "+30.e-1)"},
		{"2.,0.)", "2,0)"},
		{"#16", "#99999999916"},
		{"'wedge'", "'Bob's; wedge'"},
		{"'2;1'", "'ENDSEC', it's garbled"},
		{"DATA;", "DATA(('one'),('AP242'));#900=NOTE(-1.#IND,,#901);ENDSEC;DATA;"},
		{"DATA;", "ANCHOR;<tip>=#23;ENDSEC;DATA;"},
		{"END-ISO-10303-21;\n", "END-ISO-10303-21;\n\x1a"},
		{"#14=SHAPE_DEFINITION_REPRESENTATION(#13,#15);", ""},
	};

	assert_wedge(sample("wedge"));
	for (size_t i = 0; i < COUNT_OF(changes); i++)
		assert_wedge(replaced(sample("wedge"), changes[i][0], changes[i][1]));
}

static void
names_are_decoded(void **state)
{
	static const char *const names[][2] = {
		{"'','R\\X\\E4d \\S\\| '", "Räd ü"},
		{"'','\\X2\\9F7F8F6E\\X0\\-\\X2\\D83DDD29\\X0\\\\X4\\0001F529\\X0\\'", "齿轮-🔩🔩"},
		{"'','齿轮'", "齿轮"},
		{"'','it''s a\\\\b\n\\X\\'", "it's a\\b\\X\\"},
		{"'PN-7',' '", "PN-7"},
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_string_equal(
			parts_of(replaced(sample("wedge"), "'','wedge'", names[i][0])).items[0].name,
			names[i][1]);
}

static void
an_assembly_has_parts_and_placements(void **state)
{
	Bytes cart = sample("cart");

	assert_cart(cart);

	/* An assembly's datum plane. */
	assert_cart(with_entities(replaced(cart, "#1015,#16)", "#1015,#16,#900)"), DATUM_PLANE));

	/* A placement's two representations, or its two axes, in the wrong order. */
	assert_cart(replaced(replaced(cart, "'','',#25,#15)", "'','',#15,#25)"), "'','',#8,#1015)",
						 "'','',#1015,#8)"));
	assert_cart(replaced(cart, "'','',#8,#1025)", "'','',#1025,#8)"));
	assert_cart(replaced(cart, "#18=AXIS2_PLACEMENT_3D('',#19,$,$)",
						 "#18=CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',$,$,#19,1.,$)"));
}

static void
each_representation_has_its_own_unit(void **state)
{
	Bytes file =
		with_entities(replaced(sample("cart"), "(#8,#1025,#1035),#6)", "(#8,#1025,#1035),#900)"),
					  "#900=(GLOBAL_UNIT_ASSIGNED_CONTEXT((#901))REPRESENTATION_CONTEXT('',''));"
					  "#901=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.));");
	Mesh mesh = mesh_read(file, NULL);

	assert_string_equal(mesh.unit, "millimeter");
	assert_mesh(&mesh, 20, 4 * WEDGE_AREA + SEAT_AREA, (double[]){0, 0, 0, 201, 201, 53});
	assert_string_equal(mesh_read(replaced(sample("wedge"), "((#7,#5))", "((#5))"), NULL).unit, "");
}

/* A face of the wedge again, with an area of 3.5, or a patch of 0.005. */
#define SHEET(points)                                                                              \
	"#900=SHELL_BASED_SURFACE_MODEL('',(#901));#901=OPEN_SHELL('',(#902));"                        \
	"#902=FACE_SURFACE('',(#903),#63,.T.);#903=FACE_BOUND('',#904,.T.);"                           \
	"#904=POLY_LOOP('',(" points "));#905=CARTESIAN_POINT('',(0.9,0.2,0.));"                       \
	"#906=CARTESIAN_POINT('',(0.9,0.,0.3));#907=SHAPE_REPRESENTATION('',(#900),#6);"
#define LARGE_SHEET SHEET("#21,#22,#23")
#define FACETS(corner)                                                                             \
	"#900=TRIANGULATED_SURFACE_SET('',#901,3,(),(),((1,2,3)));"                                    \
	"#901=COORDINATES_LIST('',3,((0.,0.,0.),(" corner "),(0.,2.,0.)));"                            \
	"#907=TESSELLATED_SHAPE_REPRESENTATION('',(#900),#6);"
#define HIDE(entity) "#910=INVISIBILITY((" entity "));"
#define TIED "#908=SHAPE_REPRESENTATION_RELATIONSHIP('','',#15,#907);"

static void
helpers_are_not_the_shape(void **state)
{
	static const char *const helpers[] = {
		SHEET("#21,#905,#906") TIED,
		LARGE_SHEET "#908=CONSTRUCTIVE_GEOMETRY_REPRESENTATION_RELATIONSHIP('','',#15,#907);",
		LARGE_SHEET TIED "#909=STYLED_ITEM('',(),#900);" HIDE("#909"),
		LARGE_SHEET TIED "#909=PRESENTATION_LAYER_ASSIGNMENT('','',(#901));" HIDE("#909"),
		DATUM_PLANE "#907=SHAPE_REPRESENTATION('',(#900),#6);" TIED,
		FACETS("1.,0.,0.") TIED,
		"#907=SHAPE_REPRESENTATION('',(#16),#6);" TIED,
		"#900=STYLED_ITEM('',(),#16);" HIDE("#900"), /* nothing else is there */
	};
	Mesh shown = mesh_read(with_entities(sample("wedge"), LARGE_SHEET TIED), NULL);
	Mesh alone =
		mesh_read(with_entities(replaced(sample("wedge"), "(#16)", "(#900)"), DATUM_PLANE), NULL);
	Mesh mixed = mesh_read(with_entities(sample("wedge"), FACETS("-5.,0.,0.") TIED), NULL);

	assert_near(mesh_area(&alone), 20, 1e-5);
	assert_near(mesh_area(&mixed), WEDGE_AREA + 5, 1e-5);
	assert_near(mesh_area(&shown), WEDGE_AREA + 3.5, 1e-5);
	for (size_t i = 0; i < COUNT_OF(helpers); i++)
		assert_wedge(with_entities(sample("wedge"), helpers[i]));
}

static Bytes
zipped_with_wedge(Bytes top, Bytes wedge)
{
	return zip_of(2, (const char *[]){"a/top.stp", "a/wedge.step"}, (Bytes[]){top, wedge});
}

static void
other_files_come_from_the_archive(void **state)
{
	Bytes pair = sample("pair"), wedge = sample("wedge");
	Bytes by_version =
		replaced(replaced(pair, "#26=APPLIED_DOCUMENT_REFERENCE(#27,'',(#22));", ""),
				 "#22=PRODUCT_DEFINITION('','',#21,#3)",
				 "#22=PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS('','',#21,#3,(#27))");
	Bytes tops[] = {pair, by_version, replaced(pair, "'wedge.step'", "'C:\\\\work\\\\WEDGE.STEP'")};

	for (size_t i = 0; i < COUNT_OF(tops); i++)
	{
		Bytes zip = zipped_with_wedge(tops[i], wedge);
		Parts parts = mesh_import_parts(zip, NULL, &(MeshOptions){.main = "a/top.stp"});

		assert_int_equal(parts.count, 1);
		assert_int_equal(parts.items[0].quantity, 2);
		assert_near(parts.items[0].placements[1].m[0][3], 100, 1e-9);
		assert_mesh(&parts.items[0].mesh, 4, WEDGE_AREA * 25.4 * 25.4,
					(double[]){0, 0, 0, 25.4, 50.8, 76.2});
	}
	assert_refused(pair, NULL, "outside file \"wedge.step\"");
	assert_refused(zipped_with_wedge(pair, TEXT_BYTES("V5_CFV2")), NULL,
				   "which is not a STEP file");
	assert_refused(zipped_with_wedge(pair, (Bytes){wedge.data, 900}), NULL,
				   "\"wedge.step\": STEP file is truncated");

	/* A file is not sought for a product that has its shape. */
	assert_wedge(with_entities(wedge, "#900=APPLIED_DOCUMENT_REFERENCE(#901,'',(#12));#901="
									  "DOCUMENT_FILE('old.stp','','',$,'',$);"));
}

/* Unpacked for each product, it would pass the archive's limit. */
static void
a_file_of_many_products_is_unpacked_once(void **state)
{
	Bytes padded = with_entities(sample("wedge"), formatted("/*%*s*/", 1 << 20, ""));
	Writer products = {0};

	for (int id = 2000; id < 2200; id += 2)
		append_text(&products,
					"#%d=PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS('','',#21,#3,(#27));"
					"#%d=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#12,#%d,$);",
					id, id + 1, id);

	Bytes top =
		with_entities(sample("pair"), formatted("%.*s", (int) products.size, products.data));
	Parts parts = parts_of(zipped_with_wedge(top, padded));

	assert_int_equal(parts.count, 1);
	assert_int_equal(parts.items[0].quantity, 102);
}

static void
faults_are_named(void **state)
{
	static const char *const faults[][4] = {
		{"wedge", "#21=", "#20=", "two entities have the number #20"},
		{"wedge", "#21=", "#21 ", "expected \"=\" in line 28"},
		{"wedge", "(25.4),#4)", "(25.4),#7)", "#7 (CONVERSION_BASED_UNIT) is not a usable unit"},
		{"wedge", "FACETED_BREP('',#17)", "CSG_SOLID('',#17)", "#16 (CSG_SOLID) is a kind of geo"},
		{"wedge", "FACETED_BREP('',#17)", "GEOMETRIC_CURVE_SET('',())", "no solids or surfaces"},
		{"wedge", "(#30,#40", "(#33,#40", "#17 (CLOSED_SHELL) has a member that is no face"},
		{"wedge", "#1=APPLICATION_CONTEXT", "#1=IFCPROJECT", "IFC files cannot be read"},
		{"cart", "(2,3,4)", "(2,3,6)", "#53 (TRIANGULATED_FACE) names a point that is not"},
		{"cart", "#53=", "#53=CUBIC_BEZIER_TRIANGULATED_FACE();#54=", "is a kind of geometry"},
		{"cart", "'','','',#12,#42,", "'','','',#32,#12,", "contains itself"},
		{"cart", "#17=REPRESENTATION_MAP(#8,#45)", "#17=REPRESENTATION_MAP(#8,#15)",
		 "contains itself"},
		{"cart", "(0.,1.,0.)", "(0.,0.,0.)", "has a direction of no length"},
	};
	char deep[1000] = "#900=A";

	for (size_t i = 0; i < COUNT_OF(faults); i++)
		assert_refused(replaced(sample(faults[i][0]), faults[i][1], faults[i][2]), NULL,
					   faults[i][3]);
	memset(deep + strlen(deep), '(', 900);
	assert_refused(with_entities(sample("wedge"), deep), NULL, "nested deeper");
}

/* Each level holds the one below so many times. */
static Bytes
tower(int levels, int copies)
{
	Writer text = {0};

	for (int level = 1, below = 12; level <= levels; below = 1000 * level++)
	{
		append_text(&text, "#%d=PRODUCT_DEFINITION('','',#11,#3);", 1000 * level);
		for (int i = 1; i <= copies; i++)
			append_text(&text, "#%d=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#%d,#%d,$);",
						1000 * level + i, 1000 * level, below);
	}
	write_raw(&text, "", 1);
	return with_entities(sample("wedge"), (const char *) writer_bytes(&text).data);
}

static void
a_small_file_cannot_ask_for_a_huge_scene(void **state)
{
	assert_int_equal(parts_of(tower(10, 2)).items[0].quantity, 1024);
	assert_refused(tower(60, 2), NULL, "limit");
	assert_refused(tower(5000, 1), NULL, "nested deeper");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(files_are_read_as_programs_write_them),
		cmocka_unit_test(names_are_decoded),
		cmocka_unit_test(an_assembly_has_parts_and_placements),
		cmocka_unit_test(each_representation_has_its_own_unit),
		cmocka_unit_test(helpers_are_not_the_shape),
		cmocka_unit_test(other_files_come_from_the_archive),
		cmocka_unit_test(a_file_of_many_products_is_unpacked_once),
		cmocka_unit_test(faults_are_named),
		cmocka_unit_test(a_small_file_cannot_ask_for_a_huge_scene),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
