/* catalog_search(): its arguments, and the modes 'shape' and 'size'. */
#include "pg/catalog/search.h"

#include "catalog/pg_type.h"
#include "funcapi.h"

#include "catalog/likeness.h"
#include "mesh/unit.h"
#include "pg/catalog/pgvector.h"
#include "pg/cloud.h"
#include "pg/depth.h"
#include "pg/encoder.h"
#include "pg/mesh.h"
#include "pg/rows.h"
#include "pg/shapevec_datum.h"

#define MAX_TOP 1000

static const Option search_options[] = {
	{"unit", OPTION_TEXT, ""},
	{"rerank", OPTION_FLAG, "true"},
	{"exact", OPTION_FLAG, "false"},
	{"min_overlap", OPTION_NUMBER, "0.8", 0, 1},
	{"candidates", OPTION_INTEGER, "0", 0, MAX_TOP},
	{0},
};

static const Option mode_option = {"mode", OPTION_TEXT, .choices = "shape|size|part"};

static const Option *
search_option(const char *name)
{
	return option_find(search_options, name);
}

/* A search by likeness. */
typedef struct Ranking
{
	const Search *search;
	Likeness query;
	bool with_size;
	double size[3];
	bool use_graph;
	Shortlist nearest;

	/* For each of the nearest. */
	Likeness *candidates;
	double *size_distances;
	MemoryContext context;
} Ranking;

ArrayType *
shortlist_ids(const Shortlist *list, int count)
{
	int64 *ids = palloc(count * sizeof(int64));

	for (int i = 0; i < count; i++)
		ids[i] = list->items[i].id;
	return id_array(ids, count);
}

static const double *
size_of(Datum value)
{
	ArrayType *array = DatumGetArrayTypeP(value);

	if (ARR_NDIM(array) != 1 || ARR_DIMS(array)[0] != 3 || ARR_HASNULL(array))
		fail(BAD_DATA, "invalid shape_size: it must have three numbers");
	return (const double *) ARR_DATA_PTR(array);
}

static double
size_part(const Ranking *ranking, const Datum *size)
{
	return ranking->with_size
			   ? size_distance(ranking->size, size_of(*size), ranking->query.vec.subject)
			   : 0;
}

static void
rank_roughly(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Ranking *ranking = arg;
	ShapeVec vec = datum_shapevec(values[0]);

	if (!is_own_row(ranking->search, id))
		shortlist_offer(&ranking->nearest, id,
						rough_distance(&ranking->query.vec, &vec) + size_part(ranking, values + 1));
}

/* The index cannot count sizes, and a filter or a policy may leave too few of the rows it finds. */
static void
find_nearest(Ranking *ranking)
{
	const Search *search = ranking->search;
	int wanted = ranking->nearest.room + search->by_id;

	if (!search->among && !ranking->with_size && !setting_flag(search->settings, "exact") &&
		visit_nearest(&search->catalog, &ranking->query.vec, wanted, rank_roughly, ranking) ==
			(uint64) wanted)
		return;
	ranking->nearest.count = 0;
	(void) visit_rows(
		&search->catalog,
		(RowQuery){ranking->with_size ? "shape_vec, shape_size" : "shape_vec", search->among},
		rank_roughly, ranking);
}

static void
keep_candidate(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Ranking *ranking = arg;
	int with_views =
		candidates_with_views(&ranking->query, ranking->nearest.count, ranking->use_graph);

	for (int i = 0; i < ranking->nearest.count; i++)
		if (ranking->nearest.items[i].id == id)
		{
			ranking->candidates[i].vec = shapevec_open(kept_bytes(values[0], ranking->context));
			if (i < with_views)
				ranking->candidates[i].views =
					details_decode(kept_bytes(values[1], ranking->context)).views;
			ranking->size_distances[i] = size_part(ranking, values + 2);
		}
}

/* Drops those that are not visible a second time, as under a policy that changes its mind. */
static void
fetch_candidates(Ranking *ranking)
{
	Shortlist *nearest = &ranking->nearest;
	int kept = 0;

	ranking->candidates = palloc0(nearest->count * sizeof(Likeness));
	ranking->size_distances = palloc0(nearest->count * sizeof(double));
	ranking->context = CurrentMemoryContext;
	(void) visit_rows(
		&ranking->search->catalog,
		(RowQuery){"shape_vec, shape_data, shape_size", shortlist_ids(nearest, nearest->count)},
		keep_candidate, ranking);
	for (int i = 0; i < nearest->count; i++)
		if (ranking->candidates[i].vec.values)
		{
			nearest->items[kept] = nearest->items[i];
			ranking->candidates[kept] = ranking->candidates[i];
			ranking->size_distances[kept++] = ranking->size_distances[i];
		}
	nearest->count = kept;
}

static void
search_by_likeness(Ranking *ranking)
{
	const Search *search = ranking->search;
	int candidates = setting_int(search->settings, "candidates");

	/* The graph pulls a whole family together, which would bury the member of the right size. */
	ranking->use_graph = !ranking->with_size && setting_flag(search->settings, "rerank");
	ranking->nearest = shortlist_create(
		MAX(candidates ? candidates : usual_candidates(&ranking->query), search->top));
	find_nearest(ranking);
	fetch_candidates(ranking);

	int count = ranking->nearest.count;
	double *distances = palloc(count * sizeof(double));
	Shortlist best = shortlist_create(search->top);

	second_stage(&ranking->query, ranking->candidates, count, ranking->use_graph, distances);
	for (int i = 0; i < count; i++)
		shortlist_offer(&best, ranking->nearest.items[i].id,
						distances[i] + ranking->size_distances[i]);
	for (int i = 0; i < best.count; i++)
		put_row(
			search->fcinfo,
			(Datum[]){Int64GetDatum(best.items[i].id), Float8GetDatum(best.items[i].score), 0, 0},
			(bool[]){false, false, true, true});
}

