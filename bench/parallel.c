/* Bulk work in a parallel plan of two processes, beside the same statement in one. */
#include "harness.h"

#include <stdio.h>

#define VIEWS 6000 /* 20 of each mesh */

static void
run(void *statement)
{
	bench_sql(statement);
}

static void
race(const char *stage, const char *query, size_t items)
{
	char statements[2][512];

	for (int workers = 0; workers < 2; workers++)
		(void) snprintf(statements[workers], sizeof(statements[workers]),
						"DO $$ BEGIN SET LOCAL max_parallel_workers_per_gather = %d; "
						"CREATE TEMP TABLE result ON COMMIT DROP AS %s; END $$",
						workers, query);
	bench_race((Race){stage, statements[1], "one process", run, statements[0], items, .rounds = 2,
					  .target = 1.7});
}

int
main(void)
{
	bench_sql("CREATE TABLE meshes AS SELECT generate_mesh(n) AS mesh "
			  "FROM generate_series(1, 300) AS n");
	bench_sql("CREATE TABLE views AS SELECT depth FROM meshes, render_views(mesh, 20)");
	bench_sql("INSERT INTO shape_encoders SELECT preset, train_encoder(depth, "
			  "encoder_options(preset, samples => 10000)) "
			  "FROM views, unnest('{default,kayim2014}'::text[]) AS preset GROUP BY preset");
	bench_sql("ANALYZE");
	race("two processes: embed(depth)", "SELECT count(embed(depth, 'default')) FROM views", VIEWS);
	race("two processes: embed(depth), 'kayim2014'",
		 "SELECT count(embed(depth, 'kayim2014')) FROM views", VIEWS);
	race("two processes: render_views and embed",
		 "SELECT count(embed(depth, 'default')) FROM meshes, render_views(mesh, 20)", VIEWS);
	race("two processes: embed(mesh) into a table", "SELECT embed(mesh) FROM meshes", VIEWS / 20);
	race("two processes: embed(depth) into a table", "SELECT embed(depth, 'default') FROM views",
		 VIEWS);
	race("two processes: train_classifier(mesh), 100 meshes",
		 "SELECT train_classifier(generate_mesh(n, family), family) IS NULL "
		 "FROM (SELECT family FROM mesh_families() LIMIT 10) f, generate_series(1, 10) n",
		 1);
	return 0;
}
