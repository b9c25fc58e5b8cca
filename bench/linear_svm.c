/*
 * train_classifier() on stored vectors, beside LIBLINEAR and VLFeat on the same vectors in memory.
 * Each peer gets the loosest tolerance at which it comes within 1% of our objective. Our time also
 * covers reading the table, calibration and prototypes.
 */
#include <stdio.h>

#include "encoder/shapevec.h"
#include "harness.h"
#include "peers/linear_svm.h"

#define C 3

typedef struct Size
{
	int classes, meshes, views, words;
	int peers; /* VLFeat is the slower, so only the smallest problem waits for it */
} Size;

typedef struct Peer
{
	const char *name;
	void (*solve)(void *problem);
	double loosest;
} Peer;

/* Fisher vectors of views of generated meshes. */
static void
create_vectors(Size size)
{
	char sql[1024];

	(void) snprintf(
		sql, sizeof(sql),
		"DO $$ BEGIN CREATE TEMP TABLE meshes AS SELECT class, seed, "
		"generate_mesh(class / cardinality(kinds) * 100 + seed, kinds[1 + class %% "
		"cardinality(kinds)]) mesh "
		"FROM (SELECT array_agg(family ORDER BY md5(family)) FROM mesh_families()) f (kinds), "
		"generate_series(1, %d) seed, generate_series(0, %d - 1) class; "
		"CREATE TEMP TABLE examples AS SELECT to_char(class, 'FM000') label, seed::text shape, vec "
		"FROM meshes, (SELECT train_encoder(mesh, encoder_options(words => %d, samples => 10000, "
		"descriptor => 'rootsift', extra => '{\"variants\": 0}')) FROM meshes) e (encoder), "
		"training_vectors(mesh, encoder, %d) "
		"vec; END $$",
		size.meshes, size.classes, size.words, size.views);
	(void) bench_sql(sql);
}

static LinearProblem
fetch_problem(Size size)
{
	size_t each = (size_t) size.meshes * size.views, rows = each * size.classes;
	Bytes all = bench_sql("SELECT string_agg(shapevec_send(vec), '' ORDER BY label) FROM examples");
	size_t stride = all.size / rows;
	int dim = shapevec_decode((Bytes){all.data, stride}).dim;
	Matrix vectors = {rows, dim, mem_alloc(rows * dim, sizeof(float))};
	uint32_t *labels = mem_alloc(rows, sizeof(uint32_t));

	for (size_t row = 0; row < rows; row++)
	{
		ShapeVec vec = shapevec_decode((Bytes){all.data + row * stride, stride});

		shapevec_floats(&vec, matrix_row(&vectors, row));
		labels[row] = (uint32_t) (row / each);
	}
	return linear_problem(vectors, labels, size.classes, C);
}

static double
our_objective(LinearProblem *problem, const char *training)
{
	char sql[512];

	(void) snprintf(sql, sizeof(sql),
					"SELECT shapevec_send(array_agg(w ORDER BY label, i)::shapevec) FROM "
					"classifier_weights((%s)), unnest(weights || bias) WITH ORDINALITY u (w, i)",
					training);

	ShapeVec solution = shapevec_decode(bench_sql(sql));

	shapevec_floats(&solution, problem->solution.data);
	return linear_objective(problem);
}

static void
race(Size size)
{
	static const Peer peers[] = {{"LIBLINEAR", liblinear_solve, 0.4},
								 {"VLFeat", vl_svm_solve, 0.004}};
	char stage[80], training[128];

	create_vectors(size);
	(void) snprintf(training, sizeof(training),
					"SELECT train_classifier(vec, label, '{\"c\": %d}', shape) FROM examples", C);

	LinearProblem problem = fetch_problem(size);
	double ours = our_objective(&problem, training);

	(void) snprintf(stage, sizeof(stage), "linear SVM, %zu x %d, %d classes", problem.vectors.rows,
					problem.vectors.cols, size.classes);
	for (const Peer *peer = peers; peer < peers + size.peers; peer++)
	{
		problem.tolerance = 2 * peer->loosest;
		do
		{
			problem.tolerance /= 2;
			peer->solve(&problem);
		} while (linear_objective(&problem) > 1.01 * ours);
		bench_race((Race){stage, training, peer->name, peer->solve, &problem, 1,
						  size.classes == 2 ? 9 : 2, 5});
	}
	(void) bench_sql("DROP TABLE meshes, examples");
}

int
main(void)
{
	race((Size){2, 20, 25, 16, 2});
	race((Size){10, 8, 15, 32, 1});
	race((Size){64, 3, 10, 4, 1});
	race((Size){200, 1, 8, 2, 1});
	return 0;
}
