/*
 * How a catalog's calls grow with its size, on generated parts of many sizes, one in a hundred of
 * which is a turned copy. The two sizes are the arguments, or CATALOG_SIZES="10000 100000". Loading
 * 100,000 parts takes 20 minutes, so the default is a tenth of that. In a database that it has
 * filled before, it times only the queries. Times are the backend's processor time.
 */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/meshes.h"

#define QUERIES 20
#define ROUNDS 2

/* For ten times the rows; a linear job may take 30% more than its share. */
#define LINEAR_ALLOWANCE 1.3
#define PART_GROWTH 3
#define PART_EMBEDDINGS 100
#define SHAPE_ALLOWANCE 3

static double
processor_ms(const char *sql)
{
	double before = backend_ms();

	bench_sql(sql);
	return backend_ms() - before;
}

static double
best_ms(const char *sql)
{
	double best = INFINITY;

	for (int round = 0; round < ROUNDS; round++)
		best = fmin(best, processor_ms(sql));
	return best;
}

static double
per_query_ms(const char *call)
{
	return best_ms(formatted("SELECT count(*) FROM queries q, LATERAL (%s) hits", call)) / QUERIES;
}

static double
load(long from, long to)
{
	bench_sql(formatted("CREATE UNLOGGED TABLE made AS SELECT i, CASE WHEN i %% 100 = 0 "
						"THEN turned(part(i / 2 - 1)) ELSE part(i) END AS mesh "
						"FROM generate_series(%ld, %ld) i",
						from + 1, to));

	double time = processor_ms("INSERT INTO many (id, path, mesh) SELECT i, i, mesh FROM made");

	bench_sql("DROP TABLE made");
	bench_sql("VACUUM ANALYZE many");
	return time;
}

/* A row whose aim is to take at most `growth` times as long as with the smaller catalog. */
static void
growth_row(const char *stage, const long rows[2], const double times[2], double growth, double aim)
{
	bench_row(formatted("%s, %ld parts", stage, rows[1]), times[1],
			  formatted("%.0f x %ld", growth, rows[0]), growth * times[0], aim);
}

/* The catalog `many` grows from the smaller size to the larger, and leaves a copy as `few`. */
static void
fill(const long rows[2], double linear)
{
	bench_sql("SELECT catalog_create('many')");
	bench_sql("CREATE FUNCTION part(i int) RETURNS mesh RETURN (SELECT mesh_transform("
			  "generate_mesh(i), ARRAY[[s, 0, 0], [0, s, 0], [0, 0, s]]) "
			  "FROM exp(3.5 + 1.5 * hashint4(i) / 2 ^ 31) s)");
	bench_sql("CREATE FUNCTION turned(m mesh) RETURNS mesh RETURN mesh_transform(m, "
			  "'{{0.36,0.48,-0.8},{-0.8,0.6,0},{0.48,0.64,0.6}}')");

	double times[2] = {load(0, rows[0])};

	bench_sql("SELECT catalog_create('few')");
	bench_sql("ALTER TABLE few DISABLE TRIGGER USER");
	bench_sql("INSERT INTO few TABLE many");
	bench_sql("VACUUM ANALYZE few");
	times[1] = times[0] + load(rows[0], rows[1]);
	growth_row("loading a catalog", rows, times, linear, 1);

	/* A piece is the first half of a part's triangles. */
	bench_sql(formatted("CREATE TABLE queries AS SELECT id, mesh, shape_vec AS vec, "
						"NULL::bigint[] AS nearest, turned(mesh_from_arrays(mesh_vertices(mesh), "
						"(mesh_faces(mesh))[:mesh_triangles(mesh) / 2])) AS piece "
						"FROM many WHERE id <= %d",
						QUERIES));
}

static const char *const catalogs[] = {"few", "many"};

static void
time_whole_catalogs(const long rows[2], double linear)
{
	double first[2], again[2], clusters[2];

	for (int i = 0; i < 2; i++)
	{
		const char *call = formatted("SELECT count(*) FROM catalog_duplicates('%s')", catalogs[i]);

		first[i] = INFINITY;
		for (int round = 0; round < ROUNDS; round++)
		{
			bench_sql("TRUNCATE shape_verdicts");
			first[i] = fmin(first[i], processor_ms(call));
		}
		again[i] = best_ms(call);
		clusters[i] =
			processor_ms(formatted("SELECT count(*) FROM catalog_clusters('%s')", catalogs[i]));
	}
	growth_row("catalog_duplicates", rows, first, linear, 1);
	growth_row("the same, with its verdicts", rows, again, linear, 0);
	growth_row("catalog_clusters", rows, clusters, linear, 0);
}

