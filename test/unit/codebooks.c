/* k-means, mixtures, PCA and the encodings, against closed forms and VLFeat. */
#include "support/unit.h"

#include <vl/gmm.h>
#include <vl/kmeans.h>
#include <vl/vlad.h>

#include "codebook/encoding.h"
#include "codebook/gmm.h"
#include "codebook/kmeans.h"
#include "codebook/pca.h"
#include "codebook/word_search.h"
#include "encoder/corpus.h"
#include "linalg/vector.h"
#include "support/vlfeat.h"

static const StoppingRule thorough = {100, 1e-4};

/* Overlapping clusters of unequal spread, away from the origin. */
static Matrix
blobs(size_t rows, int cols, int count, Rng *rng)
{
	const float *centres = random_floats(rng, (size_t) count * cols);
	Matrix points = {rows, cols, random_floats(rng, rows * cols)};

	for (size_t r = 0; r < rows; r++)
	{
		size_t blob = rng_below(rng, count);

		for (size_t c = 0; c < (size_t) cols; c++)
			points.data[r * cols + c] =
				2 + centres[blob * cols + c] +
				points.data[r * cols + c] * 0.2F * (float) (1 + (blob + c) % 4);
	}
	return points;
}

static Sample
sample_of(const Matrix *points, size_t memory)
{
	Sample sample = sample_create(points->cols, memory);

	sample_add(&sample, points->data, points->rows);
	return sample;
}

static int
nearest_by_brute_force(const Codebook *codebook, const float *x, float *distance)
{
	int best = 0;

	*distance = INFINITY;
	for (int k = 0; k < codebook->words; k++)
	{
		float d = Kernel(squared_distance)(x, codebook->means + (size_t) k * codebook->dim,
										   codebook->dim);

		best = d < *distance ? k : best;
		*distance = MIN(d, *distance);
	}
	return best;
}

static void
assignment_finds_the_nearest_word(void **state)
{
	Rng rng = {1};

	for (int trial = 0; trial < 12; trial++)
	{
		int dim = 1 + (int) rng_below(&rng, 140), words = 1 + (int) rng_below(&rng, 200);
		Matrix points = blobs(1 + rng_below(&rng, 120), dim, 5, &rng);
		Codebook codebook = {words, dim, blobs(words, dim, 5, &rng).data};
		int nearest[120];

		EACH_CPU_LEVEL()
		{
			prepare_centres(&codebook);
			nearest_centres(&codebook, &points, nearest);
			for (size_t r = 0; r < points.rows; r++)
			{
				const float *x = matrix_row(&points, r);
				float least;

				nearest_by_brute_force(&codebook, x, &least);
				assert_near(
					Kernel(squared_distance)(x, codebook.means + (size_t) nearest[r] * dim, dim),
					least, 1e-3 * dim);
			}
		}
	}
}

/* Words drift, some jump, and passes cover more and more of the rows. */
static void
follow_moving_words(int words, size_t memory, Rng *rng)
{
	Matrix points = blobs(1500, 5, 30, rng), centres = blobs(words, 5, 30, rng);
	Codebook codebook = {words, centres.cols, centres.data};
	Sample sample = sample_of(&points, memory);
	WordSearch *search = word_search_create(&centres, memory);
	int nearest[1500], plain[1500];

	for (size_t pass = 1; pass <= 6; pass++)
	{
		for (Sweep sweep = sweep_begin(&sample, 400 * pass); sweep_next(&sweep);)
		{
			word_search_assign(search, &sweep, nearest);
			prepare_centres(&codebook);
			nearest_centres(&codebook, &sweep.block, plain);
			assert_memory_equal(nearest, plain, sweep.block.rows * sizeof(int));
			for (size_t r = 0; r < sweep.block.rows; r++)
			{
				const float *x = matrix_row(&sweep.block, r);
				float least;

				nearest_by_brute_force(&codebook, x, &least);
				assert_near(Kernel(squared_distance)(x, matrix_row(&centres, nearest[r]), 5), least,
							5e-3);
			}
		}
		Kernel(add_scaled)(centres.data, 0.03F, random_floats(rng, 5UL * words), 5UL * words);
		for (int twin = 0; twin < 3; twin++)
			sample_row(&sample, pass, matrix_row(&centres, rng_below(rng, words)));
		word_search_update(search, &centres);
	}
	word_search_free(search);
}

