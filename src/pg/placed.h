/* Where an object is, in space and in a frame, as results. */
#pragma once

#include "pg/affine.h"

#include "catalog/pg_type.h"

#include "match/align.h"

static inline Datum
pose_datum(const Motion *pose)
{
	Affine map = motion_affine(pose);

	return affine_datum(&map);
}

/* An integer[] of left, top, right and bottom. */
static inline Datum
pixel_box_datum(PixelBox box)
{
	ArrayType *sides = blank_array(INT4OID, sizeof(int32), 4, 0);

	memcpy(ARR_DATA_PTR(sides), &box, sizeof(box));
	return PointerGetDatum(sides);
}