static void
time_searches(const long rows[2])
{
	double part[2], size[2];

	for (int i = 0; i < 2; i++)
	{
		const char *search = formatted("SELECT id FROM catalog_search('%s', ", catalogs[i]);

		size[i] = per_query_ms(formatted("%s q.id, mode => 'size')", search));
		part[i] = per_query_ms(formatted("%s q.piece, mode => 'part')", search));
	}
	growth_row("'size' search by id", rows, size, PART_GROWTH, 0);
	growth_row("'part' search", rows, part, PART_GROWTH, 1);
	bench_row(formatted("'part' search, %ld parts", rows[1]), part[1], "100 x embed",
			  PART_EMBEDDINGS * per_query_ms("SELECT FROM embed(q.mesh) v WHERE v IS NOT NULL"), 1);
	(void) fprintf(
		stderr, "Pieces whose whole is found: %.0f of %d\n",
		bench_number("SELECT count(*) FROM queries q, "
					 "catalog_search('many', piece, mode => 'part') hit WHERE hit.id = q.id"),
		QUERIES);
}

static double
recall(const char *mode)
{
	return bench_number(
		formatted("SELECT count(*) / 1000.0 FROM generate_series(1, 100) q, LATERAL ("
				  "SELECT id FROM catalog_search('many', q, 10, '%s') INTERSECT SELECT id FROM "
				  "catalog_search('many', q, 10, '%s', options => '{\"exact\": true}')) both_ways",
				  mode, mode));
}

/* The least that any search does: the nearest 200 from the index, and then the second stage. */
static void
race_index(long rows)
{
	const char *type = formatted("real[]::halfvec(%.0f)",
								 bench_number("SELECT shapevec_dims(vec) FROM queries LIMIT 1"));

	bench_sql("SET hnsw.ef_search = 300");
	bench_sql("SET enable_sort = off");

	const char *nearest =
		formatted("SELECT id FROM many WHERE missing IS NULL ORDER BY shape_vec::%s <=> q.vec::%s "
				  "LIMIT 200",
				  type, type);
	double bare = per_query_ms(nearest);

	bench_sql(formatted("UPDATE queries q SET nearest = ARRAY(%s)", nearest));
	bench_sql("RESET enable_sort");
	bare += per_query_ms("SELECT FROM catalog_search('many', q.id, among => q.nearest)");
	bench_row(formatted("'shape' search by id, %ld parts", rows),
			  per_query_ms("SELECT FROM catalog_search('many', q.id)"), "3 x bare",
			  SHAPE_ALLOWANCE * bare, 1);
	(void) fprintf(stderr, "Recall of the exact top 10 with the index: %.3f, by size %.3f\n",
				   recall("shape"), recall("size"));
}

int
main(int argc, char **argv)
{
	const char *given = getenv("CATALOG_SIZES");
	char *rest;
	long small = strtol(argc > 2 ? formatted("%s %s", argv[1], argv[2])
						: given  ? given
								 : "1000 10000",
						&rest, 10);
	long large = strtol(rest, NULL, 10);
	bool has_pgvector =
		bench_number("SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'");

	if (small < 100 || large <= small)
		fail(BAD_ARGUMENT, "give two sizes, the smaller first, from 100 up");
	if (has_pgvector)
		bench_sql("CREATE EXTENSION IF NOT EXISTS vector");
	bench_sql("CREATE EXTENSION IF NOT EXISTS pgshape");

	long rows[2] = {small, large};
	double linear = LINEAR_ALLOWANCE * (double) large / (double) small;

	if (bench_number("SELECT count(to_regclass('queries'))") == 0)
		fill(rows, linear);
	time_whole_catalogs(rows, linear);
	time_searches(rows);
	if (has_pgvector)
		race_index(large);
	(void) fprintf(
		stderr, "Search data: %.0f bytes a part\n",
		bench_number("SELECT avg(pg_column_size(shape_size) + pg_column_size(shape_vec) + "
					 "length(shape_sketch) + length(shape_data)) FROM many"));
	return 0;
}
