/* Comparing two meshes. */
#include "pg/mesh.h"

#include "funcapi.h"

#include "mesh/compare.h"

SQL_FUNCTION(mesh_compare)
{
	Mesh first = ARG_MESH(0), second = ARG_MESH(1);
	Comparison result = mesh_compare(&first, &second);
	Datum values[] = {Float8GetDatum(result.deviation), Float8GetDatum(result.scale),
					  BoolGetDatum(result.mirrored)};
	TupleDesc row;

	get_call_result_type(fcinfo, NULL, &row);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(row), values, (bool[3]){0}));
}
