#include "codebook/gmm.h"

#include "codebook/kmeans.h"
#include "linalg/vector.h"

/* The widest vector, in floats. */
#define PADDING 16

/* A word with less posterior mass than this keeps its last mean and variance. */
#define LEAST_MASS 0.5F

/* Sums of floats over many more rows than this would round away what each row adds. */
#define ROWS_PER_SUM (1 << 17)

static const StoppingRule rough_start = {.iterations = 3, .tolerance = 0.01};

static void
free_tables(Codebook *codebook)
{
	mem_free(codebook->mixture.rescale);
	mem_free(codebook->mixture.means);
	mem_free(codebook->mixture.sharpness);
	mem_free(codebook->mixture.log_heights);
	panel_free(&codebook->panel);
}

/* Gives each dimension unit mean square, so that x and x^2 share the integers' range. */
static void
choose_rescaling(const Codebook *codebook, float *rescale)
{
	for (size_t d = 0, dim = codebook->dim; d < dim; d++)
	{
		double square = 0;

		for (size_t k = 0, at = d; k < (size_t) codebook->words; k++, at += dim)
			square += codebook->priors[k] * ((double) codebook->means[at] * codebook->means[at] +
											 codebook->variances[at]);
		rescale[d] = (float) (1 / sqrt(square));
	}
}

/* Fills in a word's tables and its weights on each x and x^2, and returns the constant term. */
static float
prepare_word(const Codebook *codebook, size_t word, float *weights)
{
	const Mixture *mixture = &codebook->mixture;
	const float *variances = codebook->variances + word * codebook->dim;
	float *means = mixture->means + word * mixture->padded;
	float *sharpness = mixture->sharpness + word * mixture->padded;
	double height = log((double) codebook->priors[word]) - codebook->dim * log(2 * M_PI) / 2;
	double offset = 0;

	for (int d = 0; d < codebook->dim; d++, weights += 2)
	{
		means[d] = codebook->means[word * codebook->dim + d] * mixture->rescale[d];
		sharpness[d] = 1 / (sqrtf(variances[d]) * mixture->rescale[d]);
		weights[0] = means[d] * sharpness[d] * sharpness[d];
		weights[1] = -sharpness[d] * sharpness[d] / 2;
		offset += (double) weights[0] * means[d] / 2;
		height -= logf(variances[d]) / 2;
	}
	mixture->log_heights[word] = (float) height;
	return (float) (height - offset);
}

void
gmm_prepare(Codebook *codebook)
{
	size_t words = codebook->words;
	int padded = ROUND_UP(codebook->dim, PADDING);
	ScratchMark mark = scratch_mark();
	Matrix weights = {words, 2 * padded, scratch_zero(words * 2 * padded, sizeof(float))};
	float *bias = scratch_alloc(words, sizeof(float));

	free_tables(codebook);
	codebook->mixture =
		(Mixture){padded, mem_zero(padded, sizeof(float)), mem_zero(words * padded, sizeof(float)),
				  mem_zero(words * padded, sizeof(float)), mem_alloc(words, sizeof(float))};
	choose_rescaling(codebook, codebook->mixture.rescale);
	for (size_t k = 0; k < words; k++)
		bias[k] = prepare_word(codebook, k, matrix_row(&weights, k));
	codebook->panel = panel_with_precision(&weights, bias, PANEL_UPPER_BOUND);
	scratch_release(mark);
}

Moments
gmm_moments(const Codebook *codebook)
{
	return (Moments){
		scratch_zero(codebook->words, sizeof(float)),
		scratch_zero((size_t) codebook->words * codebook->panel.inputs, sizeof(float))};
}

