/* FBX in each of its encodings, and its rules for placing models. */
#include "support/scene_checks.h"

#include <zlib.h>

/* The triangle (0, 0, 0), (2, 0, 0), (0, 1, 0). */
#define TRIANGLE "Vertices: *9 {\n a: 0,0,0,2,0,\n0,0,1,0 }\n PolygonVertexIndex: *3 { a: 0,1,-3 }"
#define P(name, values) "P: '" name "', '', '', '', " values "\n"

/* Three models, each within the last. Only the innermost has a mesh. */
static Bytes
chain(const char *top, const char *middle, const char *inner)
{
	return replaced(
		TEXT_BYTES(formatted("; FBX 7.4.0 project file: {\nFBXHeaderExtension: {}\nObjects: {\n"
							 "Model: 1, 'Model::top', 'Null' { Properties70: { %s } }\n"
							 "Model: 2, 'Model::middle', 'Null' { Properties70: { %s } }\n"
							 "Model: 3, 'Model::a: {b}', 'Mesh' { Properties70: { %s } }\n"
							 "Geometry: 4, 'Geometry::', 'Mesh' { " TRIANGLE " } }\n"
							 "Connections: { ;Model::top, Model::RootNode\n"
							 "C: 'OO',1,0 C: 'OO',2,1 C: 'OO',3,2 C: 'OO',4,3 }",
							 top, middle, inner)),
		"'", "\"");
}

static void
assert_placed(Bytes file, double area, const double bounds[6])
{
	assert_reads(file, 1, area, bounds, "centimeter");
}

static void
pivots_and_orders(void **state)
{
	assert_placed(chain("", "", P("Lcl Rotation", "90,0,90")), 1, (double[]){0, 0, 0, 0, 2, 1});
	assert_placed(chain("", "", P("Lcl Rotation", "90,0,90") P("RotationOrder", "5")), 1,
				  (double[]){-1, 0, 0, 0, 0, 2});
	assert_placed(chain("", "", P("PreRotation", "0,0,90") P("PostRotation", "90,0,0")), 1,
				  (double[]){0, 0, -1, 0, 2, 0});
	assert_placed(chain("", "", P("PreRotation", "0,0,90") P("RotationActive", "0")), 1,
				  (double[]){0, 0, 0, 2, 1, 0});
	assert_placed(chain("", "",
						P("Lcl Rotation", "0,0,180") P("RotationPivot", "2,0,0")
							P("RotationOffset", "0,0,1")),
				  1, (double[]){2, -1, 1, 4, 0, 1});
	assert_placed(chain("", "",
						P("Lcl Scaling", "3,1,1") P("ScalingPivot", "2,0,0")
							P("ScalingOffset", "0,5,0")),
				  3, (double[]){-4, 5, 0, 2, 6, 0});
	assert_placed(chain("", P("GeometricTranslation", "9,9,9"),
						P("GeometricTranslation", "1,0,0") P("GeometricScaling", "2,1,1")
							P("Lcl Scaling", "2,1,1")),
				  4, (double[]){2, 0, 0, 10, 1, 0});
}

/* The parent stretches x by 3, and the child is turned a quarter. */
static void
inherit_types(void **state)
{
	Bytes file =
		chain(P("Lcl Scaling", "10,10,10"), P("Lcl Scaling", "3,1,1") P("InheritType", "0"),
			  P("Lcl Rotation", "0,0,90") P("Lcl Translation", "1,0,0") P("InheritType", "#"));

	assert_placed(replaced(file, "#", "0"), 300, (double[]){20, 0, 0, 30, 60, 0});
	assert_placed(replaced(file, "#", "1"), 300, (double[]){0, 0, 0, 30, 20, 0});
	assert_placed(replaced(file, "#", "2"), 100, (double[]){20, 0, 0, 30, 20, 0});
}

static void
settings_templates_and_parts(void **state)
{
	Bytes file = chain("", "", P("Lcl Translation", "0,0,1"));
	Bytes z_up = replaced(
		file, "Objects:",
		"GlobalSettings: { Properties70: { P: \"UpAxis\",\"\",\"\",\"\",2 "
		"P: \"FrontAxis\",\"\",\"\",\"\",1 P: \"UnitScaleFactor\",\"\",\"\",\"\",2.54 } }\n"
		"Definitions: { ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { "
		"Properties70: { P: \"Lcl Scaling\",\"\",\"\",\"\",2,1,1 } } } }\nObjects:");

	assert_reads(z_up, 1, 8, (double[]){0, 0, 1, 16, 1, 1}, "inch");
	assert_parts(replaced(file, "4,3 }", "4,3 C: \"OO\",4,1 }"), "a: {b} x2");
	assert_refused(replaced(file, "4,3 }", "4,3 C: \"OO\",1,3 }"), NULL, "nested deeper");
	assert_refused(replaced(file, "-3", "-4"), NULL, "out of range");
	assert_refused((Bytes){file.data, file.size - 1}, NULL, "truncated");
}

