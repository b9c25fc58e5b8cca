/* The formats that the importer reads. */
#include "support/scene_checks.h"

#include "importer/zip_of.h"
#include "mesh/builder.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define MODELS "/usr/share/assimp/models/"

/* Both hold the triangle (0, 0, 0), (2, 0, 0), (0, 1, 0). */
#define GLTF_TRIANGLE                                                                              \
	"'asset':{},'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"                        \
	"'accessors':[{'bufferView':0,'componentType':5121,'count':3,'type':'VEC3'},"                  \
	"{'bufferView':0,'byteOffset':3,'componentType':5121,'count':2,'type':'VEC3'}],"               \
	"'bufferViews':[{'buffer':0,'byteLength':9}],'buffers':[{'uri':'data:;base64,AAAAAgAAAAEA'}]"
#define OBJECT_TRIANGLE                                                                            \
	"<object id='0'><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='2' y='0' z='0'/>"        \
	"<vertex x='0' y='1' z='0'/></vertices><triangles><triangle v1='0' v2='1' v3='2'/>"            \
	"</triangles></mesh></object>"

static Bytes
gltf_with(const char *members)
{
	return replaced(TEXT_BYTES(formatted("{" GLTF_TRIANGLE ",%s}", members)), "'", "\"");
}

static Bytes
model_with(const char *unit, const char *objects, const char *items)
{
	return TEXT_BYTES(formatted("<model unit='%s'><resources>" OBJECT_TRIANGLE
								"%s</resources><build>%s</build></model>",
								unit, objects, items));
}

static Bytes
as_3mf(Bytes model)
{
	return zip_of(1, (const char *[]){"3D/3dmodel.model"}, &model);
}

static void
gltf_features(void **state)
{
	Bytes plain = gltf_with("'nodes':[{'mesh':0}]");

	assert_reads(gltf_with("'extras':0"), 1, 1, (double[]){0, 0, 0, 2, 1, 0}, "meter");
	assert_reads(gltf_with("'nodes':[{'mesh':0,'rotation':[0,0,1,1]},{'children':[0],'translation':"
						   "[5400000.2,0,0]}]"),
				 1, 1, (double[]){5399999.2, 0, 0, 5400000.2, 2, 0}, "meter");
	assert_reads(gltf_with("'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'"
						   "attributes':{'TRANSLATION':1}}}}]"),
				 2, 2, (double[]){0, 0, 0, 4, 2, 0}, "meter");
	assert_reads(
		replaced(
			plain, "\"count\":3",
			"\"count\":3,\"sparse\":{\"count\":1,\"values\":{\"bufferView\":0,\"byteOffset\":1},"
			"\"indices\":{\"bufferView\":0,\"byteOffset\":3,\"componentType\":5121}}"),
		1, 2, (double[]){0, 0, 0, 2, 0, 2}, "meter");
	assert_refused(replaced(plain, "data:;base64,AAAAAgAAAAEA", "a.bin"), NULL,
				   "outside file \"a.bin\"");
	assert_refused(replaced(plain, "\"count\":3", "\"count\":6"), NULL, "past the end");
	assert_refused(gltf_with("'extensionsRequired':['EXT_meshopt_compression']"), NULL, "meshopt");
	assert_refused((Bytes){plain.data, plain.size - 9}, NULL, "truncated");
}

static void
parts_of_a_3mf(void **state)
{
	Bytes parts[] = {
		model_with(
			"centimeter",
			"<object id='1'><components><component p:path='/3D/\xe6\xa8\xa1.model' objectid='0'/>"
			"<component objectid='2'/></components></object>"
			"<object id='2' type='other'><components><component "
			"objectid='0'/></components></object>",
			"<item objectid='1' transform='1 0 0 0 1 0 0 0 1 0 0 5400000,2'/>"),
		model_with("meter", "", "<item objectid='0'/>")};

	assert_reads(zip_of(2, (const char *[]){"3d/3DModel.model", "3D/\xe6\xa8\xa1.model"}, parts), 1,
				 1e4, (double[]){0, 0, 5400000.2, 200, 100, 5400000.2}, "centimeter");
	assert_refused(as_3mf(parts[0]), NULL, "lacks the part");
	assert_refused(as_3mf(model_with("inch", "", "<item objectid='7'/>")), NULL, "no object \"7\"");
	assert_refused(as_3mf(replaced(parts[1], "v3='2'", "v3='3'")), NULL, "out of range");
	assert_refused(as_3mf(replaced(parts[1], "x='2'", "x='NaN'")), NULL, "NaN");
	assert_refused((Bytes){as_3mf(parts[1]).data, 100}, NULL, "truncated");
	assert_refused(zip_of(1, (const char *[]){"a.txt"}, parts), NULL, "ZIP archive");
}

