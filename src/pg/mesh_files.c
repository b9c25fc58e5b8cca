/* Meshes from and to files. */
#include "pg/mesh.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "mesh/files.h"

static Datum
read_arguments(FunctionCallInfo fcinfo)
{
	Mesh mesh =
		mesh_read(ARG_BYTES(0), PG_ARGISNULL(1) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(1)));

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
	TupleDesc row;

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	if (get_call_result_type(fcinfo, NULL, &row) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");

	bool read = attempt(try_reading, &reading, &failure);
	Datum values[2] = {reading.mesh};

	if (!read)
		values[1] = CStringGetTextDatum(
			failure.hint[0] ? psprintf("%s. %s", failure.message, failure.hint) : failure.message);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(row), values, (bool[]){!read, read}));
}

SQL_FUNCTION(mesh_write)
{
	Mesh mesh = ARG_MESH(0);

	return adopted_datum(mesh_write(&mesh, text_to_cstring(PG_GETARG_TEXT_PP(1))));
}