static void
version_6_text(void **state)
{
	assert_placed(TEXT_BYTES("FBXHeaderExtension: { FBXVersion: 6100 }\nObjects: {\n"
							 "Model: \"Model::a b\", \"Mesh\" { Properties60: {\n"
							 "Property: \"Lcl Translation\", \"Lcl Translation\", \"A+\",10,0,0 }\n"
							 "Vertices: 0,0,0,2,0,0\n  ,0,1,0\n PolygonVertexIndex: 0,1,-3 } }\n"
							 "Connections: { Connect: \"OO\", \"Model::a b\", \"Model::Scene\" }"),
				  1, (double[]){10, 0, 0, 12, 1, 0});
}

typedef struct Binary
{
	Writer file;
	uint32_t version;
	bool big_endian, deflated;
	size_t starts[4], values; /* of the open records, and of the last one's values */
	int depth;
} Binary;

static void
set_number(const Binary *binary, uint8_t *at, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++)
		at[binary->big_endian ? size - 1 - i : i] = (uint8_t) (number >> 8 * i);
}

static void
put_number(Binary *binary, const char *type, uint64_t number, size_t size)
{
	write_raw(&binary->file, type, strlen(type));
	set_number(binary, write_space(&binary->file, size), number, size);
}

static size_t
width_of(const Binary *binary)
{
	return binary->version >= 7500 ? 8 : 4;
}

/* Each value adds to the size that its record states. */
static void
note_values(Binary *binary)
{
	set_number(binary, binary->file.data + binary->starts[binary->depth - 1] + 2 * width_of(binary),
			   binary->file.size - binary->values, width_of(binary));
}

static void
open_record(Binary *binary, const char *name)
{
	binary->starts[binary->depth++] = binary->file.size;
	memset(write_space(&binary->file, 3 * width_of(binary)), 0, 3 * width_of(binary));
	put_number(binary, "", strlen(name), 1);
	write_raw(&binary->file, name, strlen(name));
	binary->values = binary->file.size;
}

static void
close_record(Binary *binary)
{
	set_number(binary, binary->file.data + binary->starts[--binary->depth], binary->file.size,
			   width_of(binary));
}

static void
put_string(Binary *binary, const char *text, size_t size)
{
	put_number(binary, "S", size, 4);
	write_raw(&binary->file, text, size);
	note_values(binary);
}

/* Version 6 has a run of single numbers in place of an array. */
static void
put_list(Binary *binary, const char *name, const char *type, const void *items, size_t count,
		 size_t size)
{
	uint8_t plain[72], packed[128];
	uLongf packed_size = sizeof(packed);

	open_record(binary, name);
	for (size_t i = 0; i < count; i++)
	{
		uint64_t bits = 0;

		memcpy(&bits, (const uint8_t *) items + i * size, size);
		set_number(binary, plain + i * size, bits, size);
		if (binary->version < 7000)
			put_number(binary, size == 8 ? "D" : "I", bits, size);
	}
	assert_int_equal(compress(packed, &packed_size, plain, count * size), Z_OK);
	if (binary->version >= 7000)
	{
		Bytes bytes =
			binary->deflated ? (Bytes){packed, packed_size} : (Bytes){plain, count * size};

		put_number(binary, type, count, 4);
		put_number(binary, "", binary->deflated, 4);
		put_number(binary, "", bytes.size, 4);
		write_raw(&binary->file, bytes.data, bytes.size);
	}
	note_values(binary);
	close_record(binary);
}

static void
put_id(Binary *binary, bool of_scene)
{
	if (binary->version < 7000)
		put_string(binary, of_scene ? "Scene\0\1Model" : "wedge\0\1Model", 12);
	else
		put_number(binary, "L", of_scene ? 0 : ((uint64_t) 1 << 62) + 1, 8);
	note_values(binary);
}

static Bytes
binary_file(Binary binary)
{
	write_raw(&binary.file, "Kaydara FBX Binary  \0\x1a", 22);
	put_number(&binary, "", binary.big_endian, 1);
	put_number(&binary, "", binary.version, 4);
	open_record(&binary, "Objects");
	open_record(&binary, "Model");
	put_id(&binary, false);
	put_string(&binary, "wedge\0\1Model", 12);
	put_list(&binary, "Vertices", "d", (double[]){0, 0, 0, 2, 0, 0, 0, 1, 0}, 9, 8);
	put_list(&binary, "PolygonVertexIndex", "i", (int32_t[]){0, 1, -3}, 3, 4);
	close_record(&binary);
	close_record(&binary);
	open_record(&binary, "Connections");
	open_record(&binary, "C");
	put_string(&binary, "OO", 2);
	put_id(&binary, false);
	put_id(&binary, true);
	close_record(&binary);
	close_record(&binary);
	put_number(&binary, "", 0, 8);
	return writer_bytes(&binary.file);
}

static void
binary_variants(void **state)
{
	static const uint32_t versions[] = {6100, 7400, 7500};

	for (int i = 0; i < 12; i++)
	{
		Bytes file = binary_file((Binary){.version = versions[i / 4], i & 1, i & 2});

		assert_placed(file, 1, (double[]){0, 0, 0, 2, 1, 0});
		assert_parts(file, "wedge x1");
		assert_refused((Bytes){file.data, file.size - 20}, NULL, "truncated");
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pivots_and_orders),
		cmocka_unit_test(inherit_types),
		cmocka_unit_test(settings_templates_and_parts),
		cmocka_unit_test(version_6_text),
		cmocka_unit_test(binary_variants),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