static void
collada_as_it_is_saved(void **state)
{
	Bytes file = file_contents("test/meshes/dae_inch_zup.dae");
	const double bounds[] = {0, 0, 0, 1.5, 2.5, 3.5};

	assert_reads(replaced(file, ".5", ",5"), 12, 35.5, bounds, "inch");
	assert_reads(replaced(file, "count=\"", "count=\"1"), 12, 35.5, bounds, "inch");
	assert_reads(replaced(file, "<?xml", "\xef\xbb\xbf\r\n<?xml"), 12, 35.5, bounds, "inch");
	assert_reads(replaced(file, "0.0254", "0.5"), 12, 35.5, bounds, "0.5 meter");
	assert_reads(replaced(replaced(file, " 3.5", " 5400003.7"), " 0 1.5 0 0 0 2.5 0 1.5 2.5 0 ",
						  " 5400000.2 1.5 0 5400000.2 0 2.5 5400000.2 1.5 2.5 5400000.2 "),
				 12, 35.5, (double[]){0, 0, 5400000.2, 1.5, 2.5, 5400003.7}, "inch");
	assert_refused(replaced(file, "url=\"#g\"", "url=\"b.dae#g\""), NULL, "outside file");
	assert_reads(zip_of(2, (const char *[]){"a.DAE", "__MACOSX/a.dae"}, (Bytes[]){file, file}), 12,
				 35.5, bounds, "inch");
	assert_refused(zip_of(2, (const char *[]){"a.dae", "b.dae"}, (Bytes[]){file, file}), NULL,
				   "archive of 2 models");
	assert_refused((Bytes){file.data, file.size / 2}, NULL, "truncated");
}

/* What Assimp makes of a file, with its own transforms applied, and without its change of axes. */
static Mesh
as_assimp_reads(const char *path)
{
	const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
	MeshBuilder builder = {0};

	if (strstr(path, "Collada"))
		aiIdentityMatrix4(&scene->mRootNode->mTransformation);
	scene = aiApplyPostProcessing(scene, aiProcess_PreTransformVertices);
	for (unsigned m = 0; m < scene->mNumMeshes; m++)
		for (unsigned f = 0; f < scene->mMeshes[m]->mNumFaces; f++)
		{
			const struct aiFace *corners = &scene->mMeshes[m]->mFaces[f];
			Face face = {0};

			while (face.corners < corners->mNumIndices)
			{
				struct aiVector3D v = scene->mMeshes[m]->mVertices[corners->mIndices[face.corners]];

				builder_corner(&builder, &face, (uint32_t) builder.vertex_count);
				memcpy(builder_vertex(&builder), (double[]){v.x, v.y, v.z}, 3 * sizeof(double));
			}
		}
	aiReleaseImport(scene);
	return builder_finish(&builder, path);
}

static void
our_scene_readers_agree_with_assimp(void **state)
{
	static const char *const paths[] = {MODELS "Collada/COLLADA_triangulate.dae",
										MODELS "Collada/teapots.DAE",
										MODELS "Collada/teapot_instancenodes.DAE",
										MODELS "Collada/cube_tristrips.dae",
										MODELS "Collada/regr01.dae",

										MODELS "3MF/box.3mf",
										MODELS
										"glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"};

	for (size_t i = 0; i < COUNT_OF(paths); i++)
	{
		Mesh ours = mesh_read(file_contents(paths[i]), NULL), theirs = as_assimp_reads(paths[i]);

		assert_same_shape(&ours, &theirs);
	}
}

