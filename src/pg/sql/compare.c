/* Comparing and aligning surfaces. */
#include "pg/mesh.h"

#include "catalog/pg_type.h"

#include "match/align.h"
#include "match/compare.h"
#include "match/diff.h"
#include "match/distances.h"
#include "pg/affine.h"
#include "pg/cloud.h"
#include "pg/depth.h"
#include "pg/options.h"
#include "pg/rows.h"

SQL_FUNCTION(mesh_compare)
{
	Mesh first = ARG_MESH(0), second = ARG_MESH(1);
	Comparison result = mesh_compare(&first, &second);
	Datum values[] = {Float8GetDatum(result.deviation), Float8GetDatum(result.scale),
					  BoolGetDatum(result.mirrored)};

	return row_datum(fcinfo, values, NULL);
}

static Datum
motion_datum(const Motion *motion)
{
	Affine map = motion_affine(motion);

	return affine_datum(&map);
}

static const Option *
align_option(const char *name)
{
	return option_find(align_options, name);
}

static const Option *
diff_option(const char *name)
{
	return option_find(diff_options, name);
}

/* Options may be NULL, but no argument before them. Returns false if one is. */
static bool
take_options(FunctionCallInfo fcinfo, OptionLookup *lookup, Settings *given)
{
	int last = PG_NARGS() - 1;

	if (!PG_ARGISNULL(last))
		settings_from_jsonb(given, PG_GETARG_JSONB_P(last), lookup);
	for (int n = 0; n < last; n++)
		fcinfo->isnull |= PG_ARGISNULL(n);
	return !fcinfo->isnull;
}

static Datum
alignment_datum(FunctionCallInfo fcinfo, Alignment result)
{
	Datum values[] = {motion_datum(&result.motion), Float8GetDatum(result.overlap),
					  Float8GetDatum(result.deviation), Float8GetDatum(result.tolerance)};

	return row_datum(fcinfo, values, (bool[]){false, false, isnan(result.deviation), false});
}

SQL_FUNCTION(mesh_align)
{
	Settings given = {0};

	if (!take_options(fcinfo, align_option, &given))
		PG_RETURN_NULL();

	Mesh query = ARG_MESH(0), target = ARG_MESH(1);

	return alignment_datum(fcinfo, align_mesh(&query, &target, &given));
}

SQL_FUNCTION(cloud_align)
{
	Settings given = {0};

	if (!take_options(fcinfo, align_option, &given))
		PG_RETURN_NULL();

	Cloud query = ARG_CLOUD(0);
	Mesh target = ARG_MESH(1);

	return alignment_datum(fcinfo, align_cloud(&query, &target, &given));
}

SQL_FUNCTION(depth_align)
{
	Settings given = {0};

	if (!take_options(fcinfo, align_option, &given))
		PG_RETURN_NULL();

	DepthImage depth = ARG_DEPTH(0);
	Cloud query = cloud_from_depth(&depth);
	Mesh target = ARG_MESH(1);

	return alignment_datum(fcinfo, align_cloud(&query, &target, &given));
}

SQL_FUNCTION(cloud_distances)
{
	Cloud cloud = ARG_CLOUD(0);
	Mesh mesh = ARG_MESH(1);
	ArrayType *array = blank_array(FLOAT8OID, sizeof(double), (int) cloud.count, 0);

	cloud_distances(&cloud, &mesh, (double *) ARR_DATA_PTR(array));
	PG_RETURN_ARRAYTYPE_P(array);
}

static Datum
changes_datum(const Changes *changes, const char *unit)
{
	if (changes->count == 0)
		return (Datum) 0;

	Mesh mesh = changes_mesh(changes, unit);

	return mesh_datum(&mesh);
}

SQL_FUNCTION(mesh_diff)
{
	Settings given = {0};

	if (!take_options(fcinfo, diff_option, &given))
		PG_RETURN_NULL();

	Mesh first = ARG_MESH(0), second = ARG_MESH(1);
	Diff diff = mesh_diff(&first, &second, &given);
	Datum values[] = {CStringGetTextDatum(relation_names[diff.relation]),
					  motion_datum(&diff.motion),
					  Float8GetDatum(diff.scale),
					  Float8GetDatum(diff.largest),
					  changes_datum(&diff.added, second.unit),
					  changes_datum(&diff.removed, second.unit),
					  Float8GetDatum(diff.unchanged)};

	return row_datum(
		fcinfo, values,
		(bool[COUNT_OF(values)]){[4] = diff.added.count == 0, diff.removed.count == 0});
}

SQL_FUNCTION(diff_thumbnail)
{
	Settings given = {0};

	if (!take_options(fcinfo, diff_option, &given))
		PG_RETURN_NULL();

	Mesh first = ARG_MESH(0), second = ARG_MESH(1);
	Diff diff = mesh_diff(&first, &second, &given);

	return bytes_datum(diff_thumbnail(&second, &diff, PG_GETARG_INT32(2), ARG_STRING(3)));
}
