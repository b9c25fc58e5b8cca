/*
 * Stored as each plane's objective, bias, scale and weights (halves, to be multiplied by the
 * scale), then the sigmoid, then the largest duality gap in each pass.
 */
#include "learn/linear/linear_svm.h"

#include "learn/method/margins.h"
#include "learn/method/outliers.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

#include <stdio.h>

#define MOST_PASSES 100000

/* Calibration needs only rough planes. */
#define ROUGH_EPSILON 0.3

static const Option options[] = {
	{"multiclass", OPTION_TEXT, "ova", .choices = "ova|ovo"},
	{"c", OPTION_NUMBER, "3", 1e-6, 1e6},
	{"bias_multiplier", OPTION_NUMBER, "1", 0, 1000},
	{"epsilon", OPTION_NUMBER, "0.01", 1e-6, 1},
	{"max_passes", OPTION_INTEGER, "1000", 1, MOST_PASSES},
	{0},
};

typedef struct StoredPlane
{
	int positive, negative;
	float objective, bias, scale;
	const uint16_t *weights;
} StoredPlane;

typedef struct LinearSvm
{
	int dim, classes;
	int count;
	StoredPlane *planes;
	Sigmoid sigmoid;
	int passes;
	const float *trace;
} LinearSvm;

static bool
is_pairwise(const Settings *settings, int classes)
{
	return classes == 2 || setting_is(settings, "multiclass", "ovo");
}

static int
count_planes(const Settings *settings, int classes)
{
	return is_pairwise(settings, classes) ? classes * (classes - 1) / 2 : classes;
}

static Plane
first_plane(const Settings *settings, int classes)
{
	return (Plane){0, is_pairwise(settings, classes) ? 1 : THE_REST};
}

static Plane
next_plane(Plane plane, int classes)
{
	if (plane.negative == THE_REST)
		return (Plane){plane.positive + 1, THE_REST};
	if (plane.negative + 1 < classes)
		return (Plane){plane.positive, plane.negative + 1};
	return (Plane){plane.positive + 1, plane.positive + 2};
}

static void
fill_margins(float *margins, size_t count)
{
	for (size_t i = 0; i < count; i++)
		margins[i] = INFINITY;
}

static void
lower_margins(float *margins, int positive, int negative, float margin)
{
	margins[positive] = MIN(margins[positive], margin);
	if (negative != THE_REST)
		margins[negative] = MIN(margins[negative], -margin);
}

/* margins has a row for each validation row. */
static void
measure_validation(const TrainingSet *set, const Validation *validation, const Plane *planes,
				   int count, float *margins)
{
	ScratchMark mark = scratch_mark();
	void *buffer = scratch_alloc(training_row_bytes(set), 1);

	for (size_t i = 0; i < validation->count; i++)
	{
		const void *row = training_row_stored(set, validation->rows[i], buffer);

		check_interrupts();
		for (const Plane *plane = planes; plane < planes + count; plane++)
			lower_margins(margins + i * set->classes, plane->positive, plane->negative,
						  training_row_dot(set, row, plane->weights) + plane->bias);
	}
	scratch_release(mark);
}

static void
write_plane(Writer *model, const Plane *plane, int dim)
{
	ScratchMark mark = scratch_mark();
	uint16_t *halves = scratch_alloc(dim, sizeof(uint16_t));
	float largest = 1e-20F;

	for (int i = 0; i < dim; i++)
		largest = MAX(largest, fabsf(plane->weights[i]));

	/* Near the top of a half's range, which leaves the most room for small weights. */
	float scale = ldexpf(1, ilogbf(largest) - 14);

	Kernel(scale)(plane->weights, 1 / scale, dim);
	Kernel(floats_to_halves)(plane->weights, dim, halves);
	write_f32(model, plane->objective);
	write_f32(model, plane->bias);
	write_f32(model, scale);
	write_array(model, halves, dim, sizeof(uint16_t));
	scratch_release(mark);
}

static size_t
plane_bytes(int dim)
{
	return 3 * sizeof(float) + ROUND_UP(dim * sizeof(uint16_t), 4);
}

static size_t
svm_least_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	HingeProblem problem = {set, count_planes(settings, set->classes)};
	size_t trace = (setting_int(settings, "max_passes") + 4) * sizeof(float);

	*model_bytes = problem.planes * plane_bytes(set->dim) + trace;
	return hinge_least_memory(&problem) + trace + training_row_bytes(set) +
		   (set->half ? 0 : set->rows * sizeof(*set->offsets)) +
		   MIN(set->rows, MOST_VALIDATION_ROWS) * (set->classes + 1) * (sizeof(float) + 1);
}

