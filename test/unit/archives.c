/* Models that come packed, alone or with the files that they refer to. */
#include "support/scene_checks.h"

#include "importer/zip_of.h"

#include <zlib.h>

#define OBJ "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n"
#define BUFFER ((Bytes){(const uint8_t[]){0, 0, 0, 2, 0, 0, 0, 1, 0}, 9})

static void
assert_triangle(Bytes file, const char *main)
{
	Mesh mesh = mesh_import(file, NULL, &(MeshOptions){.main = main});

	assert_mesh(&mesh, 1, 1, (double[]){0, 0, 0, 2, 1, 0});
}

static Bytes
gzipped(Bytes file)
{
	z_stream stream = {(uint8_t *) file.data, (unsigned) file.size};

	assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY),
					 Z_OK);

	uint8_t *data = stream.next_out =
		mem_alloc(stream.avail_out = (unsigned) file.size / 100 + 1000, 1);

	assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
	assert_int_equal(deflateEnd(&stream), Z_OK);
	return (Bytes){data, stream.total_out};
}

static Bytes
zipped(const char *path, Bytes file)
{
	return zip_of(1, &path, &file);
}

static Bytes
gltf_naming(const char *uri)
{
	return replaced(
		TEXT_BYTES(
			formatted("{'asset':{},'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
					  "'accessors':[{'bufferView':0,'componentType':5121,'count':3,'type':'VEC3'}],"
					  "'bufferViews':[{'buffer':0,'byteLength':9}],'buffers':[{'uri':'%s'}]}",
					  uri)),
		"'", "\"");
}

static void
references_are_found(void **state)
{
	static const char *const cases[][2] = {{"b.bin", "a/b.bin"},
										   {"./c/B%20b.BIN", "a/c/b b.bin"},
										   {"../b.bin", "b.bin"},
										   {"c\\\\b.bin", "a/c/b.bin"},
										   {"C:\\\\work\\\\b.bin", "a/b.bin"},
										   {"/work/b.bin", "a\\b.bin"}};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_triangle(zip_of(2, (const char *[]){"a/a.gltf", cases[i][1]},
							   (Bytes[]){gltf_naming(cases[i][0]), BUFFER}),
						NULL);
	assert_refused(zip_of(2, (const char *[]){"a.gltf", "b.bin"},
						  (Bytes[]){gltf_naming("../b.bin/c"), BUFFER}),
				   NULL, "outside file \"../b.bin/c\"");
}

static void
read_absent_member(void *file)
{
	assert_triangle(*(Bytes *) file, "c.obj");
}

static void
the_main_member(void **state)
{
	Bytes obj = TEXT_BYTES(OBJ), junk = TEXT_BYTES("junk");
	Bytes two = zip_of(2, (const char *[]){"a.stl", "b/b.obj"}, (Bytes[]){junk, obj});

	assert_triangle(zip_of(4, (const char *[]){"a.obj", "._a.obj", "a.scad", "a.txt"},
						   (Bytes[]){obj, junk, junk, junk}),
					NULL);
	assert_triangle(two, "B/b.obj");
	assert_triangle(zipped("model", obj), "model");
	assert_refused(two, NULL, "archive of 2 models");
	assert_fails(read_absent_member, &two, "no member \"c.obj\"");
}

/* The files are not parsed for this, so OBJ text can stand in for STEP. */
static void
an_assembly_is_the_file_that_no_other_names(void **state)
{
	static const char *const cases[][2] = {
		{"DOCUMENT_FILE('parts/nut.step','')", "parts/nut.step"},
		{"document (/* id */ 'nut.step','')", "nut.step"},
		{"DOCUMENT_\r\nFILE('nu\r\nt.step','')", "nut.step"},
		{"DOCUMENT_FILE('Bob''s nut.step','')", "Bob's nut.step"},
		{"APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT('H\\X2\\00FC\\X0\\lse.stp')", "Hülse.stp"}};
	Bytes top = TEXT_BYTES("# DOCUMENT('top.stp') DOCUMENT('C:\\\\cad\\\\SUB.stp')\n" OBJ);

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		Bytes sub = TEXT_BYTES(formatted("FILE_NAME('top.stp'); ENDSEC; %s", cases[i][0]));

		assert_triangle(zip_of(3, (const char *[]){cases[i][1], "top.stp", "sub.stp"},
							   (Bytes[]){TEXT_BYTES(""), top, sub}),
						NULL);
	}
}

