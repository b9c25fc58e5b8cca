#include "learn/scaling.h"

#include <float.h>

#include "learn/method/outliers.h"
#include "learn/method/scores.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

/* The longest vector, and the least spread, whose squares the solvers' floats hold with room. */
#define MAX_LENGTH 1e9F
#define LEAST_SPREAD 1e-6

/* Vectors this many spreads from the origin lose the digits that tell them apart. */
#define FAR_OFFSET 100

/* Vectors count as being of unit length within this, and as bunched below this spread. */
#define UNIT_TOLERANCE 0.01F
#define BUNCHED_SPREAD 0.3

/* Where deviations differ by more than this factor, the narrow columns hardly move a distance. */
#define UNLIKE_DEVIATIONS 4

/*
 * A few outliers can set a column's standard deviation, and would then squeeze all other values
 * together. Where it is this many times what the deciles suggest, they are believed instead.
 */
#define OUTLIER_FACTOR 10
#define DECILES_APART 2.563 /* the first and the ninth, in deviations of a normal distribution */

/* An outlier is brought in to this many units, which keeps its square far from overflow. */
#define FARTHEST_NUMBER 1e6F

/* The sample that deciles and the trial come from. Few classes, so that each has several rows. */
#define SAMPLE_NUMBERS (1 << 17)
#define FEWEST_SAMPLE_ROWS 16
#define MOST_SAMPLE_ROWS 256
#define TRIAL_CLASSES 32

/* The first rows are enough to choose on, which spares a pass where no scaling is needed. */
#define ROWS_TO_CHOOSE_ON 2048

/* ReliefF's usual number. With one alone, near copies of a row would decide. */
#define TRIAL_NEIGHBOURS 10

typedef struct Columns
{
	int dim;
	float *means;
	double *variances;
	double spread; /* the root mean square distance from the mean; 1 if all rows are equal */
} Columns;

/* Rows of the set, and their classes. */
typedef struct RowSample
{
	Matrix rows;
	uint32_t labels[MOST_SAMPLE_ROWS];
} RowSample;

static size_t
sample_rows(int dim)
{
	return CLAMP(SAMPLE_NUMBERS / dim, FEWEST_SAMPLE_ROWS, MOST_SAMPLE_ROWS);
}

/* Besides the sample, about a dozen numbers for each column. */
size_t
scaling_least_memory(int dim)
{
	return (sample_rows(dim) + 12) * dim * sizeof(float);
}

/* The first rows of the first classes, which is a fair draw as the set is in random order. */
static RowSample
draw_sample(const TrainingSet *set, uint32_t classes)
{
	size_t most = sample_rows(set->dim);
	RowSample sample = {{0, set->dim, scratch_alloc(most * set->dim, sizeof(float))}};

	for (size_t row = 0; row < set->rows && sample.rows.rows < most; row++)
		if (set->labels[row] < classes)
		{
			sample.labels[sample.rows.rows] = set->labels[row];
			training_row(set, row, matrix_row(&sample.rows, sample.rows.rows++));
		}
	return sample;
}

static Columns
measure_columns(const TrainingSet *set)
{
	Columns columns = {set->dim, scratch_alloc(set->dim, sizeof(float)),
					   scratch_alloc(set->dim, sizeof(double))};
	ScratchMark mark = scratch_mark();
	TrainingSet usual = without_outliers(set);
	double total = 0;

	training_moments(&usual, columns.means, columns.variances);
	scratch_release(mark);
	for (int i = 0; i < set->dim; i++)
		total += columns.variances[i];
	columns.spread = total > 0 ? sqrt(total) : 1;
	return columns;
}

static float
as_unit(double length)
{
	return (float) CLAMP(length, FLT_MIN, FLT_MAX);
}

static Scaling
uniform_scaling(const Columns *columns)
{
	float *units = mem_alloc(columns->dim, sizeof(float));

	for (int i = 0; i < columns->dim; i++)
		units[i] = as_unit(columns->spread);
	return (Scaling){columns->dim, mem_copy(columns->means, columns->dim, sizeof(float)), units};
}

