/* Meshes from and to files. */
#include "pg/mesh.h"

#include "formats/mesh/files.h"
#include "pg/rows.h"

static Datum
read_arguments(FunctionCallInfo fcinfo)
{
	Mesh mesh = mesh_read(ARG_BYTES(0), OPTIONAL_STRING(1));

	return mesh_datum(&mesh);
}

SQL_FUNCTION(mesh_read)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	return read_arguments(fcinfo);
}

typedef struct Reading
{
	FunctionCallInfo fcinfo;
	Datum mesh;
} Reading;

static void
try_reading(void *arg)
{
	Reading *reading = arg;

	reading->mesh = read_arguments(reading->fcinfo);
}

SQL_FUNCTION(mesh_try_read)
{
	Reading reading = {fcinfo};
	Failure failure;

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	bool read = attempt(try_reading, &reading, &failure);
	Datum values[2] = {reading.mesh};

	if (!read)
		values[1] = CStringGetTextDatum(
			failure.hint[0] ? psprintf("%s. %s", failure.message, failure.hint) : failure.message);
	return row_datum(fcinfo, values, (bool[]){!read, read});
}

SQL_FUNCTION(mesh_write)
{
	Mesh mesh = ARG_MESH(0);

	return adopted_datum(mesh_write(&mesh, ARG_STRING(1)));
}
