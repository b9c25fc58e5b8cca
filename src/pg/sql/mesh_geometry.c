/* The arrays of a mesh, and affine maps. */
#include "pg/mesh.h"

#include "catalog/pg_type.h"

#include "pg/affine.h"

SQL_FUNCTION(mesh_vertices)
{
	Mesh mesh = ARG_MESH(0);
	ArrayType *array = blank_array(FLOAT8OID, sizeof(double), (int) mesh.vertex_count, 3);
	double *out = (double *) ARR_DATA_PTR(array);

	for (size_t v = 0; v < mesh.vertex_count; v++)
		for (int axis = 0; axis < 3; axis++)
			*out++ = mesh_coordinate(&mesh, v, axis);
	PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(mesh_faces)
{
	Mesh mesh = ARG_MESH(0);
	ArrayType *array = blank_array(INT4OID, sizeof(int32), (int) mesh.triangle_count, 3);
	uint32_t *out = (uint32_t *) ARR_DATA_PTR(array);

	for (size_t i = 0; i < 3 * (size_t) mesh.triangle_count; i++)
		out[i] = mesh.triangles[i] + 1;
	PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(mesh_from_arrays)
{
	ArrayType *vertices = PG_GETARG_ARRAYTYPE_P(0), *faces = PG_GETARG_ARRAYTYPE_P(1);
	int corners = table_width(faces, "faces");
	MeshBuilder builder = {0};

	if (ARR_NDIM(faces) == 0)
		fail(BAD_DATA, "mesh has no faces");
	if (table_width(vertices, "vertices") != 3)
		fail(BAD_ARGUMENT, "vertices must be a two-dimensional array with 3 columns");
	if (corners < 3)
		fail(BAD_ARGUMENT, "faces must be a two-dimensional array with at least 3 columns");

	int vertex_count = ARR_DIMS(vertices)[0];
	const int32 *number = (const int32 *) ARR_DATA_PTR(faces);

	builder_grow(&builder, vertex_count, (size_t) ARR_DIMS(faces)[0] * (corners - 2));
	memcpy(builder.vertices, ARR_DATA_PTR(vertices), 3 * sizeof(double) * vertex_count);
	builder.vertex_count = vertex_count;
	for (int row = 0; row < ARR_DIMS(faces)[0]; row++)
	{
		Face face = {0};

		for (int k = 0; k < corners; k++, number++)
		{
			if (*number < 1 || *number > vertex_count)
				fail_hint(BAD_ARGUMENT, "Vertices are numbered from 1, as SQL arrays are.",
						  "face %d names vertex %d, which is not between 1 and %d", row + 1,
						  *number, vertex_count);
			builder_corner(&builder, &face, *number - 1);
		}
		builder_close(&builder, &face);
	}

	Mesh mesh = builder_finish(&builder, "mesh");

	return mesh_datum(&mesh);
}

SQL_FUNCTION(mesh_transform)
{
	Mesh mesh = ARG_MESH(0);
	Affine map = affine_argument(PG_GETARG_ARRAYTYPE_P(1));
	Mesh moved = mesh_transform(&mesh, &map);

	return mesh_datum(&moved);
}