static void
bounds_skip_no_nearest_word(void **state)
{
	Rng rng = {9};

	EACH_CPU_LEVEL()
	{
		follow_moving_words(129, 1 << 30, &rng);
		follow_moving_words(700, 0, &rng);
	}
	follow_moving_words(4200, 1 << 30, &rng);
}

static void
kmeans_reaches_vlfeats_error(void **state)
{
	Rng rng = {2};
	Matrix points = blobs(8000, 24, 12, &rng);
	Sample sample = sample_of(&points, 1 << 30), spilled = sample_of(&points, 0);
	Codebook ours = kmeans_train(&sample, 64, thorough, &(Rng){3});
	VlKMeans *theirs = vl_kmeans_new(VL_TYPE_FLOAT, VlDistanceL2);
	double energy = vl_kmeans_cluster(theirs, points.data, points.cols, points.rows, 64), error = 0;

	for (size_t r = 0; r < points.rows; r++)
	{
		float distance;

		nearest_by_brute_force(&ours, matrix_row(&points, r), &distance);
		error += distance;
	}
	assert_between(error / energy, 0.9, 1.01);
	assert_near(ours.trace[ours.iterations - 1] * (double) points.rows / error, 1, 0.001);
	for (int i = 1; i < ours.iterations; i++)
		assert_true(ours.trace[i] <= ours.trace[i - 1] * 1.0001F);
	assert_memory_equal(kmeans_train(&spilled, 64, thorough, &(Rng){3}).means, ours.means,
						64UL * 24 * sizeof(float));
	vl_kmeans_delete(theirs);
}

static void
identical_rows_give_finite_words(void **state)
{
	Matrix points = {500, 7, mem_zero(500UL * 7, sizeof(float))};
	Sample sample = sample_of(&points, 1 << 20);
	Codebook mixture = gmm_train(&sample, 16, 1e-4, thorough, &(Rng){1});
	float vector[2 * 16 * 7];

	fisher_encoding.encode(&mixture, &points, vector);
	assert_true(Kernel(floats_finite)(vector, COUNT_OF(vector)));
	assert_true(kmeans_train(&sample, 300, thorough, &(Rng){1}).trace[0] == 0);
	assert_true(Kernel(floats_finite)(mixture.trace, mixture.iterations));
}

static void
a_word_with_millions_of_rows_keeps_its_variance(void **state)
{
	Matrix points = {1 << 22, 1, mem_alloc(1 << 22, sizeof(float))};

	for (size_t r = 0; r < points.rows; r++)
		points.data[r] = r % 2 == 0 ? 0.3F : 0.7F;

	Sample sample = sample_of(&points, 1 << 30);
	Codebook mixture = gmm_train(&sample, 1, 1e-4, (StoppingRule){1}, &(Rng){1});

	assert_near(mixture.means[0], 0.5, 1e-3);
	assert_near(mixture.variances[0], 0.04, 1e-3);
}

static void
mixture_reaches_vlfeats_likelihood(void **state)
{
	Rng rng = {4};
	Matrix points = blobs(6000, 19, 6, &rng);
	Sample sample = sample_of(&points, 1 << 30);
	Codebook ours = gmm_train(&sample, 20, 1e-4, thorough, &rng);
	VlGMM *theirs = vl_gmm_new(VL_TYPE_FLOAT, points.cols, 20);
	double exact = vl_get_gmm_data_posteriors_f(mem_alloc(20 * points.rows, sizeof(float)), 20,
												points.rows, ours.priors, ours.means, points.cols,
												ours.variances, points.data) /
				   (double) points.rows;

	assert_between(exact - vl_gmm_cluster(theirs, points.data, points.rows) / (double) points.rows,
				   -0.05, 5);
	assert_near(ours.trace[ours.iterations - 1], exact, 0.01);
	vl_gmm_delete(theirs);

	Gaussians gaussians = {20, 19, ours.means, ours.variances, ours.priors};
	Matrix some = {150, points.cols, points.data};
	float vector[2 * 20 * 19];

	EACH_CPU_LEVEL()
	{
		fisher_encoding.encode(&ours, &some, vector);
		assert_between(cosine(vector, vlfeat_fisher(&gaussians, &some), COUNT_OF(vector)), 0.999,
					   1.001);
	}
}