/* A column that never varies keeps the common unit. */
static Scaling
column_scaling(const TrainingSet *set, const Columns *columns)
{
	ScratchMark mark = scratch_mark();
	Scaling scaling = uniform_scaling(columns);
	float *centres = (float *) scaling.centres, *units = (float *) scaling.units;
	Matrix sample = draw_sample(set, set->classes).rows;
	size_t count = sample.rows, varying = 0;
	float values[MOST_SAMPLE_ROWS];

	for (int i = 0; i < set->dim; i++)
		varying += columns->variances[i] > 0;
	for (int i = 0; i < set->dim; i++)
	{
		if (columns->variances[i] <= 0)
			continue;
		check_interrupts();
		for (size_t row = 0; row < count; row++)
			values[row] = matrix_row(&sample, row)[i];
		sort_floats(values, count);

		double deviation = sqrt(columns->variances[i]);
		double robust =
			((double) values[count - 1 - count / 10] - values[count / 10]) / DECILES_APART;

		if (robust > 0 && deviation > OUTLIER_FACTOR * robust)
		{
			deviation = robust;
			centres[i] = values[count / 2];
		}
		units[i] = as_unit(deviation * sqrt((double) varying));
	}
	scratch_release(mark);
	return scaling;
}

/*
 * hit / (hit + miss), where these are the row's mean distances to its nearest rows of the same
 * class and of others (as in ReliefF; Kononenko 1994). It is 0.5 where classes are mixed and,
 * unlike a count of errors, goes on falling as the gap between them widens.
 */
static double
row_overlap(const RowSample *sample, size_t row)
{
	float hits[MOST_SAMPLE_ROWS], misses[MOST_SAMPLE_ROWS];
	size_t hit_count = 0, miss_count = 0;
	double hit = 0, miss = 0;

	for (size_t other = 0; other < sample->rows.rows; other++)
	{
		float distance = sqrtf(Kernel(squared_distance)(
			matrix_row(&sample->rows, row), matrix_row(&sample->rows, other), sample->rows.cols));

		if (sample->labels[other] != sample->labels[row])
			misses[miss_count++] = distance;
		else if (other != row)
			hits[hit_count++] = distance;
	}
	sort_floats(hits, hit_count);
	sort_floats(misses, miss_count);
	for (size_t i = 0; i < MIN(MIN(hit_count, miss_count), TRIAL_NEIGHBOURS); i++)
	{
		hit += hits[i];
		miss += misses[i];
	}
	return hit + miss > 0 ? hit / (hit + miss) : 0.5;
}

/* The sum of that over a sample, once it is scaled. */
static double
overlap(const TrainingSet *set, const Scaling *scaling)
{
	ScratchMark mark = scratch_mark();
	RowSample sample = draw_sample(set, TRIAL_CLASSES);
	double sum = 0;

	for (size_t row = 0; row < sample.rows.rows; row++)
		scaling_apply(scaling, matrix_row(&sample.rows, row));
	for (size_t row = 0; row < sample.rows.rows; row++)
	{
		check_interrupts();
		sum += row_overlap(&sample, row);
	}
	scratch_release(mark);
	return sum;
}

static bool
columns_are_unlike(const Columns *columns)
{
	double least = INFINITY, most = 0;

	for (int i = 0; i < columns->dim; i++)
	{
		least = columns->variances[i] > 0 ? MIN(least, columns->variances[i]) : least;
		most = MAX(most, columns->variances[i]);
	}
	return most > UNLIKE_DEVIATIONS * UNLIKE_DEVIATIONS * least;
}