/* The FBX and 3DS writers keep the coordinates. DirectX is left-handed, so its writer mirrors z. */
static void
files_keep_their_own_axes(void **state)
{
	static const struct
	{
		const char *format;
		double bounds[6];
	} cases[] = {{"fbxa", {0, 0, 0, 1.5, 2.5, 3.5}},
				 {"3ds", {0, 0, 0, 1.5, 2.5, 3.5}},
				 {"x", {0, 0, -3.5, 1.5, 2.5, 0}}};
	const struct aiScene *scene = aiImportFile("test/meshes/stl_utf8_name.stl", 0);

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		char path[] = "/tmp/pgshape-export-XXXXXX";

		close(mkstemp(path));
		assert_int_equal(aiExportScene(scene, cases[i].format, path, 0), aiReturn_SUCCESS);

		Bytes file = file_contents(path);

		unlink(path);
		assert_reads(file, 12, 35.5, cases[i].bounds,
					 cases[i].format[0] == 'f' ? "centimeter" : "");
	}
	aiReleaseImport(scene);
}

static void
rounding_to_floats_is_not_silent(void **state)
{
	Bytes x3d = TEXT_BYTES("<X3D><Scene><Shape><IndexedFaceSet coordIndex='0 1 2 -1'><Coordinate "
						   "point='#0 0 0 #2 0 0 #0 1 0'/></IndexedFaceSet></Shape></Scene></X3D>");

	assert_reads(replaced(x3d, "#", ""), 1, 1, (double[]){0, 0, 0, 2, 1, 0}, "");
	assert_refused(replaced(x3d, "#", "540000"), NULL, "too far from the origin");
}

static Bytes
collada_with(const char *numbers, const char *accessor, const char *faces, const char *nodes)
{
	return TEXT_BYTES(formatted(
		"<COLLADA><library_geometries><geometry id='g'><mesh><source id='s'><float_array id='a'>%s"
		"</float_array><technique_common><accessor source='#a' %s</accessor></technique_common>"
		"</source><vertices><input semantic='POSITION' source='#s'/></vertices><polygons>"
		"<input semantic='VERTEX' offset='0'/>%s</polygons></mesh></geometry></library_geometries>"
		"<library_visual_scenes><visual_scene>%s</visual_scene></library_visual_scenes></COLLADA>",
		numbers, accessor, faces, nodes ? nodes : "<node><instance_geometry url='#g'/></node>"));
}

#define XYZ "<param name='X'/><param name='Y'/><param name='Z'/>"

static void
collada_accessors(void **state)
{
	static const char *const cases[][2] = {
		{"9 9 0 0 0 9 9 2 0 0 9 9 0 1 0", "stride='5' offset='2'>" XYZ},
		{"9 0 0 9 0 9 2 0 9 0 9 0 1 9 0",
		 "stride='5'><param/><param name='X'/><param name='Y'/><param name=''/><param name='Z'/>"},
		{"0 0 0 2 0 0 0 1 0 9", "count='3' stride='3'><param/><param/><param/>"}};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_reads(collada_with(cases[i][0], cases[i][1], "<p>0 1 2</p>", NULL), 1, 1,
					 (double[]){0, 0, 0, 2, 1, 0}, "meter");
	assert_refused(collada_with("0 0 0 2 0 0 0 1", "count='3'>" XYZ, "<p>0 1 2</p>", NULL), NULL,
				   "ends within a vertex");
}

/* An upright 9 x 9 plate with 16 unit holes, which are wound both ways. */
static void
collada_holes(void **state)
{
	Writer numbers = {0}, faces = {0};

	append_text(&numbers, "0 0 0 0 9 0 0 9 9 0 0 9");
	append_text(&faces, "<ph><p>0 1 2 3</p>");
	for (int i = 0; i < 16; i++)
	{
		int y = 1 + i % 4 * 2, z = 1 + i / 4 * 2, v = 4 + 4 * i;

		append_text(&numbers, " 0 %d %d 0 %d %d 0 %d %d 0 %d %d", y, z, y + 1, z, y + 1, z + 1, y,
					z + 1);
		append_text(&faces, "<h>%d %d %d %d</h>", v, v + (i % 3 ? 1 : 3), v + 2,
					v + (i % 3 ? 3 : 1));
	}
	write_raw(&numbers, "", 1);
	write_raw(&faces, "</ph>", 6);

	Bytes file = collada_with((char *) numbers.data, ">" XYZ, (char *) faces.data, NULL);

	assert_reads(file, 68 + 2 * 16 - 2, 81 - 16, (double[]){0, 0, 0, 0, 9, 9}, "meter");
	assert_refused(replaced(file, "<h>4 ", "<h>68 "), NULL, "out of range");
}

