/* GLB and 3MF files, read back by two readers that share no code with the writers. */
#include "support/mesh_checks.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "mesh/affine.h"
#include "mesh/measure.h"

static const struct
{
	const char *format, *unit, *written_unit;
	double factor;
} cases[] = {
	{"glb", "millimeter", "meter", 0.001},
	{"a.GLB", "inch", "meter", 0.0254},
	{"glb", "", "meter", 1},
	{"3mf", "inch", "inch", 1},
	{"3mf", "0.5 meter", "millimeter", 500},
	{"a.3mf", "", "millimeter", 1},
};

static void
assimp_finds_each_corner_in_the_right_unit(void **state)
{
	/* As XML, it takes several steps of compression. */
	Mesh torus = torus_mesh(70);
	Mesh mesh = mesh_transform(&torus, &(Affine){{{1, 0, 0, 300}, {0, 1, 0, -40}, {0, 0, 1, 5}}});

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		mesh.unit = cases[i].unit;

		Bytes file = mesh_write(&mesh, cases[i].format);
		const struct aiScene *scene =
			aiImportFileFromMemory((const char *) file.data, (unsigned) file.size,
								   aiProcess_PreTransformVertices | aiProcess_ValidateDataStructure,
								   i < 3 ? "glb" : "3mf");

		if (!scene)
			fail(BAD_DATA, "%s", aiGetErrorString());

		const struct aiMesh *read = scene->mMeshes[0];

		assert_int_equal(read->mNumFaces, mesh.triangle_count);
		for (size_t corner = 0; corner < 3 * (size_t) mesh.triangle_count; corner++)
		{
			struct aiVector3D point =
				read->mVertices[read->mFaces[corner / 3].mIndices[corner % 3]];

			for (int axis = 0; axis < 3; axis++)
				assert_near(((float[]){point.x, point.y, point.z})[axis] / cases[i].factor,
							mesh_coordinate(&mesh, mesh.triangles[corner], axis), 1e-4);
		}
		aiReleaseImport(scene);
		assert_string_equal(mesh_read(file, NULL).unit, cases[i].written_unit);
	}
}

static void
a_far_mesh_keeps_its_detail(void **state)
{
	Mesh torus = torus_mesh(8);
	Mesh far = mesh_transform(
		&torus, &(Affine){{{1, 0, 0, 500000.1}, {0, 1, 0, -5400000.2}, {0, 0, 1, 100}}});

	far.unit = "meter";
	for (int i = 0; i < 2; i++)
	{
		Mesh again = mesh_read(mesh_write(&far, i ? "glb" : "3mf"), NULL);

		for (size_t k = 0; k < 9 * (size_t) far.triangle_count; k++)
			assert_near(mesh_coordinate(&again, again.triangles[k / 3], k % 3),
						mesh_coordinate(&far, far.triangles[k / 3], k % 3), 1e-6);
	}
}

static void
a_3mf_file_has_no_triangle_with_a_repeated_corner(void **state)
{
	Mesh mesh = mesh_from_arrays((double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3,
								 (uint32_t[]){0, 0, 1, 0, 1, 2}, 2);

	assert_int_equal(mesh_read(mesh_write(&mesh, "3mf"), NULL).triangle_count, 1);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(assimp_finds_each_corner_in_the_right_unit),
		cmocka_unit_test(a_far_mesh_keeps_its_detail),
		cmocka_unit_test(a_3mf_file_has_no_triangle_with_a_repeated_corner),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
