/* How often training on 90 classes reads its temporary files, in the default memory. */
#include "harness.h"

#define MOST_READS 10

int
main(void)
{
	/* There are fewer families than classes, so some classes share one. */
	bench_sql("CREATE TABLE meshes AS SELECT class::text, generate_mesh(10 * class + n, "
			  "families[1 + class % cardinality(families)]) AS mesh "
			  "FROM (SELECT array_agg(family) FROM mesh_families()) f (families), "
			  "generate_series(1, 90) class, generate_series(1, 2) n");
	bench_sql("SET maintenance_work_mem = '64MB'");

	double before = backend_figure("io", "rchar:");

	bench_sql("SELECT train_classifier(mesh, class) IS NULL FROM meshes");

	double read = backend_figure("io", "rchar:") - before;

	bench_sql("SELECT pg_stat_force_next_flush()");

	double size =
		bench_number("SELECT temp_bytes FROM pg_stat_database WHERE datname = current_database()");

	bench_row("training on 90 classes: MB read, not ms", read / 1e6, "10 x file",
			  MOST_READS * size / 1e6, 1);
	return 0;
}