static void
collada_parts(void **state)
{
	Bytes file = collada_with(
		"0 0 0 2 0 0 0 1 0", ">" XYZ, "<p>0 1 2</p>",
		"<node id='n' name='Gr\xc3\xbcn'><instance_geometry url='#g'/><instance_geometry "
		"url='#g'/></node>"
		"<node name='copy'><translate>0 0 5</translate><instance_node url='#n'/></node>"
		"<node name='single'><scale>1 3 1</scale><instance_geometry url='#g'/></node>");
	Parts parts = assert_parts(file, "Gr\xc3\xbcn x2, single x1");

	assert_int_equal(parts.items[0].mesh.triangle_count, 2);
	(void) assert_parts(replaced(file, "single", "k&#243;&#322;ko"), "Grün x2, kółko x1");
}

/* Node i holds node i - 1 so many times. */
static Bytes
gltf_chain(int length, int copies, const char *first)
{
	Writer text = {0};

	append_text(&text, "'scenes':[{'nodes':[%d]}],'nodes':[{%s}", length, first);
	for (int i = 0; i < length; i++)
		append_text(&text, copies == 1 ? ",{'children':[%d]}" : ",{'children':[%d,%d]}", i, i);
	write_raw(&text, "]", 2);
	return gltf_with((const char *) text.data);
}

static Bytes
repeated(const char *start, const char *text, size_t times)
{
	Writer writer = {0};

	write_raw(&writer, start, strlen(start));
	for (size_t i = 0; i < times; i++)
		write_raw(&writer, text, strlen(text));
	return writer_bytes(&writer);
}

static double
child_seconds(void)
{
	struct rusage usage;

	assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
	return (double) usage.ru_utime.tv_sec + 1e-6 * (double) usage.ru_utime.tv_usec;
}

/* Time in proportion to the positions for each primitive would be 240 GB of memory to clear. */
static void
primitives_may_share_many_positions(void **state)
{
	Writer text = {0};

	append_text(&text, "{'asset':{},'meshes':[{'primitives':[{}");
	for (int i = 0; i < 20000; i++)
		append_text(&text, ",{'attributes':{'POSITION':0},'indices':1}");
	append_text(&text, "]}],'accessors':[{'bufferView':0,'byteOffset':3,'componentType':5121,'"
					   "count':3000000,'type':'VEC3'},"
					   "{'bufferView':0,'componentType':5121,'count':3,'type':'SCALAR'}],"
					   "'bufferViews':[{'buffer':0,'byteLength':9000003}],'buffers':[{'uri':'data:;"
					   "base64,AAECAAAAAgAAAAEA");
	for (int i = 0; i < 3000000; i++)
		write_raw(&text, "AAAA", 4);
	append_text(&text, "'}]}");

	Bytes file = replaced(writer_bytes(&text), "'", "\"");
	double before = child_seconds();

	assert_reads(file, 20000, 20000, (double[]){0, 0, 0, 2, 1, 0}, "meter");
	assert_between(child_seconds() - before, 0, 2);
}

static void
bombs_are_refused(void **state)
{
	assert_reads(gltf_chain(900, 1, "'mesh':0"), 1, 1, (double[]){0, 0, 0, 2, 1, 0}, "meter");
	assert_refused(gltf_chain(20000, 1, "'mesh':0"), NULL, "nested deeper");
	assert_refused(gltf_chain(80, 2, "'mesh':0"), NULL, "more than the limit");
	assert_refused(gltf_chain(80, 2, ""), NULL, "no faces");
	assert_refused(gltf_chain(3, 1, "'children':[3]"), NULL, "contains itself");
	assert_refused(repeated("{\"a\":", "[", 100000), NULL, "nested deeper");
	assert_refused(repeated("<COLLADA>", "<node>", 100000), NULL, "nested deeper");
	assert_refused(repeated("<amf>", "<object>", 100000), NULL, "nested deeper");
	assert_refused(repeated("<X3D>", "<Group>", 100000), NULL, "nested deeper");
	assert_refused(TEXT_BYTES("<!DOCTYPE a [<!ENTITY a 'b'>]><COLLADA/>"), NULL, "entities");
	assert_refused(as_3mf((Bytes){mem_zero(100 << 20, 1), 100 << 20}), NULL,
				   "decompresses to more");
}

