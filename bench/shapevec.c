/* Storing and scanning vectors, beside pgvector's two types with the same numbers. */
#include <stdio.h>

#include "harness.h"

typedef struct Size
{
	int dim, rows;
	bool plain; /* ours are floats from an array, and so as long as pgvector's */
} Size;

typedef struct Job
{
	const char *stage;
	const char *sql; /* %1$s is the type, which also names its tables */
} Job;

static const Job jobs[] = {
	{"scan for the top 10",
	 "SELECT id FROM %1$ss ORDER BY vec <=> (SELECT vec FROM %1$ss LIMIT 1) LIMIT 10"},
	{"store", "DO 'BEGIN CREATE TABLE stored AS TABLE %1$ss; DROP TABLE stored; END'"},
	{"store from text", "DO 'BEGIN CREATE TABLE stored AS SELECT id, vec::%1$s FROM %1$s_texts; "
						"DROP TABLE stored; END'"},
};

#define TEXT_SHARE 10

static void
run_sql(void *sql)
{
	(void) bench_sql(sql);
}

/* Ours are bytes, as from an encoder with "dims". pgvector gets them as docs/search.md says. */
static void
create_tables(Size size)
{
	char sql[1024];

	(void) snprintf(
		sql, sizeof(sql),
		"DO $$ BEGIN CREATE TABLE shapevecs AS SELECT id, ('mesh:0000000000000001:byte[' || "
		"array_to_string(pool[id %% 9973 + 1:id %% 9973 + %d], ',') || ']')::shapevec vec "
		"FROM generate_series(1, %d) id, CAST(ARRAY(SELECT 250 * random() - 125 "
		"FROM generate_series(1, 30000)) AS int[]) pool; "
		"CREATE TABLE vectors AS SELECT id, vec::real[]::vector vec FROM shapevecs; "
		"CREATE TABLE halfvecs AS SELECT id, vec::halfvec FROM vectors; END $$",
		size.dim, size.rows);
	run_sql(sql);
	if (size.plain)
		run_sql("ALTER TABLE shapevecs ALTER vec TYPE shapevec USING vec::real[]::shapevec");
	for (int t = 0; t < 3; t++)
	{
		(void) snprintf(
			sql, sizeof(sql),
			"DO 'BEGIN CREATE TABLE %1$s_texts (id int, vec text); "
			"ALTER TABLE %1$s_texts ALTER vec SET STORAGE external; INSERT INTO %1$s_texts "
			"SELECT id, vec::text FROM %1$ss LIMIT %2$d; END'",
			(const char *[]){"shapevec", "vector", "halfvec"}[t], size.rows / TEXT_SHARE);
		run_sql(sql);
	}
	run_sql("VACUUM ANALYZE shapevecs, vectors, halfvecs");
}

static void
race(Size size, const Job *job, const char *peer)
{
	char stage[80], ours[256], theirs[256];

	(void) snprintf(stage, sizeof(stage), "%s, 1,000 %s of %d", job->stage,
					size.plain ? "plain vectors" : "vectors", size.dim);
	(void) snprintf(ours, sizeof(ours), job->sql, "shapevec");
	(void) snprintf(theirs, sizeof(theirs), job->sql, peer);
	bench_race((Race){stage, ours, peer, run_sql, theirs,
					  .items = size.rows / 1000 / (strstr(ours, "_texts") ? TEXT_SHARE : 1),
					  .rounds = 25, .target = size.plain ? 0 : 1.5});
}

int
main(void)
{
	run_sql("CREATE EXTENSION IF NOT EXISTS vector");

	/* Filling a new WAL file takes longer than a round, and can fall on one side every time. */
	run_sql("SET wal_init_zero = off");

	static const Size sizes[] = {{256, 20000}, {512, 10000}, {256, 10000, true}};

	for (size_t s = 0; s < COUNT_OF(sizes); s++)
	{
		create_tables(sizes[s]);
		for (size_t j = 0; j < COUNT_OF(jobs); j++)
		{
			race(sizes[s], &jobs[j], "vector");
			if (!sizes[s].plain)
				race(sizes[s], &jobs[j], "halfvec");
		}
		run_sql(
			"DROP TABLE shapevecs, vectors, halfvecs, shapevec_texts, vector_texts, halfvec_texts");
	}
	return 0;
}
