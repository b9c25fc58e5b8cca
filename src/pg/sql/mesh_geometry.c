/* The measures of a mesh, its arrays, and affine maps. */
#include "pg/mesh.h"

#include "catalog/pg_type.h"

#include "mesh/affine.h"
#include "mesh/measure.h"
#include "mesh/volume.h"
#include "pg/rows.h"

static Mesh
argument_header(FunctionCallInfo fcinfo)
{
	return mesh_decode_header(datum_header(PG_GETARG_DATUM(0), MESH_HEADER_BYTES));
}

SQL_FUNCTION(mesh_triangles)
{
	PG_RETURN_INT32(argument_header(fcinfo).triangle_count);
}

SQL_FUNCTION(mesh_unit)
{
	const char *unit = argument_header(fcinfo).unit;

	if (unit[0] == '\0')
		PG_RETURN_NULL();
	return CStringGetTextDatum(unit);
}

SQL_FUNCTION(mesh_area)
{
	Mesh mesh = ARG_MESH(0);

	PG_RETURN_FLOAT8(mesh_area(&mesh));
}

SQL_FUNCTION(mesh_volume)
{
	Mesh mesh = ARG_MESH(0);
	double volume = mesh_volume(&mesh);

	if (isnan(volume))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(volume);
}

SQL_FUNCTION(mesh_bounds)
{
	Mesh mesh = ARG_MESH(0);
	ArrayType *bounds = blank_array(FLOAT8OID, sizeof(double), 6, 0);

	mesh_bounds(&mesh, (double *) ARR_DATA_PTR(bounds));
	PG_RETURN_ARRAYTYPE_P(bounds);
}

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

/* The number of columns, or 0 if it is not a table. */
static int
table_width(ArrayType *array, const char *name)
{
	if (array_contains_nulls(array))
		fail(BAD_ARGUMENT, "%s must not contain NULL", name);
	return ARR_NDIM(array) == 2 ? ARR_DIMS(array)[1] : 0;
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

/* From rows, or from one list in row order. */
static Affine
affine_argument(ArrayType *matrix)
{
	int width = table_width(matrix, "matrix");
	int count = ArrayGetNItems(ARR_NDIM(matrix), ARR_DIMS(matrix)), size = count == 9 ? 3 : 4;
	const double *items = (const double *) ARR_DATA_PTR(matrix);
	Affine map = IDENTITY_AFFINE;

	if (count != size * size || (ARR_NDIM(matrix) != 1 && width != size))
		fail(BAD_ARGUMENT, "matrix must be 3x3 or 4x4");
	for (int i = 0; i < count; i++)
		if (!isfinite(items[i]))
			fail(BAD_ARGUMENT, "matrix must not contain NaN or infinity");
		else if (i / size < 3)
			map.m[i / size][i % size] = items[i];
		else if (fabs(items[i] - (i == 15)) > 1e-9)
			fail_hint(BAD_ARGUMENT, "The translation goes in the last column.",
					  "the last row of a 4x4 matrix must be 0, 0, 0, 1");
	return map;
}

SQL_FUNCTION(mesh_transform)
{
	Mesh mesh = ARG_MESH(0);
	Affine map = affine_argument(PG_GETARG_ARRAYTYPE_P(1));
	Mesh moved = mesh_transform(&mesh, &map);

	return mesh_datum(&moved);
}
