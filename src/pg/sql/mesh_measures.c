/* The measures of a mesh, its unit and its bodies. */
#include "pg/mesh.h"

#include "funcapi.h"

#include "geometry/tight_box.h"
#include "mesh/bodies.h"
#include "mesh/measure.h"
#include "mesh/unit.h"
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
	double bounds[6];

	mesh_bounds(&mesh, bounds);
	return doubles_datum(bounds, 6, 0);
}

SQL_FUNCTION(mesh_size)
{
	Mesh mesh = ARG_MESH(0);
	double sides[3];

	tight_box_sides(mesh.vertices, mesh.vertex_count, sides);
	return doubles_datum(sides, 3, 0);
}

SQL_FUNCTION(mesh_centroid)
{
	Mesh mesh = ARG_MESH(0);
	MassProperties solid;

	if (!mesh_mass_properties(&mesh, &solid))
		PG_RETURN_NULL();
	return doubles_datum(&solid.centroid, 3, 0);
}

SQL_FUNCTION(mesh_inertia)
{
	Mesh mesh = ARG_MESH(0);
	double density = PG_GETARG_FLOAT8(1);
	MassProperties solid;

	if (!(density > 0 && isfinite(density)))
		fail(BAD_ARGUMENT, "density must be a positive number, not %g", density);
	if (!mesh_mass_properties(&mesh, &solid))
		PG_RETURN_NULL();
	for (int i = 0; i < 3; i++)
		solid.inertia.row[i] = vec3_scale(solid.inertia.row[i], density);
	return doubles_datum(&solid.inertia, 3, 3);
}

SQL_FUNCTION(mesh_with_unit)
{
	Mesh mesh = ARG_MESH(0), stated = mesh_with_unit(&mesh, ARG_STRING(1));

	return mesh_datum(&stated);
}

SQL_FUNCTION(mesh_to_unit)
{
	Mesh mesh = ARG_MESH(0), converted = mesh_to_unit(&mesh, ARG_STRING(1));

	return mesh_datum(&converted);
}

SQL_FUNCTION(mesh_bodies)
{
	Mesh mesh = ARG_MESH(0);
	Bodies bodies = mesh_bodies(&mesh);

	InitMaterializedSRF(fcinfo, 0);
	for (uint32_t b = 0; b < bodies.count; b++)
	{
		ScratchMark mark = scratch_mark();
		Mesh body = body_mesh(&bodies, b);
		Datum values[] = {Int32GetDatum((int32) b + 1), mesh_datum(&body)};

		put_row(fcinfo, values, NULL);
		pfree(DatumGetPointer(values[1]));
		scratch_release(mark);
	}
	PG_RETURN_NULL();
}
