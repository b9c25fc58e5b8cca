#include "learn/method/exemplars.h"

#include "learn/method/outliers.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

#define MIN_SPREAD 1e-12
#define MAX_SPREAD 1e12

/* Rows, precision and variance. */
#define HEADER_BYTES 12

/* Room for the few numbers that every method adds. */
#define SPARE_BYTES 256

float
training_spread(const TrainingSet *set, float *centre)
{
	ScratchMark mark = scratch_mark();
	double *variances = scratch_alloc(set->dim, sizeof(double)), variance = 0;
	TrainingSet usual = without_outliers(set);

	training_moments(&usual, centre, variances);
	for (int i = 0; i < set->dim; i++)
		variance += variances[i];
	scratch_release(mark);
	if (variance <= 0)
		return 1;
	if (sqrt(variance) < MIN_SPREAD || sqrt(variance) > MAX_SPREAD)
		fail_hint(BAD_DATA, "Leave option \"scaling\" out, or rescale the vectors.",
				  "the spread of the training vectors, %g, is not between %g and %g",
				  sqrt(variance), MIN_SPREAD, MAX_SPREAD);
	return (float) variance;
}

/* Labels follow the values, which are padded to 4 bytes. */
static uint32_t *
labels_after(uint8_t *values, size_t size)
{
	memset(values + size, 0, ROUND_UP(size, 4) - size);
	return (uint32_t *) (values + ROUND_UP(size, 4));
}

size_t
exemplars_bytes(const TrainingSet *set)
{
	return HEADER_BYTES + sizeof(float) * (set->dim + set->rows) +
		   ROUND_UP(set->rows * training_row_bytes(set), 4);
}

Exemplars
exemplars_write(const TrainingSet *set, const uint32_t *order, size_t reserve, Writer *model)
{
	size_t stride = training_row_bytes(set), size = exemplars_bytes(set);

	reserve += SPARE_BYTES;
	if (size + reserve > MAX_VALUE_BYTES - model->size)
		fail_hint(PAST_LIMIT,
				  "Shorten the vectors with the encoder option dims, train on fewer views, or use "
				  "the method 'svm'.",
				  "a model that keeps %zu vectors of %d numbers in %d classes needs %zu MB, and "
				  "the limit is %zu MB",
				  set->rows, set->dim, set->classes, ((model->size + size + reserve) >> 20) + 1,
				  MAX_VALUE_BYTES >> 20);

	uint32_t *header = write_space(model, size + reserve);
	float *centre = (float *) header + HEADER_BYTES / sizeof(float);
	uint8_t *values = (uint8_t *) (centre + set->dim);
	uint32_t *labels = labels_after(values, set->rows * stride);
	float variance = training_spread(set, centre);

	model->size -= reserve;
	header[0] = (uint32_t) set->rows;
	header[1] = set->half;
	memcpy(&header[2], &variance, sizeof(variance));
	for (size_t r = 0; r < set->rows; r++)
	{
		size_t source = order ? order[r] : r;
		uint8_t *row = values + r * stride;

		check_interrupts();
		labels[r] = set->labels[source];
		memmove(row, training_row_stored(set, source, row), stride);
	}
	return (Exemplars){set->rows, set->dim, set->half, variance, centre, values, labels};
}

void
exemplars_keep(const Exemplars *exemplars, const uint32_t *rows, size_t count, Writer *model)
{
	size_t stride = exemplars->dim * (exemplars->half ? sizeof(uint16_t) : sizeof(float));
	uint32_t *header = (uint32_t *) exemplars->centre - HEADER_BYTES / sizeof(uint32_t);
	uint8_t *values = (uint8_t *) exemplars->values;

	header[0] = (uint32_t) count;
	for (size_t r = 0; r < count; r++)
		memmove(values + r * stride, values + rows[r] * stride, stride);

	uint32_t *labels = labels_after(values, count * stride);

	for (size_t r = 0; r < count; r++)
		labels[r] = exemplars->labels[rows[r]];
	model->size = (size_t) ((uint8_t *) (labels + count) - model->data);
}

Exemplars
exemplars_read(Reader *model, int dim, int classes)
{
	Exemplars exemplars = {.dim = dim};

	exemplars.rows = read_int(model, 1, INT32_MAX);
	exemplars.half = read_int(model, 0, 1);
	exemplars.variance = read_f32(model);
	if (exemplars.variance <= 0)
		reader_reject(model, "the variance is not positive");
	exemplars.centre = read_floats(model, dim);
	if (exemplars.half)
		exemplars.values = read_halves(model, exemplars.rows * dim);
	else
		exemplars.values = read_floats(model, exemplars.rows * dim);
	exemplars.labels = read_array(model, exemplars.rows, sizeof(uint32_t));
	for (size_t r = 0; r < exemplars.rows; r++)
		if (exemplars.labels[r] >= (uint32_t) classes)
			reader_reject(model, "a training vector has no class");
	return exemplars;
}
