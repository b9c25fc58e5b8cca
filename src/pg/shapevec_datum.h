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

static inline Datum
shapevec_datum(const ShapeVec *vec)
{
	struct varlena *value = new_value(shapevec_size(vec));

	shapevec_write(vec, (uint8_t *) VARDATA(value));
	return PointerGetDatum(value);
}
