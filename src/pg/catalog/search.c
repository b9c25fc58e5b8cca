/* catalog_search(): its arguments, and the modes 'shape' and 'size'. */
#include "pg/catalog/search.h"

#include "catalog/pg_type.h"
#include "funcapi.h"

#include "catalog/likeness.h"
#include "cloud/sample.h"
#include "mesh/unit.h"
#include "pg/catalog/pgvector.h"
#include "pg/cloud.h"
#include "pg/depth.h"
#include "pg/encoder.h"
#include "pg/mesh.h"
#include "pg/rows.h"
#include "pg/shapevec_datum.h"
#include "search/by_depth.h"

#define MAX_TOP 1000

/* A depth image is laid on the meshes of so many rows. */
#define LAID_ON 20

/* A search by size looks first among the rows whose sizes are this near to the query's. */
#define NEAR_SIZES 0.1

/* Few depth cameras see an object from more than so many metres, or fewer millimetres. */
#define FARTHEST_CAMERA 10
#define DISTANCE_SAMPLES 256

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
	Input input; /* zeros in a search by id */
	double size[3];
	bool use_graph;
	Shortlist nearest;
	double farthest_shape; /* the largest distance of shapes among the rows that were visited */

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
	double distance = rough_distance(&ranking->query.vec, &vec);

	ranking->farthest_shape = MAX(ranking->farthest_shape, distance);
	if (!is_own_row(ranking->search, id) && distance <= shortlist_bound(&ranking->nearest))
		shortlist_offer(&ranking->nearest, id, distance + size_part(ranking, values + 1));
}

static const char *
rough_columns(const Ranking *ranking)
{
	return ranking->with_size ? "shape_vec, shape_size" : "shape_vec";
}

/* Returns false unless pgvector's index gave so many. A filter or a policy may leave too few. */
static bool
rank_from_index(Ranking *ranking, int wanted)
{
	const Search *search = ranking->search;

	wanted += search->by_id;
	return !search->among && !setting_flag(search->settings, "exact") &&
		   visit_nearest(&search->catalog, &ranking->query.vec, wanted, rough_columns(ranking),
						 rank_roughly, ranking) == (uint64) wanted;
}

/* Ranks at least the rows whose sizes are within the distance, which may be INFINITY. */
static void
rank_within(Ranking *ranking, double distance)
{
	double low[3], high[3];
	int sides = size_window(ranking->size, ranking->query.vec.subject, distance, low, high);
	const char *conditions = "";

	for (int i = 0; i < sides && isfinite(high[0]); i++)
		conditions =
			psprintf("%s AND shape_size[%d] OPERATOR(pg_catalog.>=) '%.17g'::pg_catalog.float8"
					 " AND shape_size[%d] OPERATOR(pg_catalog.<=) '%.17g'::pg_catalog.float8",
					 conditions, i + 1, low[i], i + 1, high[i]);
	(void) visit_rows(&ranking->search->catalog,
					  (RowQuery){rough_columns(ranking), ranking->search->among, conditions},
					  rank_roughly, ranking);
}

/*
 * A row that pgvector's index did not give is at least as far off in shape as all that it gave. So
 * to beat the list, its size must be within what is left (after Fagin's threshold algorithm).
 */
static void
find_nearest_with_size(Ranking *ranking)
{
	double least_shape =
		rank_from_index(ranking, usual_candidates(&ranking->query)) ? ranking->farthest_shape : 0;
	double left = shortlist_bound(&ranking->nearest) - least_shape;

	if (left > NEAR_SIZES)
	{
		rank_within(ranking, NEAR_SIZES);
		left = shortlist_bound(&ranking->nearest) - least_shape;
		if (left <= NEAR_SIZES)
			return;
	}
	if (left >= 0)
		rank_within(ranking, left);
}