/* Adds the whole sample to the moments, and returns its mean log-likelihood. */
static double
expect(const Codebook *codebook, const Sample *sample, const Moments *moments)
{
	double likelihood = 0;
	Sweep sweep = sweep_begin(sample, sample->rows);

	for (bool more = sweep_next(&sweep); more;)
	{
		ScratchMark mark = scratch_mark();
		Moments part = gmm_moments(codebook);

		for (size_t end = sweep.first + ROWS_PER_SUM; more && sweep.first < end;
			 more = sweep_next(&sweep))
			likelihood += Kernel(gmm_accumulate)(codebook, &sweep.block, &part);
		Kernel(add_scaled)(moments->mass, 1, part.mass, codebook->words);
		Kernel(add_scaled)(moments->sums, 1, part.sums,
						   (size_t) codebook->words * codebook->panel.inputs);
		scratch_release(mark);
	}
	return likelihood / (double) sample->rows;
}

/* One step of EM. Returns the mean log-likelihood before it. */
static double
improve(Codebook *codebook, const Sample *sample, float least_variance)
{
	const Mixture *mixture = &codebook->mixture;
	ScratchMark mark = scratch_mark();
	Moments moments = gmm_moments(codebook);
	double likelihood = expect(codebook, sample, &moments);

	for (size_t k = 0; k < (size_t) codebook->words; k++)
	{
		const float *sums = moments.sums + k * 2 * mixture->padded;
		float *means = (float *) codebook->means + k * codebook->dim;
		float *variances = (float *) codebook->variances + k * codebook->dim;
		float mass = moments.mass[k];

		((float *) codebook->priors)[k] = MAX(mass, LEAST_MASS) / (float) sample->rows;
		for (int d = 0; d < codebook->dim && mass >= LEAST_MASS; d++)
		{
			float unit = 1 / mixture->rescale[d], mean = sums[d] / mass;
			float variance = (sums[mixture->padded + d] / mass - mean * mean) * unit * unit;

			means[d] = mean * unit;
			variances[d] = MAX(variance, least_variance);
		}
	}
	gmm_prepare(codebook);
	scratch_release(mark);
	return likelihood;
}

static float
largest_variance(const Sample *sample)
{
	ScratchMark mark = scratch_mark();
	float *variances = scratch_alloc(sample->cols, sizeof(float));
	float largest = 1e-12F;

	sample_moments(sample, scratch_alloc(sample->cols, sizeof(float)), variances);
	for (int d = 0; d < sample->cols; d++)
		largest = MAX(largest, variances[d]);
	scratch_release(mark);
	return largest;
}

/* Equal, round and narrow words at the k-means centres: one step then fits each to its cluster. */
static Codebook
start(const Sample *sample, int words, float least_variance, Rng *rng)
{
	Codebook codebook = kmeans_train(sample, words, rough_start, rng);
	size_t size = (size_t) words * sample->cols;
	float *variances = mem_alloc(size, sizeof(float));
	float *priors = mem_alloc(words, sizeof(float));
	float spread = codebook.trace[codebook.iterations - 1] / (float) sample->cols;

	for (size_t i = 0; i < size; i++)
		variances[i] = MAX(spread / 2, least_variance);
	for (int k = 0; k < words; k++)
		priors[k] = 1 / (float) words;
	codebook.variances = variances;
	codebook.priors = priors;
	gmm_prepare(&codebook);
	return codebook;
}

Codebook
gmm_train(const Sample *sample, int words, double bound, StoppingRule stop, Rng *rng)
{
	float least_variance = (float) bound * largest_variance(sample);
	Codebook codebook = start(sample, words, least_variance, rng);
	float *trace = mem_alloc(stop.iterations, sizeof(float));

	improve(&codebook, sample, least_variance);
	codebook.trace = trace;
	codebook.iterations = 0;
	for (int i = 0; i < stop.iterations; i++)
	{
		report_progress("mixture", i, stop.iterations);
		trace[codebook.iterations++] = (float) improve(&codebook, sample, least_variance);

		/* A gain in log-likelihood for each dimension is a relative gain in the error. */
		if (i > 0 && trace[i] - trace[i - 1] <= stop.tolerance * sample->cols / 2)
			break;
	}
	return codebook;
}
