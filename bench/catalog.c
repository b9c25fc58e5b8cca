/*
 * How a catalog's calls grow with its size, on generated parts of many sizes, one in a hundred of
 * which is a turned copy. The two sizes are the arguments, or CATALOG_SIZES="10000 100000". Loading
 * 100,000 parts takes over half an hour, so the default is a tenth of that.
 */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/meshes.h"

#define QUERIES 10
#define ROUNDS 3

/* For ten times the rows; a linear job may take 30% more than its share. */
#define LINEAR_ALLOWANCE 1.3
#define PART_GROWTH 3
#define PART_EMBEDDINGS 100
#define SHAPE_ALLOWANCE 3

typedef struct Times
{
	double load, duplicates, part;
} Times;

static double
best_ms(const char *sql)
{
	double best = INFINITY;

	for (int round = 0; round < ROUNDS; round++)
		best = fmin(best, bench_sql_ms(sql));
	return best;
}

static double
per_query_ms(const char *call)
{
	return best_ms(formatted("SELECT count(*) FROM queries q, LATERAL (%s) hits", call)) / QUERIES;
}

static double
figure(const char *sql)
{
	Bytes text = bench_sql(formatted("SELECT (%s)::text", sql));

	return strtod(formatted("%.*s", (int) text.size, (const char *) text.data), NULL);
}

/* Grows the catalog, and adds the time that takes to the time so far. */
static Times
grow(long from, long to, double load)
{
	Times times = {load};

	bench_sql(formatted("CREATE UNLOGGED TABLE made AS SELECT i, CASE WHEN i %% 100 = 0 "
						"THEN turned(part(i / 2 - 1)) ELSE part(i) END AS mesh "
						"FROM generate_series(%ld, %ld) i",
						from + 1, to));
	times.load += bench_sql_ms("INSERT INTO parts (id, path, mesh) SELECT i, i, mesh FROM made");
	bench_sql("DROP TABLE made");
	bench_sql("VACUUM ANALYZE parts");
	bench_sql("TRUNCATE shape_verdicts");
	times.duplicates = bench_sql_ms("SELECT count(*) FROM catalog_duplicates('parts')");
	times.part = per_query_ms("SELECT FROM catalog_search('parts', q.piece, mode => 'part')");
	return times;
}

/* The least that any search does: the nearest 200 from the index, and then the second stage. */
static void
race_index(long rows)
{
	const char *type = formatted("real[]::halfvec(%.0f)",
								 figure("SELECT shapevec_dims(vec) FROM queries LIMIT 1"));

	bench_sql("SET hnsw.ef_search = 300");
	bench_sql("SET enable_sort = off");

	const char *nearest =
		formatted("SELECT id FROM parts WHERE missing IS NULL ORDER BY shape_vec::%s <=> q.vec::%s "
				  "LIMIT 200",
				  type, type);
	double bare = per_query_ms(nearest);

	bench_sql(formatted("UPDATE queries q SET nearest = ARRAY(%s)", nearest));
	bench_sql("RESET enable_sort");
	bare += per_query_ms("SELECT FROM catalog_search('parts', q.id, among => q.nearest)");
	bench_row(formatted("'shape' search by id, %ld parts", rows),
			  per_query_ms("SELECT FROM catalog_search('parts', q.id)"), "3 x bare",
			  SHAPE_ALLOWANCE * bare, 1);
	(void) fprintf(stderr, "Recall of the exact top 10 with the index: %.3f\n",
				   figure("SELECT count(*) / 1000.0 FROM generate_series(1, 100) q, LATERAL ("
						  "SELECT id FROM catalog_search('parts', q) INTERSECT SELECT id FROM "
						  "catalog_search('parts', q, options => '{\"exact\": true}')) both_ways"));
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
		figure("SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'");

	if (small < 100 || large <= small)
		fail(BAD_ARGUMENT, "give two sizes, the smaller first, from 100 up");
	if (has_pgvector)
		bench_sql("CREATE EXTENSION IF NOT EXISTS vector");
	bench_sql("CREATE EXTENSION IF NOT EXISTS pgshape");
	bench_sql("SELECT catalog_create('parts')");
	bench_sql("CREATE FUNCTION part(i int) RETURNS mesh RETURN (SELECT mesh_transform("
			  "generate_mesh(i), ARRAY[[s, 0, 0], [0, s, 0], [0, 0, s]]) "
			  "FROM exp(3.5 + 1.5 * hashint4(i) / 2 ^ 31) s)");
	bench_sql("CREATE FUNCTION turned(m mesh) RETURNS mesh RETURN mesh_transform(m, "
			  "'{{0.36,0.48,-0.8},{-0.8,0.6,0},{0.48,0.64,0.6}}')");

	/* A piece is the first half of a part's triangles. */
	bench_sql(
		formatted("CREATE TABLE queries AS SELECT i::bigint AS id, mesh, NULL::shapevec AS vec, "
				  "NULL::bigint[] AS nearest, turned(mesh_from_arrays(mesh_vertices(mesh), "
				  "(mesh_faces(mesh))[:mesh_triangles(mesh) / 2])) AS piece "
				  "FROM generate_series(1, %d) i, part(i) mesh",
				  QUERIES));

	Times few = grow(0, small, 0), many = grow(small, large, few.load);
	double growth = LINEAR_ALLOWANCE * (double) large / (double) small;
	const char *linear = formatted("%.0f x %ld", growth, small);

	bench_row(formatted("loading a catalog of %ld parts", large), many.load, linear,
			  growth * few.load, 1);
	bench_row(formatted("catalog_duplicates, %ld parts", large), many.duplicates, linear,
			  growth * few.duplicates, 1);
	bench_row(formatted("the same, with its verdicts remembered"),
			  best_ms("SELECT count(*) FROM catalog_duplicates('parts')"), "first call",
			  many.duplicates, 0);
	bench_row(formatted("'part' search, %ld parts", large), many.part,
			  formatted("%d x %ld", PART_GROWTH, small), PART_GROWTH * few.part, 1);
	bench_row(formatted("'part' search, %ld parts", large), many.part, "100 x embed",
			  PART_EMBEDDINGS * per_query_ms("SELECT FROM embed(q.mesh) v WHERE v IS NOT NULL"), 1);
	bench_sql("UPDATE queries q SET vec = shape_vec FROM parts p WHERE p.id = q.id");
	if (has_pgvector)
		race_index(large);
	(void) fprintf(stderr, "Search data: %.0f bytes a part\n",
				   figure("SELECT avg(pg_column_size(shape_size) + pg_column_size(shape_vec) + "
						  "length(shape_sketch) + length(shape_data)) FROM parts"));
	return 0;
}
