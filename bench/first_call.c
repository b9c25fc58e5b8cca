/*
 * The first predict() on a new connection, which loads the library and the model, beside 20 later
 * ones. Each is a statement of its own on one stored view, as an application would send it.
 */
#include "harness.h"

#include "support/meshes.h"

#define CONNECTIONS 15
#define LATER_CALLS 20

static double
predict_ms(int id)
{
	return bench_sql_ms(formatted("SELECT predict(depth) FROM views WHERE id = %d", id));
}

int
main(void)
{
	double first = INFINITY, later = INFINITY;

	bench_sql("INSERT INTO shape_classifiers SELECT 'default', "
			  "train_classifier(generate_mesh(1, family), family, classifier_options(views => 20)) "
			  "FROM (SELECT * FROM mesh_families() LIMIT 21) families");
	bench_sql(formatted("CREATE TABLE views AS SELECT id, depth FROM generate_series(0, %d) id, "
						"render_views(generate_mesh(5000 + id), 1, 256, id)",
						LATER_CALLS));
	for (int connection = 0; connection < CONNECTIONS; connection++)
	{
		double total = 0;

		bench_reconnect();
		first = fmin(first, predict_ms(0));
		for (int id = 1; id <= LATER_CALLS; id++)
			total += predict_ms(id);
		later = fmin(later, total);
	}
	bench_row("first predict on a new connection, 21 classes", first, "20 later", later, 1);
	return 0;
}
