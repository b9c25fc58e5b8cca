/* The point_cloud type: its files, arrays, samples and casts. */
#include "pg/cloud.h"

#include "catalog/pg_type.h"

#include "cloud/normals.h"
#include "cloud/sample.h"
#include "formats/cloud/cloud_file.h"
#include "mesh/unit.h"
#include "pg/affine.h"
#include "pg/depth.h"
#include "pg/mesh.h"
#include "pg/options.h"
#include "pg/rows.h"
#include "render/thumbnail.h"

#define CAST_POINTS 20000

VALUE_INPUT_FUNCTIONS(point_cloud, cloud_decode)

static const Option *
cloud_option(const char *name)
{
	return option_find(cloud_options, name);
}

SQL_FUNCTION(cloud_read)
{
	Settings given = {0};

	if (!PG_ARGISNULL(2))
		settings_from_jsonb(&given, PG_GETARG_JSONB_P(2), cloud_option);
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	Cloud cloud = cloud_read(ARG_BYTES(0), OPTIONAL_STRING(1), &given);

	return cloud_datum(&cloud);
}

SQL_FUNCTION(cloud_write)
{
	Cloud cloud = ARG_CLOUD(0);

	return adopted_datum(cloud_write(&cloud, ARG_STRING(1)));
}

static double *
argument_rows(FunctionCallInfo fcinfo, int n, const char *name, size_t *count)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P_COPY(n);

	if (ARR_NDIM(array) > 0 && table_width(array, name) != 3)
		fail(BAD_ARGUMENT, "%s must be a two-dimensional array with 3 columns", name);
	*count = ARR_NDIM(array) > 0 ? ARR_DIMS(array)[0] : 0;
	return (double *) ARR_DATA_PTR(array);
}

SQL_FUNCTION(cloud_from_arrays)
{
	PointRows rows = {0};
	size_t normals = 0;

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	rows.points = argument_rows(fcinfo, 0, "points", &rows.count);
	rows.normals = PG_ARGISNULL(1) ? NULL : argument_rows(fcinfo, 1, "normals", &normals);
	if (rows.normals && normals != rows.count)
		fail(BAD_ARGUMENT, "there are %zu points but %zu normals", rows.count, normals);

	Cloud cloud = cloud_from_rows(rows);

	return cloud_datum(&cloud);
}

static Datum
rows_datum(const float *rows, uint32_t count, const double origin[3])
{
	ArrayType *array = blank_array(FLOAT8OID, sizeof(double), (int) count, 3);
	double *out = (double *) ARR_DATA_PTR(array);

	for (size_t i = 0; i < count; i++)
		for (size_t axis = 0; axis < 3; axis++)
			*out++ = origin[axis] + rows[3 * i + axis];
	PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(cloud_points)
{
	Cloud cloud = ARG_CLOUD(0);

	return rows_datum(cloud.points, cloud.count, cloud.origin);
}

SQL_FUNCTION(cloud_normals)
{
	Cloud cloud = ARG_CLOUD(0);

	if (!cloud.normals)
		PG_RETURN_NULL();
	return rows_datum(cloud.normals, cloud.count, (const double[3]){0});
}

static Cloud
argument_header(FunctionCallInfo fcinfo)
{
	return cloud_decode_header(datum_header(PG_GETARG_DATUM(0), CLOUD_HEADER_BYTES));
}

SQL_FUNCTION(cloud_count)
{
	PG_RETURN_INT32(argument_header(fcinfo).count);
}

SQL_FUNCTION(cloud_unit)
{
	const char *unit = argument_header(fcinfo).unit;

	if (unit[0] == '\0')
		PG_RETURN_NULL();
	return CStringGetTextDatum(unit);
}

SQL_FUNCTION(cloud_grid)
{
	Image grid = argument_header(fcinfo).grid.distance;

	return row_datum(fcinfo, (Datum[]){Int32GetDatum(grid.width), Int32GetDatum(grid.height)},
					 (bool[]){grid.width == 0, grid.width == 0});
}

SQL_FUNCTION(cloud_bounds)
{
	Cloud cloud = ARG_CLOUD(0);
	ArrayType *bounds = blank_array(FLOAT8OID, sizeof(double), 6, 0);

	cloud_bounds(&cloud, (double *) ARR_DATA_PTR(bounds));
	PG_RETURN_ARRAYTYPE_P(bounds);
}

SQL_FUNCTION(cloud_is_view)
{
	Cloud cloud = ARG_CLOUD(0);

	PG_RETURN_BOOL(cloud_is_view(&cloud));
}

SQL_FUNCTION(cloud_with_unit)
{
	Cloud cloud = ARG_CLOUD(0);

	cloud.unit = unit_text(unit_metres(ARG_STRING(1)));
	return cloud_datum(&cloud);
}

SQL_FUNCTION(cloud_with_normals)
{
	Cloud cloud = ARG_CLOUD(0);

	(void) cloud_value_size(cloud.count, true, cloud.cells);
	cloud = cloud_with_normals(&cloud, PG_GETARG_INT32(1));
	return cloud_datum(&cloud);
}

SQL_FUNCTION(cloud_transform)
{
	Cloud cloud = ARG_CLOUD(0);
	Affine map = affine_argument(PG_GETARG_ARRAYTYPE_P(1));

	cloud = cloud_transform(&cloud, &map);
	return cloud_datum(&cloud);
}

static uint32_t
argument_count(FunctionCallInfo fcinfo, int n)
{
	int count = PG_GETARG_INT32(n);

	if (count < 1)
		fail(BAD_ARGUMENT, "points must be at least 1, not %d", count);
	return (uint32_t) count;
}

SQL_FUNCTION(cloud_sample)
{
	Cloud cloud = ARG_CLOUD(0);

	cloud = cloud_sample(&cloud, argument_count(fcinfo, 1), (uint64_t) PG_GETARG_INT64(2));
	return cloud_datum(&cloud);
}

/* It also serves the cast, which has only the mesh. */
SQL_FUNCTION(mesh_sample)
{
	Mesh mesh = ARG_MESH(0);
	uint32_t count = PG_NARGS() > 1 ? argument_count(fcinfo, 1) : CAST_POINTS;

	(void) cloud_value_size(count, true, false);

	Cloud cloud =
		mesh_sample(&mesh, count, PG_NARGS() > 2 ? (uint64_t) PG_GETARG_INT64(2) : 0, NULL);

	return cloud_datum(&cloud);
}

SQL_FUNCTION(depth_to_cloud)
{
	DepthImage depth = ARG_DEPTH(0);
	Cloud cloud = cloud_from_depth(&depth);

	return cloud_datum(&cloud);
}

SQL_FUNCTION(cloud_to_depth)
{
	Cloud cloud = ARG_CLOUD(0);
	DepthImage depth = cloud_to_depth(&cloud);

	return depth_datum(&depth);
}

SQL_FUNCTION(cloud_thumbnail)
{
	Cloud cloud = ARG_CLOUD(0);

	if (cloud_is_view(&cloud))
	{
		DepthImage depth = cloud_to_depth(&cloud);

		return bytes_datum(depth_thumbnail(&depth, PG_GETARG_INT32(1)));
	}

	Mesh skin = cloud_skin(&cloud);

	return bytes_datum(mesh_thumbnail(&skin, PG_GETARG_INT32(1), ARG_STRING(2), NULL));
}
