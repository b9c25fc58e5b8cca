/* Comparing two meshes. */
#include "pg/mesh.h"

#include "match/compare.h"
#include "pg/rows.h"

SQL_FUNCTION(mesh_compare)
{
	Mesh first = ARG_MESH(0), second = ARG_MESH(1);
	Comparison result = mesh_compare(&first, &second);
	Datum values[] = {Float8GetDatum(result.deviation), Float8GetDatum(result.scale),
					  BoolGetDatum(result.mirrored)};

	return row_datum(fcinfo, values, NULL);
}
