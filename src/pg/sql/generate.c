/* Generated shapes. */
#include "pg/mesh.h"

#include "funcapi.h"

#include "generate/generate.h"

SQL_FUNCTION(generate_mesh)
{
	if (PG_ARGISNULL(0) || (PG_NARGS() > 2 && PG_ARGISNULL(2)))
		PG_RETURN_NULL();

	Mesh mesh = generate_relative((uint64_t) PG_GETARG_INT64(0), OPTIONAL_STRING(1),
								  PG_NARGS() > 2 ? (uint64_t) PG_GETARG_INT64(2) : 0);

	return mesh_datum(&mesh);
}

SQL_FUNCTION(mesh_families)
{
	FuncCallContext *call = SRF_IS_FIRSTCALL() ? SRF_FIRSTCALL_INIT() : SRF_PERCALL_SETUP();
	const char *family = edition_family(PG_NARGS() > 0 ? PG_GETARG_INT32(0) : 1, call->call_cntr);

	if (!family)
		SRF_RETURN_DONE(call);
	SRF_RETURN_NEXT(call, CStringGetTextDatum(family));
}
