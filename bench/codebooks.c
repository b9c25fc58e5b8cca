/*
 * train_encoder() beside k-means and EM in the peers, on the same descriptors. A peer gets only as
 * many iterations as it needs to come within 0.5% of our objective, and need not compute the
 * descriptors, as we do.
 */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vl/gmm.h>
#include <vl/kmeans.h>

#include "encoder/embed.h"
#include "peers/faiss_kmeans.h"
#include "support/meshes.h"
#include "support/vlfeat.h"

#define VIEWS 40
#define DIM 128
#define MOST_ITERATIONS 20
#define SLACK 0.005

typedef struct Job
{
	Matrix rows;
	int words;
	int iterations;
	char sql[300];
	double objective; /* ours */
	double least_variance;
	VlKMeansAlgorithm algorithm;
} Job;

static Matrix
all_descriptors(void)
{
	Matrix rows = {0, DIM};
	size_t capacity = 0;
	char sql[200];

	(void) snprintf(sql, sizeof(sql),
					"CREATE TABLE views AS SELECT id, depth FROM generate_series(1, %d) id, "
					"render_views(generate_mesh(7000 + id), 1, 160, id, layout => 'icosahedron')",
					VIEWS);
	bench_sql(sql);
	for (int id = 1; id <= VIEWS; id++)
	{
		(void) snprintf(sql, sizeof(sql), "SELECT depth FROM views WHERE id = %d", id);

		DepthImage depth = depth_decode(bench_sql(sql));
		Image grey = vlfeat_grey(&depth);
		Matrix part = vlfeat_dense_sift(&grey);

		rows.data = mem_grow(rows.data, &capacity, rows.rows + part.rows, DIM * sizeof(float));
		memcpy(matrix_row(&rows, rows.rows), part.data, part.rows * DIM * sizeof(float));
		rows.rows += part.rows;
	}
	return rows;
}

/* The sample is larger than the views can fill, so it holds every descriptor. */
static Job
job_for(Matrix rows, const char *encoding, int words)
{
	Job job = {rows, words};

	(void) snprintf(job.sql, sizeof(job.sql),
					"SELECT train_encoder(depth, encoder_options('kayim2014', encoding => '%s', "
					"words => %d, samples => 10000000)) FROM views",
					encoding, words);

	const Codebook *codebook = &encoder_decode(bench_sql(job.sql))->channels[0].codebook;

	job.objective = codebook->trace[codebook->iterations - 1];
	return job;
}

static const char *
stage_of(const Job *job, const char *what)
{
	return formatted("%s, %d words, %zu descriptors", what, job->words, job->rows.rows);
}

static void
race(Job *job, const char *what, const char *peer, void (*run)(void *), double target)
{
	bench_race((Race){stage_of(job, what), job->sql, peer, run, job, 1, 2, target});
}

static void
run_faiss(void *arg)
{
	const Job *job = arg;

	faiss_kmeans(job->rows.data, job->rows.rows, DIM, job->words, job->iterations,
				 (float[MOST_ITERATIONS]){0});
}

static void
run_vl_kmeans(void *arg)
{
	const Job *job = arg;
	VlKMeans *kmeans = vl_kmeans_new(VL_TYPE_FLOAT, VlDistanceL2);

	vl_kmeans_set_algorithm(kmeans, job->algorithm);
	vl_kmeans_set_max_num_iterations(kmeans, job->iterations);
	vl_kmeans_cluster(kmeans, job->rows.data, DIM, job->rows.rows, job->words);
	vl_kmeans_delete(kmeans);
}

static void
race_kmeans(Matrix rows, int words)
{
	Job job = job_for(rows, "bow", words);
	float errors[MOST_ITERATIONS];

	faiss_kmeans(rows.data, rows.rows, DIM, words, MOST_ITERATIONS, errors);
	for (job.iterations = 1; job.iterations < MOST_ITERATIONS; job.iterations++)
		if (errors[job.iterations] <= job.objective * (1 + SLACK))
			break;
	race(&job, "k-means", "Faiss", run_faiss, 2);

	/* Both take the same steps. Lloyd's is VLFeat's default and the thesis's; Elkan's is faster. */
	job.algorithm = VlKMeansLloyd;
	race(&job, "k-means", "VLFeat Lloyd", run_vl_kmeans, 10);
	job.algorithm = VlKMeansElkan;
	race(&job, "k-means", "VLFeat Elkan", run_vl_kmeans, 10);
}

/* The thesis's bound. */
static double
least_variance(const Job *job)
{
	Sample sample = sample_create(DIM, SIZE_MAX);
	float means[DIM], variances[DIM], largest = 0;

	sample_add(&sample, job->rows.data, job->rows.rows);
	sample_moments(&sample, means, variances);
	sample_free(&sample);
	for (int d = 0; d < DIM; d++)
		largest = MAX(largest, variances[d]);
	return 1e-4 * largest;
}

static VlGMM *
fit_vl_gmm(const Job *job)
{
	VlGMM *gmm = vl_gmm_new(VL_TYPE_FLOAT, DIM, job->words);

	vl_rand_seed(vl_get_rand(), 1);
	vl_gmm_set_initialization(gmm, VlGMMKMeans);
	vl_gmm_set_covariance_lower_bound(gmm, job->least_variance);
	vl_gmm_set_max_num_iterations(gmm, job->iterations);
	vl_gmm_cluster(gmm, job->rows.data, job->rows.rows);
	return gmm;
}

static void
run_vl_gmm(void *job)
{
	vl_gmm_delete(fit_vl_gmm(job));
}

/* The script times itself, so that starting Python does not count. */
static double
sklearn_ms(const Job *job)
{
	char path[] = "/tmp/pgshape-bench-XXXXXX", answer[40] = "";
	size_t size = job->rows.rows * DIM * sizeof(float);
	int file = mkstemp(path);

	if (file < 0 || write(file, job->rows.data, size) != (ssize_t) size || close(file) != 0)
		fail(OUTSIDE_FAULT, "could not write %s", path);

	/* NOLINTNEXTLINE(cert-env33-c): the command holds nothing from outside */
	FILE *script = popen(formatted("/usr/bin/python3 test/peers/sklearn_gmm.py %s %d %d %g %g %d",
								   path, DIM, job->words, job->least_variance,
								   job->objective * (1 - SLACK), MOST_ITERATIONS),
						 "r");
	bool answered = script && fgets(answer, sizeof(answer), script);

	(void) unlink(path);
	if (!script || pclose(script) != 0 || !answered)
		fail(OUTSIDE_FAULT, "scikit-learn gave no time");
	return strtod(answer, NULL);
}

static void
race_gmm(Matrix rows, int words)
{
	Job job = job_for(rows, "fisher", words);

	job.iterations = 1;
	job.least_variance = least_variance(&job);

	VlGMM *gmm = fit_vl_gmm(&job);

	while (job.iterations < MOST_ITERATIONS &&
		   vl_gmm_em(gmm, rows.data, rows.rows) / (double) rows.rows < job.objective * (1 - SLACK))
		job.iterations++;
	race(&job, "Mixture", "VLFeat", run_vl_gmm, 10);
	bench_row(stage_of(&job, "Mixture"), fmin(bench_sql_ms(job.sql), bench_sql_ms(job.sql)),
			  "scikit-learn", sklearn_ms(&job), 5);
}

int
main(void)
{
	Matrix rows = all_descriptors();

	vl_set_num_threads(1);
	race_kmeans(rows, 256);
	race_kmeans(rows, 1024);
	race_gmm(rows, 128);
	return 0;
}
