/* glTF's skins, parts and Draco compression. */
#include "support/scene_checks.h"

#include "peers/draco_file.h"

#include <stdlib.h>

/* The JSON has single quotes, and the binary chunk is its one buffer. */
static Bytes
glb(const char *json, Bytes chunk)
{
	Bytes text = replaced(TEXT_BYTES(json), "'", "\"");
	Writer file = {0};

	write_raw(&file, "glTF\2\0\0\0\0\0\0\0", 12);
	write_u32(&file, (uint32_t) text.size);
	write_raw(&file, "JSON", 4);
	write_raw(&file, text.data, text.size);
	write_u32(&file, (uint32_t) chunk.size);
	write_raw(&file, "BIN", 4);
	write_raw(&file, chunk.data, chunk.size);
	return writer_bytes(&file);
}

/* The corner (2, 0, 0) follows joint 1, (0, 1, 0) both joints alike, and the origin joint 0. */
static Bytes
skinned_triangle(const char *nodes, const char *skin)
{
	static const struct
	{
		float positions[9], weights[12], inverses[32];
		uint8_t joints[12];
	} data = {{0, 0, 0, 2, 0, 0, 0, 1, 0},
			  {1, 0, 0, 0, 0, 1, 0, 0, 0.5F, 0.5F, 0, 0},
			  {100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0,    0, 0, 1,
			   100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, -200, 0, 0, 1},
			  {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}};

	return glb(
		formatted(
			"{'asset':{},'nodes':[%s],'skins':[{%s}],'buffers':[{}],"
			"'meshes':[{'primitives':[{'attributes':{'POSITION':0,'WEIGHTS_0':1,'JOINTS_0':3}}]}],"
			"'bufferViews':[{'buffer':0,'byteLength':224}],'accessors':["
			"{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
			"{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC4'},"
			"{'bufferView':0,'byteOffset':84,'componentType':5126,'count':2,'type':'MAT4'},"
			"{'bufferView':0,'byteOffset':212,'componentType':5121,'count':3,'type':'VEC4'}]}",
			nodes, skin),
		(Bytes){(const uint8_t *) &data, sizeof(data)});
}

static void
joints_alone_place_a_skinned_mesh(void **state)
{
	const char *skin = "'joints':[1,2],'inverseBindMatrices':2";
	Bytes bound = skinned_triangle(
		"{'scale':[0.01,0.01,0.01],'children':[1,3]},{'children':[2]},"
		"{'translation':[200,0,0]},{'mesh':0,'skin':0,'name':'arm','translation':[7,7,7]}",
		skin);

	assert_reads(bound, 1, 1, (double[]){0, 0, 0, 2, 1, 0}, "meter");
	assert_parts(bound, "arm x1");
	assert_reads(replaced(bound, "[200,0,0]", "[400,0,0]"), 1, 2, (double[]){0, 0, 0, 4, 1, 0},
				 "meter");
	assert_reads(skinned_triangle("{'mesh':0,'skin':0},{'scale':[3,3,3]}", "'joints':[1,1]"), 1, 9,
				 (double[]){0, 0, 0, 6, 3, 0}, "meter");
	assert_refused(skinned_triangle("{'mesh':0,'skin':0}", "'joints':[0]"), NULL,
				   "a joint that is not there");
}

static void
parts_take_the_nearest_name(void **state)
{
	const char *nodes = "{'name':'left','children':[1,2],'scale':[-1,1,1]},{'mesh':0},"
						"{'mesh':0,'translation':[0,0,3]},{'mesh':0,'rotation':[1,0,0,1]}";
	Bytes file = skinned_triangle(nodes, "");

	assert_parts(file, "left x3");
	assert_parts(skinned_triangle("{'mesh':0,'scale':[2,2,2]}", ""), " x1");
}

/* `more` is further members of the accessor of its positions. */
static Bytes
draco_glb(Bytes drc, const char *more)
{
	return glb(
		formatted(
			"{'asset':{},'extensionsRequired':['KHR_draco_mesh_compression'],'buffers':[{}],"
			"'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[{'type':'VEC3'%s}],"
			"'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{"
			"'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION': 0}}}}]}]}",
			drc.size, more),
		drc);
}

static void
draco_gives_the_mesh_back(void **state)
{
	Mesh torus = torus_mesh(8);
	float *corners = mem_alloc(torus.triangle_count, 9 * sizeof(float));

	for (size_t i = 0; i < 9 * (size_t) torus.triangle_count; i++)
		corners[i] = (float) mesh_coordinate(&torus, torus.triangles[i / 3], (int) (i % 3));
	for (int edgebreaker = 0; edgebreaker < 2; edgebreaker++)
	{
		Bytes drc = {0};

		drc.data = draco_file(corners, torus.triangle_count, edgebreaker, &drc.size);

		Bytes file = draco_glb(drc, "");
		Mesh alone = mesh_read(drc, NULL), within = mesh_read(file, NULL);

		assert_same_shape(&alone, &torus);
		assert_same_shape(&within, &torus);
		assert_refused(replaced(file, ": 0}", ": 5}"), NULL, "lacks an attribute");
		assert_refused((Bytes){drc.data, drc.size / 2}, NULL, "truncated");
		free((void *) drc.data);
	}
}

/* Programs that quantise a mesh and then compress it say "normalized" only in the accessor. */
static void
the_accessor_normalises_draco_integers(void **state)
{
	static const int16_t corners[] = {0, 0, 0, -INT16_MAX, 0, 0, 0, INT16_MAX, 0};
	Bytes drc = {0};

	drc.data = draco_file_of_shorts(corners, 1, &drc.size);
	assert_reads(draco_glb(drc, ",'normalized':true"), 1, 0.5, (double[]){-1, 0, 0, 0, 1, 0},
				 "meter");
	assert_reads(draco_glb(drc, ""), 1, 0.5 * INT16_MAX * INT16_MAX,
				 (double[]){-INT16_MAX, 0, 0, 0, INT16_MAX, 0}, "meter");
	free((void *) drc.data);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(joints_alone_place_a_skinned_mesh),
		cmocka_unit_test(parts_take_the_nearest_name),
		cmocka_unit_test(draco_gives_the_mesh_back),
		cmocka_unit_test(the_accessor_normalises_draco_integers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
