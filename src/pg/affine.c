#include "pg/affine.h"

Affine
affine_argument(ArrayType *matrix)
{
	int dimensions = ARR_NDIM(matrix), count = ArrayGetNItems(dimensions, ARR_DIMS(matrix));
	int size = count == 9 ? 3 : 4;
	const double *items = (const double *) ARR_DATA_PTR(matrix);
	Affine map = IDENTITY_AFFINE;

	refuse_nulls(matrix, "matrix");
	if (count != size * size || (dimensions > 1 && (ARR_DIMS(matrix)[dimensions - 1] != size ||
													ARR_DIMS(matrix)[dimensions - 2] != size)))
		fail(BAD_ARGUMENT, "matrix must be 3x3 or 4x4");
	for (int i = 0; i < count; i++)
		if (!isfinite(items[i]))
			fail(BAD_ARGUMENT, "matrix must not contain NaN or infinity");
		else if (i / size < 3)
			map.m[i / size][i % size] = items[i];
		else if (fabs(items[i] - (i == 15)) > 1e-9)
			fail_hint(BAD_ARGUMENT, "The translation goes in the last column.",
					  "the last row of a 4x4 matrix must be 0, 0, 0, 1");
	return map;
}

Datum
affine_datum(const Affine *map)
{
	double rows[4][4] = {[3] = {0, 0, 0, 1}};

	memcpy(rows, map->m, sizeof(map->m));
	return doubles_datum(rows, 4, 4);
}
