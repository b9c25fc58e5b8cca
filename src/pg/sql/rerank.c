/* rerank(): a query's candidates in a better order. */
#include "pg/shapevec_datum.h"

#include "funcapi.h"
#include "utils/lsyscache.h"

#include "pg/rows.h"
#include "search/by_depth.h"
#include "search/rerank.h"
#include "search/second_stage.h"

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

/* The query, and then the candidates that are not NULL. */
typedef struct Points
{
	Items ids;
	int count;
	ShapeVec *vecs;
	int *sources; /* the place of each in the arrays */
	double *distances;
} Points;

static Items
items_for_ids(FunctionCallInfo fcinfo, int n, const Items *ids, const char *noun)
{
	Items items = array_items(PG_GETARG_ARRAYTYPE_P(n));

	if (ids->count != items.count)
		fail(BAD_ARGUMENT, "rerank() got %d ids for %d %s", ids->count, items.count, noun);
	return items;
}

/* The query is argument 0, and the candidates follow their ids. */
static Points
argument_points(FunctionCallInfo fcinfo, int ids_at)
{
	Items ids = array_items(PG_GETARG_ARRAYTYPE_P(ids_at));
	Items vecs = items_for_ids(fcinfo, ids_at + 1, &ids, "candidates");
	Points points = {ids, 1, scratch_alloc(ids.count + 1, sizeof(ShapeVec)),
					 scratch_alloc(ids.count + 1, sizeof(int)),
					 scratch_alloc(ids.count + 1, sizeof(double))};

	points.vecs[0] = ARG_SHAPEVEC(0);
	for (int i = 0; i < vecs.count; i++)
		if (!vecs.nulls[i])
		{
			points.sources[points.count] = i;
			points.vecs[points.count++] = datum_shapevec(vecs.values[i]);
		}
	return points;
}

static Datum
return_in_order(FunctionCallInfo fcinfo, const Points *points)
{
	int *order = scratch_alloc(points->count, sizeof(int));

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < points->count; i++)
		order[i] = i;
	qsort_arg(order + 1, points->count - 1, sizeof(int), nearer_first, points->distances);
	for (int i = 1; i < points->count; i++)
	{
		int source = points->sources[order[i]];

		put_row(fcinfo,
				(Datum[]){points->ids.values[source], Float8GetDatum(points->distances[order[i]])},
				(bool[]){points->ids.nulls[source], false});
	}
	return (Datum) 0;
}

SQL_FUNCTION(rerank)
{
	Points points = argument_points(fcinfo, 1);

	rerank(points.vecs, points.count, PG_GETARG_FLOAT8(3), points.distances);
	return return_in_order(fcinfo, &points);
}

SQL_FUNCTION(rerank_with_views)
{
	Points points = argument_points(fcinfo, 2);
	Items given = items_for_ids(fcinfo, 4, &points.ids, "sets of views");
	ShapeVec *views = scratch_zero(points.count, sizeof(ShapeVec));

	views[0] = ARG_SHAPEVEC(1);
	for (int i = 1; i < points.count; i++)
		if (!given.nulls[points.sources[i]])
			views[i] = datum_shapevec(given.values[points.sources[i]]);
	second_stage_distances(points.vecs, views, points.count, points.distances);
	return return_in_order(fcinfo, &points);
}

/* The points have no vectors, and the query is only a place holder among them. */
SQL_FUNCTION(rerank_by_depth)
{
	Items ids = array_items(PG_GETARG_ARRAYTYPE_P(1));
	Items given = items_for_ids(fcinfo, 2, &ids, "meshes");
	Points points = {ids, 1, NULL, scratch_alloc(ids.count + 1, sizeof(int)),
					 scratch_alloc(ids.count + 1, sizeof(double))};
	Bytes *meshes = scratch_alloc(ids.count + 1, sizeof(Bytes));

	for (int i = 0; i < given.count; i++)
		if (!given.nulls[i])
		{
			points.sources[points.count] = i;
			meshes[points.count++] = datum_bytes(given.values[i]);
		}
	lay_on_candidates(ARG_BYTES(0), meshes + 1, points.count - 1, 0, points.distances + 1);
	return return_in_order(fcinfo, &points);
}
