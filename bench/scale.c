/* Training on ten times the rows, in 256 MB, beside twelve times what the smaller set takes. */
#include "harness.h"

#include "support/meshes.h"

#define ALLOWED_GROWTH 12

/* The statement ends with a bound on `seed`, which counts from 1. */
static void
grow(const char *stage, const char *training, int seeds)
{
	double small = INFINITY;

	for (int round = 0; round < 2; round++)
		small = fmin(small, bench_sql_ms(formatted("%s %d", training, seeds / 10)));
	bench_row(stage, bench_sql_ms(formatted("%s %d", training, seeds)), "12 x a tenth",
			  ALLOWED_GROWTH * small, 1);
}

int
main(void)
{
	bench_sql("SET maintenance_work_mem = '256MB'");
	bench_sql("CREATE UNLOGGED TABLE views AS SELECT seed, family, depth "
			  "FROM (SELECT family FROM mesh_families() LIMIT 10) f, generate_series(1, 250) seed, "
			  "render_views(generate_mesh(seed, family), 20, 64)");
	bench_sql("CREATE INDEX ON views (seed)");
	bench_sql("VACUUM ANALYZE views");
	bench_sql("INSERT INTO shape_encoders SELECT preset, train_encoder(depth, "
			  "encoder_options(preset)) FROM views, unnest('{default,kayim2014}'::text[]) preset "
			  "WHERE seed = 1 GROUP BY preset");

	/* In both, the vectors of the smaller set already pass 256 MB. */
	grow("training on 50,000 views",
		 "SELECT train_classifier(depth, family, '{\"encoder\": \"default\"}', family || seed) "
		 "IS NULL FROM views WHERE seed <=",
		 250);
	grow("training on 50,000 views, 'kayim2014'",
		 "SELECT train_classifier(depth, family, '{\"encoder\": \"kayim2014\"}', family || seed) "
		 "IS NULL FROM views WHERE seed <=",
		 250);
	return 0;
}