/* Starts the result. Returns the mode, or NULL if the result stays empty. */
static const char *
open_search(FunctionCallInfo fcinfo, Search *search)
{
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2) || PG_ARGISNULL(3))
		return NULL;
	*search = (Search){fcinfo, catalog_argument(fcinfo), PG_GETARG_INT32(2),
					   PG_ARGISNULL(4) ? NULL : PG_GETARG_ARRAYTYPE_P(4),
					   options_argument(fcinfo, search_option, search_options)};

	const char *unit = setting_text(search->settings, "unit");
	Setting mode = option_parse(&mode_option, ARG_STRING(3));

	search->assumed = unit_millimetres(unit[0] ? unit : search->catalog.unit, 0);
	if (search->assumed == 0)
		(void) unit_metres(unit[0] ? unit : search->catalog.unit);
	if (search->top < 0 || search->top > MAX_TOP)
		fail(BAD_ARGUMENT, "\"top\" must be between 0 and %d", MAX_TOP);
	return search->top > 0 ? pstrdup(mode.text) : NULL;
}

static Ranking
ranking_of(const Search *search, const char *mode, Input input)
{
	return (Ranking){search, likeness_of(builtin_encoder(CATALOG_ENCODER).decoded, input),
					 strcmp(mode, "size") == 0};
}

SQL_FUNCTION(catalog_search_mesh)
{
	Search search;
	const char *mode = open_search(fcinfo, &search);

	if (!mode)
		return 0;

	Bytes value = ARG_BYTES(1);
	Mesh mesh = mesh_decode(value);

	if (strcmp(mode, "part") == 0)
	{
		Sought sought = sought_mesh(&mesh, search.assumed);

		search_for_part(&search, &sought);
		return 0;
	}

	Ranking ranking = ranking_of(&search, mode, (Input){INPUT_MESH, value});

	if (ranking.with_size)
		size_in_millimetres(&mesh, search.assumed, ranking.size);
	search_by_likeness(&ranking);
	return 0;
}

static void
search_by_scan(const Search *search, const char *mode, InputKind kind, Bytes value)
{
	bool is_depth = kind == INPUT_DEPTH;
	Cloud cloud = {0};

	/* A depth image needs no camera for its shape alone. */
	if (strcmp(mode, "shape") != 0)
	{
		ScratchMark mark = scratch_mark();
		DepthImage depth = is_depth ? depth_decode(value) : (DepthImage){0};

		cloud = is_depth ? cloud_from_depth(&depth) : cloud_decode(value);
		scratch_release(mark);
	}
	if (strcmp(mode, "part") == 0)
	{
		Sought sought = sought_cloud(&cloud, search->assumed);

		search_for_part(search, &sought);
		return;
	}

	Ranking ranking =
		ranking_of(search, mode, is_depth ? (Input){kind, value} : cloud_input(value));

	if (ranking.with_size)
		cloud_size_in_millimetres(&cloud, search->assumed, ranking.size);
	search_by_likeness(&ranking);
}

SQL_FUNCTION(catalog_search_cloud)
{
	Search search;
	const char *mode = open_search(fcinfo, &search);

	if (mode)
		search_by_scan(&search, mode, INPUT_MESH, ARG_BYTES(1));
	return 0;
}

SQL_FUNCTION(catalog_search_depth)
{
	Search search;
	const char *mode = open_search(fcinfo, &search);

	if (mode)
		search_by_scan(&search, mode, INPUT_DEPTH, ARG_BYTES(1));
	return 0;
}

static void
keep_size(void *size, int64 id, const Datum *values, const bool *nulls)
{
	memcpy(size, size_of(values[0]), sizeof(double[3]));
}

SQL_FUNCTION(catalog_search_id)
{
	Search search;
	const char *mode = open_search(fcinfo, &search);

	if (!mode)
		return 0;
	search.by_id = true;
	search.id = PG_GETARG_INT64(1);

	bool is_part = strcmp(mode, "part") == 0;
	Bytes row[2];

	if (!fetch_row(&search.catalog, search.id,
				   is_part ? "mesh, shape_sketch" : "shape_vec, shape_data", row, 2))
		ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND),
				errmsg("catalog %s has no row with the id %lld to search by", search.catalog.name,
					   (long long) search.id),
				errdetail("A row needs a mesh with a surface, and must not be marked as missing."));
	if (is_part)
	{
		Mesh mesh = mesh_decode(row[0]);
		Sought sought = sought_mesh(&mesh, sketch_decode(row[1]).millimetres);

		search_for_part(&search, &sought);
		return 0;
	}

	Ranking ranking = {
		&search, {shapevec_open(row[0]), details_decode(row[1]).views}, strcmp(mode, "size") == 0};

	if (ranking.with_size)
		(void) visit_rows(&search.catalog, (RowQuery){"shape_size", id_array(&search.id, 1)},
						  keep_size, ranking.size);
	search_by_likeness(&ranking);
	return 0;
}
