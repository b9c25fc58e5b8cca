#include "learn/method/metric.h"

#include "learn/method/exemplars.h"
#include "learn/method/margins.h"
#include "learn/method/outliers.h"
#include "linalg/blas.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

#define MAX_DIM 1024
#define MAX_AUTO_DIM 256

/* Added to each variance, as a share of their mean, besides what few rows call for. */
#define SHRINKAGE 0.03

#define BATCH 256

/* The rows among which a trial looks for each validation row's nearest. */
#define TRIAL_ROWS 4096

const float *
metric_apply(const Metric *metric, const float *x)
{
	if (!metric->map)
		return x;

	size_t dim = metric->dim;
	float *out = scratch_alloc(2 * dim, sizeof(float)), *centred = out + dim;

	for (size_t i = 0; i < dim; i++)
		centred[i] = x[i] - metric->centre[i];
	for (size_t i = 0; i < dim; i++)
		out[i] = Kernel(dot)(metric->map + i * dim, centred, dim);
	return out;
}

/*
 * Adds up the scatter within classes, in one pass: a class's nth row adds (n - 1) / n of its square
 * about the mean of those before it. Returns the degrees of freedom.
 */
static size_t
add_scatter(const TrainingSet *set, const bool *skip, float unit, Matrix *scatter)
{
	ScratchMark mark = scratch_mark();
	TrainingSet usual = without_outliers(set);
	size_t dim = set->dim, freedom = 0;
	float *means = scratch_zero(set->classes * dim, sizeof(float));
	float *counts = scratch_zero(set->classes, sizeof(float));
	Matrix batch = {0, set->dim, scratch_alloc(BATCH * dim, sizeof(float))};

	for (size_t row = 0; row < set->rows; row++)
	{
		if (!skip || !skip[row])
		{
			float *x = matrix_row(&batch, batch.rows++), *mean = means + set->labels[row] * dim;
			float count = ++counts[set->labels[row]];

			training_row(&usual, row, x);
			Kernel(add_scaled)(x, -1, mean, dim);
			Kernel(add_scaled)(mean, 1 / count, x, dim);
			Kernel(scale)(x, sqrtf(1 - 1 / count) / unit, dim);
			freedom += count > 1;
		}
		if (batch.rows == BATCH || (row + 1 == set->rows && batch.rows > 0))
		{
			matrix_multiply(1, &batch, TRANSPOSED, &batch, AS_IS, 1, scatter);
			batch.rows = 0;
		}
	}
	scratch_release(mark);
	return freedom;
}

/* In scratch memory. It keeps the classes' spread. Euclidean if they have none. */
static Metric
learn(const TrainingSet *set, const bool *skip)
{
	size_t dim = set->dim;
	float *centre = scratch_alloc(dim, sizeof(float));
	float *variances = scratch_alloc(dim, sizeof(float));
	Matrix axes = {dim, set->dim, scratch_zero(dim * dim, sizeof(float))};
	size_t freedom = add_scatter(set, skip, sqrtf(training_spread(set, centre)), &axes);
	double total = 0, whitened = 0;

	for (size_t i = 0; i < dim; i++)
		total += matrix_row(&axes, i)[i];
	if (!(total > 1e-8 * (double) freedom))
		return (Metric){set->dim};

	double floor = total * (SHRINKAGE / (double) dim + 1 / (double) freedom);

	symmetric_eigen(&axes, variances);
	for (size_t i = 0; i < dim; i++)
		whitened += variances[i] / (variances[i] + floor);
	for (size_t i = 0; i < dim; i++)
		Kernel(scale)(matrix_row(&axes, i), (float) sqrt(total / whitened / (variances[i] + floor)),
					  dim);
	return (Metric){set->dim, centre, axes.data};
}

static void
mapped_row(const Metric *metric, const TrainingSet *set, size_t row, float *out)
{
	ScratchMark mark = scratch_mark();

	check_interrupts();
	training_row(set, row, out);
	memmove(out, metric_apply(metric, out), set->dim * sizeof(float));
	scratch_release(mark);
}

