/* rerank(): a query's candidates in a better order. */
#include "pg/shapevec_datum.h"

#include "funcapi.h"
#include "utils/lsyscache.h"

#include "pg/rows.h"
#include "search/rerank.h"

typedef struct Items
{
	Datum *values;
	bool *nulls;
	int count;
} Items;

static Items
array_items(ArrayType *array)
{
	Items items;
	int16 length;
	bool by_value;
	char alignment;

	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &items.values,
					  &items.nulls, &items.count);
	return items;
}

static int
nearer_first(const void *left, const void *right, void *distances)
{
	int a = *(const int *) left, b = *(const int *) right;
	double gap = ((const double *) distances)[a] - ((const double *) distances)[b];

	return gap < 0 ? -1 : gap > 0 ? 1 : a - b;
}

SQL_FUNCTION(rerank)
{
	Items ids = array_items(PG_GETARG_ARRAYTYPE_P(1)), vecs = array_items(PG_GETARG_ARRAYTYPE_P(2));

	if (ids.count != vecs.count)
		fail(BAD_ARGUMENT, "rerank() got %d ids for %d candidates", ids.count, vecs.count);
	InitMaterializedSRF(fcinfo, 0);

	ShapeVec *points = scratch_alloc(vecs.count + 1, sizeof(ShapeVec));
	int *sources = scratch_alloc(vecs.count + 1, sizeof(int));
	int count = 1;

	points[0] = ARG_SHAPEVEC(0);
	for (int i = 0; i < vecs.count; i++)
		if (!vecs.nulls[i])
		{
			sources[count] = i;
			points[count++] = datum_shapevec(vecs.values[i]);
		}

	double *distances = scratch_alloc(count, sizeof(double));
	int *order = scratch_alloc(count, sizeof(int));

	rerank(points, count, PG_GETARG_FLOAT8(3), distances);
	for (int i = 0; i < count; i++)
		order[i] = i;
	qsort_arg(order + 1, count - 1, sizeof(int), nearer_first, distances);
	for (int i = 1; i < count; i++)
	{
		int source = sources[order[i]];

		put_row(fcinfo, (Datum[]){ids.values[source], Float8GetDatum(distances[order[i]])},
				(bool[]){ids.nulls[source], false});
	}
	return (Datum) 0;
}
