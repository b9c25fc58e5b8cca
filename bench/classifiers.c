/* The kernel SVM beside LIBSVM, and KNN over a table beside Faiss's flat index. */
#include <stdio.h>

#include "encoder/shapevec.h"
#include "harness.h"
#include "peers/flat_index.h"
#include "peers/libsvm.h"

#define COST 10
#define NEIGHBOURS 5
#define PREDICT_ALL "SELECT count(predict(vec)) FROM queries"

typedef struct Size
{
	int rows, dim, classes, queries;
} Size;

typedef struct Job
{
	Size size;
	Clusters training, queries;
	struct svm_problem problem, asked;
	struct svm_model *model;
	double sigma;
	int64_t *found;
} Job;

static Clusters
create_table(const char *name, int rows, Size size, uint64_t seed)
{
	Clusters clusters = clusters_create(rows, size.dim, size.classes, 6, seed);
	char sql[200];

	bench_sql("BEGIN");
	(void) snprintf(sql, sizeof(sql), "CREATE TABLE %s (vec shapevec, label text)", name);
	bench_sql(sql);
	for (int r = 0; r < rows; r++)
	{
		ShapeVec vec = {.dim = size.dim, .values = matrix_row(&clusters.vectors, r)};

		(void) snprintf(sql, sizeof(sql), "INSERT INTO %s VALUES ($1, '%u')", name,
						clusters.labels[r]);
		bench_sql_with(sql, shapevec_encode(&vec));
	}
	bench_sql("COMMIT");
	return clusters;
}

static Job
job_create(Size size)
{
	bench_sql("DROP TABLE IF EXISTS training, queries");
	return (Job){size, create_table("training", size.rows, size, 1),
				 create_table("queries", size.queries, size, 2)};
}

static void
store_default(const char *training)
{
	char sql[300];

	bench_sql("DELETE FROM shape_classifiers");
	(void) snprintf(
		sql, sizeof(sql),
		"INSERT INTO shape_classifiers (name, classifier) SELECT 'default', %s FROM training",
		training);
	bench_sql(sql);
}

static void
race(const char *what, Job *job, Race race)
{
	char stage[80];

	(void) snprintf(stage, sizeof(stage), "%s, %d x %d, %d classes", what, job->size.rows,
					job->size.dim, job->size.classes);
	race.stage = stage;
	race.arg = job;
	bench_race(race);
}

static void
peer_train(void *arg)
{
	Job *job = arg;

	svm_free_and_destroy_model(&job->model);
	job->model = libsvm_train(&job->problem, job->sigma, COST);
}

static void
peer_predict(void *arg)
{
	Job *job = arg;

	for (int q = 0; q < job->asked.l; q++)
		(void) svm_predict(job->model, job->asked.x[q]);
}

/* Ours also calibrates probabilities, which LIBSVM is spared. */
static void
race_svm(Size size)
{
	Job job = job_create(size);
	char training[160], sql[220];

	job.sigma = sqrt(2.0 * size.dim);
	job.problem = libsvm_problem(&job.training);
	job.asked = libsvm_problem(&job.queries);
	(void) snprintf(
		training, sizeof(training),
		"train_classifier(vec, label, classifier_options('kernel-svm', c => %d, sigma => %g))",
		COST, job.sigma);
	(void) snprintf(sql, sizeof(sql), "SELECT %s IS NULL FROM training", training);
	race("kernel SVM training", &job,
		 (Race){.sql = sql, "LIBSVM", peer_train, .items = 1, .rounds = 3, .target = 2});
	store_default(training);
	race("kernel SVM predict", &job,
		 (Race){.sql = PREDICT_ALL,
				"LIBSVM",
				peer_predict,
				.items = size.queries,
				.rounds = 3,
				.target = 2});
}

static void
peer_search(void *arg)
{
	Job *job = arg;

	faiss_flat_search(job->queries.vectors.data, job->size.queries, NEIGHBOURS, job->found);
}

static void
race_knn(Size size)
{
	Job job = job_create(size);
	char training[100];

	job.found = mem_alloc((size_t) size.queries * NEIGHBOURS, sizeof(int64_t));
	faiss_flat_index(job.training.vectors.data, size.rows, size.dim);
	(void) snprintf(training, sizeof(training),
					"train_classifier(vec, label, classifier_options('knn', k => %d))", NEIGHBOURS);
	store_default(training);
	race("KNN, 1,000 queries", &job,
		 (Race){
			 .sql = PREDICT_ALL, "Faiss", peer_search, .items = size.queries / 1000, .target = 1});
}

int
main(void)
{
	static const Size svm_sizes[] = {
		{1000, 43, 100, 500}, {4000, 16, 2, 1000}, {2000, 256, 10, 200}};
	static const Size knn_sizes[] = {
		{1000, 43, 100, 5000}, {20000, 128, 20, 1000}, {4000, 1024, 20, 1000}};

	for (size_t i = 0; i < COUNT_OF(svm_sizes); i++)
		race_svm(svm_sizes[i]);
	for (size_t i = 0; i < COUNT_OF(knn_sizes); i++)
		race_knn(knn_sizes[i]);
	return 0;
}