/* How many validation rows have their nearest row in their own class. */
static size_t
trial(const Metric *metric, const TrainingSet *set, const Validation *validation)
{
	Matrix rows = {0, set->dim,
				   scratch_alloc(MIN(set->rows, TRIAL_ROWS) * set->dim, sizeof(float))};
	uint32_t *labels = scratch_alloc(TRIAL_ROWS, sizeof(uint32_t));
	float *x = scratch_alloc(set->dim, sizeof(float));
	size_t right = 0;

	for (size_t row = 0; row < set->rows && rows.rows < TRIAL_ROWS; row++)
		if (!validation->skip[row])
		{
			labels[rows.rows] = set->labels[row];
			mapped_row(metric, set, row, matrix_row(&rows, rows.rows++));
		}
	for (size_t p = 0; p < validation->count; p++)
	{
		float least = INFINITY;
		size_t nearest = 0;

		mapped_row(metric, set, validation->rows[p], x);
		for (size_t r = 0; r < rows.rows; r++)
		{
			float distance = Kernel(squared_distance)(matrix_row(&rows, r), x, set->dim);

			nearest = distance < least ? r : nearest;
			least = MIN(distance, least);
		}
		right += labels[nearest] == set->labels[validation->rows[p]];
	}
	return right;
}

static bool
learning_helps(const TrainingSet *set)
{
	ScratchMark mark = scratch_mark();
	Validation validation = validation_choose(set);
	bool helps = false;

	if (validation.skip && set->dim <= MAX_AUTO_DIM)
	{
		Metric learned = learn(set, validation.skip);

		helps = trial(&learned, set, &validation) > trial(&(Metric){set->dim}, set, &validation);
	}
	scratch_release(mark);
	return helps;
}

static void
map_rows(const Metric *metric, const TrainingSet *set, MappedSet *mapped)
{
	Spill *values = spill_create(mapped->memory / 2);
	uint64_t *offsets = scratch_alloc(set->rows, sizeof(uint64_t));
	float *x = scratch_alloc(set->dim, sizeof(float));
	uint16_t *halves = scratch_alloc(set->dim, sizeof(uint16_t));

	for (size_t row = 0; row < set->rows; row++)
	{
		mapped_row(metric, set, row, x);
		Kernel(floats_to_halves)(x, set->dim, halves);
		offsets[row] =
			spill_append(values, set->half ? (void *) halves : x, training_row_bytes(set));
	}
	mapped->set.values = mapped->rows = values;
	mapped->set.offsets = offsets;
	mapped->memory -= spill_memory_used(values);
}

size_t
metric_least_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	size_t dim = set->dim;
	bool learns = settings_find(settings, "metric") &&
				  !setting_is(settings, "metric", "euclidean") &&
				  dim <= (setting_is(settings, "metric", "auto") ? MAX_AUTO_DIM : MAX_DIM);

	*model_bytes = learns ? (dim + 1) * dim * sizeof(float) : 0;
	if (!learns)
		return 0;

	/* The map and the eigensolver's work, the classes' means, and the mapped rows' offsets. */
	return (3 * dim + set->classes + BATCH) * dim * sizeof(float) + set->rows * sizeof(uint64_t);
}

MappedSet
metric_begin(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model)
{
	MappedSet mapped = {*set, memory, .mark = scratch_mark()};
	bool asked = setting_is(settings, "metric", "learned");
	Metric metric = {set->dim};

	if (asked && set->dim > MAX_DIM)
		fail_hint(PAST_LIMIT, "Shorten the vectors with the encoder option dims.",
				  "a metric can be learned for at most %d numbers, and the vectors have %d",
				  MAX_DIM, set->dim);
	if (asked || (setting_is(settings, "metric", "auto") && learning_helps(set)))
		metric = learn(set, NULL);
	write_u32(model, metric.map != NULL);
	if (metric.map)
	{
		write_array(model, metric.centre, set->dim, sizeof(float));
		write_array(model, metric.map, (size_t) set->dim * set->dim, sizeof(float));
		map_rows(&metric, set, &mapped);
	}
	return mapped;
}

void
metric_end(const MappedSet *mapped)
{
	if (mapped->rows)
		spill_free(mapped->rows);
	scratch_release(mapped->mark);
}

Metric
metric_read(Reader *model, int dim)
{
	Metric metric = {dim};

	if (read_int(model, 0, 1))
	{
		metric.centre = read_floats(model, dim);
		metric.map = read_floats(model, (size_t) dim * dim);
	}
	return metric;
}
