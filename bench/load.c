/*
 * `pgshape load` of STL files into a catalog, with two jobs, beside two sessions that only read
 * and embed the same files. embed_views() computes both the vectors that a catalog stores.
 */
#include "harness.h"

#include <stdlib.h>

#include "support/meshes.h"

#define FILES 600
#define ROUNDS 2
#define ALLOWANCE 1.5

int
main(void)
{
	char folder[] = "/tmp/pgshape-load-XXXXXX";
	double ours = INFINITY, bare = INFINITY;

	if (!mkdtemp(folder))
		fail(OUTSIDE_FAULT, "could not make a temporary folder");
	bench_sql("CREATE EXTENSION IF NOT EXISTS pgshape");
	bench_sql("DO $$ BEGIN IF 'vector' IN (SELECT name FROM pg_available_extensions) THEN "
			  "CREATE EXTENSION IF NOT EXISTS vector; END IF; END $$");
	bench_sql("CREATE TABLE files (id int, file bytea)");
	bench_sql("ALTER TABLE files ALTER file SET STORAGE external");
	for (int id = 1; id <= FILES; id++)
		save_file(
			formatted("%s/%d.stl", folder, id),
			bench_sql(formatted(
				"INSERT INTO files SELECT %d, mesh_write(generate_mesh(%d), 'stl') RETURNING file",
				id, id)));
	for (int round = 0; round < ROUNDS; round++)
	{
		const char *count = formatted("SELECT count(shape_vec) FROM parts%d", round);

		ours = fmin(
			ours, command_ms(formatted("pgshape load -q -j 2 --table parts%d %s", round, folder)));
		if (bench_number(count) != FILES)
			fail(OUTSIDE_FAULT, "some files in %s were not loaded", folder);
		bare =
			fmin(bare, command_ms("for half in 0 1; do psql -Xq -o /dev/null "
								  "-c 'SET max_parallel_workers_per_gather = 0' -c 'SET jit = off' "
								  "-c \"SELECT count(embed_views(mesh_read(file))) FROM files "
								  "WHERE id % 2 = $half\" & done; wait"));
	}
	bench_row("pgshape load of STL files into a catalog, two jobs", ours / FILES, "1.5 x bare",
			  ALLOWANCE * bare / FILES, 1);
	(void) command_ms(formatted("rm -r %s", folder));
	return 0;
}
