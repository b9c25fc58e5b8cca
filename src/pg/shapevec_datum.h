/* Vectors as datums. */
#pragma once

#include "pg/pg.h"

#include "encoder/shapevec.h"

static inline ShapeVec
datum_shapevec(Datum datum)
{
	return shapevec_open(datum_bytes(datum));
}

#define ARG_SHAPEVEC(n) datum_shapevec(PG_GETARG_DATUM(n))

Datum shapevec_datum(const ShapeVec *vec);