static void
find_nearest(Ranking *ranking)
{
	if (ranking->with_size)
		find_nearest_with_size(ranking);
	else if (!rank_from_index(ranking, ranking->nearest.room))
		rank_within(ranking, INFINITY);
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
			if (ranking->candidates[i].vec.values)
				fail_doubled_id(&ranking->search->catalog, id);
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
adapt_vectors(Ranking *ranking)
{
	const Encoder *encoder = ordering_encoder(ranking->search->fcinfo, &ranking->search->catalog);

	ranking->query.vec = adapted_vector(encoder, &ranking->query.vec);
	for (int i = 0; i < ranking->nearest.count; i++)
		ranking->candidates[i].vec = adapted_vector(encoder, &ranking->candidates[i].vec);
}

/* Views only propose. A row that is not visible a second time is left out. */
static Shortlist
lay_on_rows(const Ranking *ranking, const Shortlist *proposed)
{
	const Catalog *catalog = &ranking->search->catalog;
	Shortlist best = shortlist_create(ranking->search->top);
	int64 *ids = palloc(proposed->count * sizeof(int64));
	double *distances = palloc(proposed->count * sizeof(double));
	Bytes meshes[MOST_LAID_ON] = {0};
	int count = 0;

	for (int i = 0; i < proposed->count; i++)
	{
		ids[count] = proposed->items[i].id;
		if (count >= MOST_LAID_ON || fetch_row(catalog, ids[count], "mesh", &meshes[count], 1))
			count++;
	}
	lay_on_candidates(ranking->input.bytes, meshes, count, unit_millimetres(catalog->unit, 0),
					  distances);
	for (int i = 0; i < count; i++)
		shortlist_offer(&best, ids[i], distances[i]);
	return best;
}

static void
search_by_likeness(Ranking *ranking)
{
	const Search *search = ranking->search;
	int candidates = setting_int(search->settings, "candidates");
	bool is_whole = ranking->query.vec.subject == SUBJECT_MESH;

	/* The graph pulls a whole family together, which would bury the member of the right size. */
	ranking->use_graph = !ranking->with_size && setting_flag(search->settings, "rerank");

	/* So for a whole mesh, the second stage of a search by size keeps the first one's order. */
	if (candidates == 0 && !(ranking->with_size && is_whole))
		candidates = usual_candidates(&ranking->query);
	ranking->nearest = shortlist_create(MAX(candidates, search->top));
	find_nearest(ranking);
	fetch_candidates(ranking);
	if (is_whole && !ranking->with_size)
		adapt_vectors(ranking);

	int count = ranking->nearest.count;
	double *distances = palloc(count * sizeof(double));
	bool lays = ranking->use_graph && ranking->input.kind == INPUT_DEPTH;
	Shortlist best = shortlist_create(lays ? MAX(search->top, LAID_ON) : search->top);

	second_stage(&ranking->query, ranking->candidates, count, ranking->use_graph, distances);
	for (int i = 0; i < count; i++)
		shortlist_offer(&best, ranking->nearest.items[i].id,
						distances[i] + ranking->size_distances[i]);
	if (lays)
		best = lay_on_rows(ranking, &best);
	for (int i = 0; i < best.count; i++)
		put_row(
			search->fcinfo,
			(Datum[]){Int64GetDatum(best.items[i].id), Float8GetDatum(best.items[i].score), 0, 0},
			(bool[]){false, false, true, true});
}

/* array_agg() gives NULL for no rows, and a filter that passes none would then pass all unseen. */
static void
remark_on_computed_null(FunctionCallInfo fcinfo)
{
	if (fcinfo->flinfo->fn_extra || !fcinfo->flinfo->fn_expr ||
		get_fn_expr_arg_stable(fcinfo->flinfo, 4))
		return;
	fcinfo->flinfo->fn_extra = fcinfo->flinfo; /* once for each call in a query's text */
	ereport(
		NOTICE, errmsg("\"among\" is NULL, so all rows are searched"),
		errhint(
			"array_agg() gives NULL if no row matches. ARRAY(SELECT ...) gives an empty array."));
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

	search->assumed = given_millimetres(unit[0] ? unit : search->catalog.unit);
	if (search->top < 0 || search->top > MAX_TOP)
		fail(BAD_ARGUMENT, "\"top\" must be between 0 and %d", MAX_TOP);
	if (!search->among)
		remark_on_computed_null(fcinfo);
	return search->top > 0 ? pstrdup(mode.text) : NULL;
}

static Ranking
ranking_of(const Search *search, const char *mode, Input input)
{
	return (Ranking){search, likeness_of(builtin_encoder(CATALOG_ENCODER).decoded, input),
					 strcmp(mode, "size") == 0, input};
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

/* Cameras' files state no unit, and are mostly in metres, whatever the catalog's meshes are in. */
static Bytes
cloud_with_a_unit(const Search *search, Bytes value)
{
	Cloud cloud = cloud_decode(value);
	const char *given = setting_text(search->settings, "unit");

	if (unit_find(cloud.unit) > 0 || cloud.grid.projection == PROJECTION_ORTHOGRAPHIC ||
		!cloud_is_view(&cloud))
		return value;

	Cloud sample = cloud_sample(&cloud, DISTANCE_SAMPLES, 0);
	double distance = vec3_length(sample_ball(&sample).centre);
	bool in_metres = !given[0] && distance <= FARTHEST_CAMERA;

	cloud.unit = unit_text(in_metres ? 1 : search->assumed / 1000);
	return cloud_encode(&cloud);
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

	if (!mode)
		return 0;

	ScratchMark mark = scratch_mark();
	Bytes value = cloud_with_a_unit(&search, ARG_BYTES(1));

	scratch_release(mark);
	search_by_scan(&search, mode, INPUT_MESH, value);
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