static void
a_product_named_after_a_file_does_not_hide_it(void **state)
{
	Bytes part = TEXT_BYTES("# ENDSEC; PRODUCT('old.stp')\n" OBJ);

	assert_refused(zip_of(2, (const char *[]){"old.stp", "new.stp"}, (Bytes[]){part, part}), NULL,
				   "archive of 2 models");
}

static void
a_package_names_its_root(void **state)
{
	Bytes package = zip_of(
		2, (const char *[]){"_rels/.rels", "3D/a b.xml"},
		(Bytes[]){
			TEXT_BYTES("<Relationships><Relationship Target='/a.png' Type='x/thumbnail'/>"
					   "<Relationship Target='/3D/a%20b.xml' Type='x/3dmodel'/></Relationships>"),
			TEXT_BYTES(
				"<model><object id='1'><mesh><vertex x='0' y='0' z='0'/><vertex x='2' y='0' z='0'/>"
				"<vertex x='0' y='1' z='0'/><triangle v1='0' v2='1' v3='2'/></mesh></object>"
				"<item objectid='1'/></model>")});

	assert_triangle(package, NULL);
	assert_triangle(package, "meant for other archives.stp");
	assert_triangle(zipped("plates/a.3mf", package), NULL);
	assert_triangle(gzipped(package), NULL);
}

static void
packed_xml_may_be_utf16(void **state)
{
	const char *amf =
		"<amf><object><vertex><x>0</x><y>0</y><z>0</z></vertex>"
		"<vertex><x>2</x><y>0</y><z>0</z></vertex><vertex><x>0</x><y>1</y><z>0</z></vertex>"
		"<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></object></amf>";
	Writer wide = {0};

	write_raw(&wide, "\xff\xfe", 2);
	for (; *amf; amf++)
		write_raw(&wide, (char[]){*amf, 0}, 2);
	assert_triangle(zipped("a.amf", writer_bytes(&wide)), NULL);
}

static void
gzip_files(void **state)
{
	Bytes whole = gzipped(TEXT_BYTES(OBJ)), first = gzipped((Bytes){(const uint8_t *) OBJ, 9});
	Bytes second = gzipped(TEXT_BYTES(&OBJ[9]));
	Writer joined = {0};

	write_raw(&joined, first.data, first.size);
	write_raw(&joined, second.data, second.size);
	assert_triangle(whole, NULL);
	assert_triangle(writer_bytes(&joined), NULL);
	assert_triangle(zipped("a.obj.gz", whole), NULL);
	assert_triangle(gzipped(zipped("a.obj", TEXT_BYTES(OBJ))), NULL);
	assert_refused(gzipped(gzipped(whole)), NULL, "packed more than 2 times");
	assert_refused((Bytes){whole.data, whole.size - 1}, NULL, "truncated");
}

/* The outer layer makes the file tiny, and the inner one gets no allowance of its own. */
static void
layers_share_one_allowance(void **state)
{
	Bytes bomb = gzipped((Bytes){mem_zero(40 << 20, 1), 40 << 20});

	assert_refused(zipped("a.stl.gz", bomb), NULL, "decompresses to more than 32 MB");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(references_are_found),
		cmocka_unit_test(the_main_member),
		cmocka_unit_test(an_assembly_is_the_file_that_no_other_names),
		cmocka_unit_test(a_product_named_after_a_file_does_not_hide_it),
		cmocka_unit_test(a_package_names_its_root),
		cmocka_unit_test(packed_xml_may_be_utf16),
		cmocka_unit_test(gzip_files),
		cmocka_unit_test(layers_share_one_allowance),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