/* Each level holds the one below ten times, which makes ten million triangles of a few bytes. */
static Bytes
tenfold(const char *start, const char *open, const char *use, const char *close, const char *end)
{
	Writer text = {0};

	append_text(&text, "%s", start);
	for (int level = 1; level <= 7; level++)
	{
		Bytes below = replaced(TEXT_BYTES(use), "$", formatted("%d", level - 1));
		Bytes head = replaced(TEXT_BYTES(open), "$", formatted("%d", level));

		write_raw(&text, head.data, head.size);
		for (int i = 0; i < 10; i++)
			write_raw(&text, below.data, below.size);
		append_text(&text, "%s", close);
	}
	write_raw(&text, end, strlen(end) + 1);
	return (Bytes){text.data, text.size - 1};
}

static void
copies_are_counted_before_they_are_made(void **state)
{
	const Bytes files[] = {
		as_3mf(tenfold("<model><resources>" OBJECT_TRIANGLE, "<object id='$'><components>",
					   "<component objectid='$'/>", "</components></object>",
					   "</resources><build><item objectid='7'/></build></model>")),
		tenfold("<amf><object id='0'><vertex><x>0</x><y>0</y><z>0</z></vertex><volume><triangle>"
				"<v1>0</v1><v2>0</v2><v3>0</v3></triangle></volume></object>",
				"<constellation id='$'>", "<instance objectid='$'/>", "</constellation>", "</amf>"),
		tenfold("0\nSECTION\n0\nBLOCK\n2\n0\n0\n3DFACE\n11\n1\n22\n1\n0\nENDBLK\n",
				"0\nBLOCK\n2\n$\n", "0\nINSERT\n2\n$\n", "0\nENDBLK\n",
				"0\nINSERT\n2\n7\n0\nENDSEC\n0\nEOF\n"),
		TEXT_BYTES("0\nSECTION\n0\nINSERT\n2\nA\n70\n30000\n71\n30000\n0\nENDSEC\n0\nEOF\n"),
		tenfold("<X3D><Scene><Shape DEF='n0'><Box/></Shape>", "<Group DEF='n$'>",
				"<Group USE='n$'/>", "</Group>", "</Scene></X3D>"),
		collada_with("0 0 0 2 0 0 0 1 0", ">" XYZ, "<p>0 1 2</p>",
					 (const char *) tenfold("<node id='0'><instance_geometry url='#g'/></node>",
											"<node id='$'>", "<instance_node url='#$'/>", "</node>",
											"")
						 .data),
		gltf_chain(23, 2, "'mesh':0"),
		replaced(
			gltf_with("'extras':0"), "\"bufferView\":0,\"componentType\":5121,\"count\":3",
			"\"componentType\":5126,\"count\":50000000,\"sparse\":{\"values\":{\"bufferView\":0},"
			"\"indices\":{\"bufferView\":0,\"componentType\":5121}}"),
		zip_of(1, (const char *[]){"a.dae"}, (Bytes[]){repeated("<COLLADA>", "<a/>", 5000000)})};

	for (size_t i = 0; i < COUNT_OF(files); i++)
	{
		assert_refused(files[i], NULL, "repeats more than the limit");
		assert_parts_refused(files[i], "repeats more than the limit");
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gltf_features),
		cmocka_unit_test(parts_of_a_3mf),
		cmocka_unit_test(collada_as_it_is_saved),
		cmocka_unit_test(collada_accessors),
		cmocka_unit_test(collada_holes),
		cmocka_unit_test(collada_parts),
		cmocka_unit_test(our_scene_readers_agree_with_assimp),
		cmocka_unit_test(files_keep_their_own_axes),
		cmocka_unit_test(rounding_to_floats_is_not_silent),
		cmocka_unit_test(primitives_may_share_many_positions),
		cmocka_unit_test(bombs_are_refused),
		cmocka_unit_test(copies_are_counted_before_they_are_made),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
