/* The output functions that our types share. */
#include "pg/pg.h"

SQL_FUNCTION(value_out)
{
	PG_RETURN_CSTRING(value_text(ARG_BYTES(0)));
}

SQL_FUNCTION(value_send)
{
	return datum_copy(PG_GETARG_DATUM(0));
}
