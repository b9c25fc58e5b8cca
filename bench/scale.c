/* Training on ten times the rows, in 256 MB, beside twelve times what the smaller set takes. */
#include "harness.h"

#include "support/meshes.h"

#define ALLOWED_GROWTH 12

/* There are 200 views for each seed. */
static double
training_ms(int seeds)
{
	return bench_sql_ms(formatted(
		"SELECT train_classifier(depth, family, classifier_options(encoder => 'default'), "
		"family || seed) IS NULL FROM views WHERE seed <= %d",
		seeds));
}

int
main(void)
{
	double small = INFINITY, large = INFINITY;

	bench_sql("SET maintenance_work_mem = '256MB'");
	bench_sql("CREATE UNLOGGED TABLE views AS SELECT seed, family, depth "
			  "FROM (SELECT family FROM mesh_families() LIMIT 10) f, generate_series(1, 250) seed, "
			  "render_views(generate_mesh(seed, family), 20, 64)");
	bench_sql("CREATE INDEX ON views (seed)");
	bench_sql("VACUUM ANALYZE views");
	bench_sql("INSERT INTO shape_encoders SELECT 'default', train_encoder(depth) FROM views "
			  "WHERE seed = 1");

	/* The vectors of the smaller set already pass 256 MB. */
	for (int round = 0; round < 2; round++)
	{
		small = fmin(small, training_ms(25));
		large = fmin(large, training_ms(250));
	}
	bench_row("training on 50,000 views", large, "12 x 5,000", ALLOWED_GROWTH * small, 1);
	return 0;
}
