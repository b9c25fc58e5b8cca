/* Affine maps as arguments and results. */
#pragma once

#include "pg/rows.h"

#include "mesh/affine.h"

/* From a 3x3 or 4x4 float8[]: rows, one list in row order, or one slice of a stack of matrices. */
Affine affine_argument(ArrayType *matrix);

/* A 4x4 float8[]. */
Datum affine_datum(const Affine *map);