/* Narrow columns may hold the class in a small unit, or only noise, so both ways are tried. */
static bool
column_scaling_helps(const TrainingSet *set, const Columns *columns)
{
	if (!columns_are_unlike(columns))
		return false;

	Scaling each = column_scaling(set, columns), all = uniform_scaling(columns);
	bool helps = overlap(set, &each) < overlap(set, &all);

	mem_free(each.centres);
	mem_free(each.units);
	mem_free(all.centres);
	mem_free(all.units);
	return helps;
}

/*
 * It prefers to leave vectors alone, so that weights and distances are the ones that users expect.
 */
static const char *
choose(const TrainingSet *set, LengthRange lengths, const Method *method, const Settings *given)
{
	Columns columns = measure_columns(set);
	const Setting *sigma = settings_find(given, "sigma"), *metric = settings_find(given, "metric");
	bool unit_length = lengths.least > 1 - UNIT_TOLERANCE && lengths.most < 1 + UNIT_TOLERANCE;

	/* That is a length in the vectors' own unit. */
	if (sigma && sigma->number > 0)
		return "none";
	if (method->needs_unit_length && (!unit_length || columns.spread < BUNCHED_SPREAD))
		return "columns";
	if (!(metric && strcmp(metric->text, "euclidean") == 0) && column_scaling_helps(set, &columns))
	{
		notice("option \"scaling\" is \"columns\", since the classes lie further apart that way");
		return "columns";
	}
	if (lengths.most > MAX_LENGTH || columns.spread < LEAST_SPREAD ||
		lengths.least > FAR_OFFSET * columns.spread)
		return "uniform";
	return "none";
}

Scaling
scaling_learn(const TrainingSet *set, LengthRange lengths, const Method *method,
			  const Settings *given, Settings *settings)
{
	ScratchMark mark = scratch_mark();
	Scaling scaling = {set->dim};

	if (!settings_find(settings, "scaling"))
	{
		TrainingSet first = *set;

		first.rows = MIN(set->rows, ROWS_TO_CHOOSE_ON);
		settings_put(settings, "scaling", choose(&first, lengths, method, given));
	}
	if (!setting_is(settings, "scaling", "none"))
	{
		Columns columns = measure_columns(set);

		scaling = setting_is(settings, "scaling", "columns") ? column_scaling(set, &columns)
															 : uniform_scaling(&columns);
	}
	else if (lengths.most > MAX_LENGTH)
		fail_hint(BAD_DATA, "Set option \"scaling\" to \"uniform\" or \"columns\".",
				  "cannot train on an unscaled vector whose length is over %g", MAX_LENGTH);
	scratch_release(mark);
	return scaling;
}

void
scaling_apply(const Scaling *scaling, float *restrict x)
{
	if (!scaling->centres)
		return;
	for (int i = 0; i < scaling->dim; i++)
	{
		float scaled = (x[i] - scaling->centres[i]) / scaling->units[i];

		x[i] = CLAMP(scaled, -FARTHEST_NUMBER, FARTHEST_NUMBER);
	}
}

void
scaling_undo_plane(const Scaling *scaling, float *weights, float *bias)
{
	double shift = 0;

	for (int i = 0; i < scaling->dim && scaling->centres; i++)
	{
		weights[i] /= scaling->units[i];
		shift += (double) weights[i] * scaling->centres[i];
	}
	*bias = (float) (*bias - shift);
}

void
write_scaling(Writer *writer, const Scaling *scaling)
{
	size_t count = scaling->centres ? scaling->dim : 0;

	write_u32(writer, count > 0);
	write_array(writer, scaling->centres, count, sizeof(float));
	write_array(writer, scaling->units, count, sizeof(float));
}

Scaling
read_scaling(Reader *reader, int dim)
{
	Scaling scaling = {dim};

	if (!read_int(reader, false, true))
		return scaling;
	scaling.centres = read_floats(reader, dim);
	scaling.units = read_floats(reader, dim);
	for (int i = 0; i < dim; i++)
		if (scaling.units[i] <= 0)
			reader_reject(reader, "a unit of scaling is not positive");
	return scaling;
}