static Calibration
svm_train(const TrainingSet *examples, const Settings *settings, size_t memory, Writer *model)
{
	ScratchMark mark = scratch_mark();
	const TrainingSet usual = without_outliers(examples), *set = &usual;
	int total = count_planes(settings, set->classes), passes = 0;
	HingeProblem problem = {set,
							total,
							setting_number(settings, "c"),
							setting_number(settings, "bias_multiplier"),
							setting_int(settings, "max_passes"),
							setting_int(settings, "seed")};
	double epsilon = setting_number(settings, "epsilon");
	size_t model_bytes, least = svm_least_memory(set, settings, &model_bytes);
	HingeSolver *solver = hinge_create(&problem, memory - MIN(memory, least));
	int batch = hinge_batch(solver);
	Validation validation = validation_choose(set);
	float *margins = scratch_alloc(validation.count * set->classes, sizeof(float));
	float *trace = scratch_zero(problem.max_passes, sizeof(float));
	Plane planes[MAX_BATCH], next = first_plane(settings, set->classes);

	fill_margins(margins, validation.count * set->classes);
	for (int done = 0; done < total; done += batch)
	{
		int count = MIN(batch, total - done);
		char phase[64];

		for (int i = 0; i < count; i++, next = next_plane(next, set->classes))
			planes[i] = next;
		hinge_begin(solver, planes, count);
		if (validation.skip)
		{
			hinge_solve(solver, validation.skip, MAX(epsilon, ROUGH_EPSILON), NULL, "calibrating");
			measure_validation(set, &validation, planes, count, margins);
		}
		(void) snprintf(phase, sizeof(phase), "training SVMs %d-%d of %d", done + 1, done + count,
						total);
		hinge_solve(solver, NULL, epsilon, trace, phase);
		if (!validation.skip)
			measure_validation(set, &validation, planes, count, margins);
		for (int i = 0; i < count; i++)
		{
			write_plane(model, &planes[i], set->dim);
			passes = MAX(passes, planes[i].passes);
		}
	}
	hinge_free(solver);

	Calibration calibration = sigmoid_calibrate(set, validation.rows, validation.count, margins);

	write_sigmoid(model, calibration.sigmoid);
	write_u32(model, passes);
	write_array(model, trace, passes, sizeof(float));
	scratch_release(mark);
	return calibration;
}

static const void *
svm_decode(Reader *reader, const Settings *settings, int dim, int classes)
{
	LinearSvm svm = {dim, classes, count_planes(settings, classes)};
	Plane plane = first_plane(settings, classes);

	if (svm.count * plane_bytes(dim) > reader->bytes.size - reader->position)
		reader_reject(reader, "data is truncated");
	svm.planes = mem_alloc(svm.count, sizeof(StoredPlane));
	for (int i = 0; i < svm.count; i++, plane = next_plane(plane, classes))
	{
		const float *head = read_floats(reader, 3);

		svm.planes[i] = (StoredPlane){plane.positive, plane.negative, head[0],
									  head[1],        head[2],        read_halves(reader, dim)};
	}
	svm.sigmoid = read_sigmoid(reader);
	svm.passes = read_int(reader, 1, MOST_PASSES);
	svm.trace = read_floats(reader, svm.passes);
	return mem_copy(&svm, 1, sizeof(svm));
}

static void
svm_score(const void *model, const float *x, float *probabilities)
{
	const LinearSvm *svm = model;

	fill_margins(probabilities, svm->classes);
	for (const StoredPlane *plane = svm->planes; plane < svm->planes + svm->count; plane++)
		lower_margins(probabilities, plane->positive, plane->negative,
					  plane->scale * Kernel(dot_half)(plane->weights, x, svm->dim) + plane->bias);
	margins_to_probabilities(svm->sigmoid, probabilities, svm->classes);
}

static void
svm_describe(const void *model, FactSink *sink, void *arg)
{
	const LinearSvm *svm = model;
	float *objectives = scratch_alloc(svm->count, sizeof(float));

	for (int i = 0; i < svm->count; i++)
		objectives[i] = svm->planes[i].objective;
	sink("objectives", objectives, svm->count, arg);
	sink("duality_gaps", svm->trace, svm->passes, arg);
	sink("sigmoid_slope", &svm->sigmoid.slope, SINGLE_FACT, arg);
	sink("sigmoid_offset", &svm->sigmoid.offset, SINGLE_FACT, arg);
}

int
linear_svm_plane_count(const void *model)
{
	return ((const LinearSvm *) model)->count;
}

Plane
linear_svm_plane(const void *model, int index)
{
	const LinearSvm *svm = model;
	const StoredPlane *stored = &svm->planes[index];
	Plane plane = {stored->positive, stored->negative, mem_zero(svm->dim, sizeof(float)),
				   stored->bias, stored->objective};

	Kernel(add_scaled_half)(plane.weights, stored->scale, stored->weights, svm->dim);
	return plane;
}

const Method linear_svm_method = {
	"svm",     options,          svm_train,    svm_decode,
	svm_score, svm_least_memory, svm_describe, .needs_unit_length = true};
