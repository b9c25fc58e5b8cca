/* What v2 and the second stage cost, in embeddings by v1. A ratio of 0.77 is 1.3 times its time. */
#include "harness.h"

#include "support/meshes.h"

#define MESHES 201
#define QUERIES 20
#define ROUNDS 3

static void
against_v1(const char *stage, const char *sql, const char *table, int items, double target)
{
	double ours = INFINITY, v1 = INFINITY;
	const char *embed =
		formatted("SELECT count(embed(mesh)) FROM (SELECT mesh FROM %s LIMIT %d) m", table, items);

	for (int round = 0; round < ROUNDS; round++)
	{
		ours = fmin(ours, bench_sql_ms(sql));
		v1 = fmin(v1, bench_sql_ms(embed));
	}
	bench_row(stage, ours / items, "embed(mesh), v1", v1 / items, target);
}

static void
embedding(const char *stage, const char *call, const char *table, double target)
{
	against_v1(
		stage,
		formatted("SELECT count(%s) FROM (SELECT mesh FROM %s LIMIT %d) m", call, table, QUERIES),
		table, QUERIES, target);
}

int
main(void)
{
	bench_sql(formatted("CREATE TABLE parts AS SELECT id, mesh, embed(mesh, 'v2') AS vec, "
						"embed_views(mesh) AS views "
						"FROM generate_series(1, %d) id, generate_mesh(5000 + id) mesh",
						MESHES));
	bench_sql("CREATE TABLE trees AS SELECT mesh FROM generate_series(1, 200) seed, "
			  "generate_mesh(seed, 'tree') mesh ORDER BY mesh_triangles(mesh) DESC");
	embedding("embed(mesh, 'v2')", "embed(mesh, 'v2')", "parts", 0.77);
	embedding("embed(mesh, 'v2'), many triangles", "embed(mesh, 'v2')", "trees", 0.77);
	embedding("embed_views(mesh)", "embed_views(mesh)", "parts", 0);
	against_v1(
		"second stage, 200 candidates",
		formatted(
			"SELECT count(*) FROM parts q, LATERAL (SELECT array_agg(id) AS ids, "
			"array_agg(vec) AS vecs, array_agg(views) AS views FROM parts WHERE id <> q.id) c, "
			"rerank(q.vec, q.views, c.ids, c.vecs, c.views) WHERE q.id <= %d",
			QUERIES),
		"parts", QUERIES, 1.0 / 5);
	return 0;
}