static void
vlad_and_bow_match_their_definitions(void **state)
{
	enum
	{
		ROWS = 300,
		DIM = 21,
		WORDS = 70
	};
	static float assignments[ROWS * WORDS], ours[WORDS * DIM], theirs[WORDS * DIM], counts[WORDS];
	Rng rng = {6};
	Matrix points = {ROWS, DIM, random_floats(&rng, (size_t) ROWS * DIM)};
	Codebook codebook = {WORDS, DIM, random_floats(&rng, (size_t) WORDS * DIM)};

	prepare_centres(&codebook);
	for (size_t r = 0; r < ROWS; r++)
	{
		int word = nearest_by_brute_force(&codebook, matrix_row(&points, r), &(float){0});

		assignments[r * WORDS + word] = 1;
		counts[word]++;
	}
	vl_vlad_encode(theirs, VL_TYPE_FLOAT, codebook.means, DIM, WORDS, points.data, ROWS,
				   assignments, VL_VLAD_FLAG_SQUARE_ROOT | VL_VLAD_FLAG_NORMALIZE_COMPONENTS);
	EACH_CPU_LEVEL()
	{
		vlad_encoding.encode(&codebook, &points, ours);
		for (size_t i = 0; i < COUNT_OF(ours); i++)
			assert_near(ours[i], theirs[i], 1e-4);
		bow_encoding.encode(&codebook, &points, ours);
		for (int k = 0; k < WORDS; k++)
			assert_near(ours[k], sqrtf(counts[k] / ROWS), 1e-6);
	}
}

/* Rows vary along five known orthogonal directions, with deviations 16, 8, 4, 2 and 1. */
static void
assert_finds_planted_axes(int cols)
{
	Rng rng = {7};
	Matrix truth = {5, cols, mem_zero(5UL * cols, sizeof(float))};
	Sample sample = sample_create(cols, 1 << 30);
	float *row = mem_alloc(cols, sizeof(float));

	for (int c = 0; c < cols; c++)
		matrix_row(&truth, c % 5)[c] = (float) rng_normal(&rng);
	for (int a = 0; a < 5; a++)
		Kernel(normalise)(matrix_row(&truth, a), cols);
	/* Every choice of signs, so that the sample's covariance is exactly the planted one. */
	for (int signs = 0; signs < 320; signs++)
	{
		for (int c = 0; c < cols; c++)
			row[c] = 3 + matrix_row(&truth, c % 5)[c] * (float) (16 >> c % 5) *
							 (signs >> c % 5 & 1 ? 1.0F : -1.0F);
		sample_add(&sample, row, 1);
	}

	Pca pca = pca_train(&sample, 7, &rng);

	for (int a = 0; a < 5; a++)
	{
		assert_between(fabs(cosine(matrix_row(&pca.axes, a), matrix_row(&truth, a), cols)), 0.999,
					   1.001);
		assert_near(sqrtf(pca.variances[a]), 16 >> a, 0.02);
	}
	assert_true(pca.variances[5] == 0 && matrix_row(&pca.axes, 6)[0] == 0);
	assert_near(pca.mean[0], 3, 1e-4);
}

static void
pca_finds_planted_axes(void **state)
{
	assert_finds_planted_axes(40);
	assert_finds_planted_axes(1500);
}

static void
a_long_corpus_sorts_by_content(void **state)
{
	Corpus *corpus = corpus_create(INPUT_VECTOR, 1 << 20);

	for (uint32_t row = 0; row < 300000; row++)
		corpus_add(corpus, (Bytes){(const uint8_t *) &(uint32_t){row % 3 ? row : 0}, 4}, row % 7,
				   0);
	corpus_sort(corpus);
	for (const CorpusRow *row = corpus->rows + 1; row < corpus->rows + corpus->count; row++)
		assert_true(row[-1].hash < row->hash ||
					(row[-1].hash == row->hash && row[-1].label <= row->label));
	corpus_free(corpus);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(assignment_finds_the_nearest_word),
		cmocka_unit_test(bounds_skip_no_nearest_word),
		cmocka_unit_test(kmeans_reaches_vlfeats_error),
		cmocka_unit_test(identical_rows_give_finite_words),
		cmocka_unit_test(a_word_with_millions_of_rows_keeps_its_variance),
		cmocka_unit_test(mixture_reaches_vlfeats_likelihood),
		cmocka_unit_test(vlad_and_bow_match_their_definitions),
		cmocka_unit_test(pca_finds_planted_axes),
		cmocka_unit_test(a_long_corpus_sorts_by_content),
	};

	vl_set_num_threads(1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
