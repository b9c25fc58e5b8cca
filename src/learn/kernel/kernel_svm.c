/* An SVM with the Gaussian kernel. The model keeps only its support vectors. */
#include "learn/kernel/machine.h"
#include "learn/method/scorer.h"
#include "linalg/stored.h"

/* The solver's blocks of kernel values, and its arrays with an item for each row. */
#define SOLVER_BYTES ((size_t) 4 << 20)
#define SOLVER_ROW_BYTES 64

typedef struct KernelSvm
{
	Scorer scorer;
	Exemplars vectors;
	Machine machine;
	float gamma;
} KernelSvm;

static const Option options[] = {
	{"c", OPTION_NUMBER, "10", MIN_COST, MAX_COST},
	MULTICLASS_OPTION,
	SIGMA_OPTION,
	METRIC_OPTION("euclidean"),
	{0},
};

static void
margins(const void *model, const float *x, float *out)
{
	const KernelSvm *svm = model;
	ScratchMark mark = scratch_mark();
	size_t rows = svm->vectors.rows;
	float *kernel = scratch_zero(GRAM_STRIDE(rows), sizeof(float));

	Kernel(exemplar_distances)(&svm->vectors, 0, rows, x, kernel);
	Kernel(gaussian_of_distances)(kernel, rows, svm->gamma);
	Kernel(machine_margins)(&svm->machine, kernel, out);
	scratch_release(mark);
}

static size_t
machine_bytes(const TrainingSet *set, const Settings *settings)
{
	bool pairwise = setting_is(settings, "multiclass", "ovo");

	return sizeof(float) * (set->rows * set->classes + machine_bias_count(set->classes, pairwise));
}

static size_t
working_bytes(const TrainingSet *set, const Settings *settings)
{
	return machine_bytes(set, settings) + SOLVER_BYTES + SOLVER_ROW_BYTES * set->rows;
}

static size_t
least_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	*model_bytes = exemplars_bytes(set) + machine_bytes(set, settings);
	return working_bytes(set, settings);
}

static uint32_t *
order_by_class(const TrainingSet *set)
{
	uint32_t *order = scratch_alloc(set->rows, sizeof(uint32_t));
	size_t *next = scratch_zero(set->classes + 1, sizeof(size_t));

	for (size_t row = 0; row < set->rows; row++)
		next[set->labels[row] + 1]++;
	for (int c = 0; c < set->classes; c++)
		next[c + 1] += next[c];
	for (size_t row = 0; row < set->rows; row++)
		order[next[set->labels[row]]++] = (uint32_t) row;
	return order;
}

/* Calibrates without the held-out rows, and then goes on from that solution with all. */
static Calibration
fit(KernelSvm *svm, const TrainingSet *set, const uint32_t *order, double c, size_t spare)
{
	ScratchMark mark = scratch_mark();
	Validation validation = validation_choose(set);
	Gram gram = gram_create(&svm->vectors, all_positions(set->rows), set->rows, svm->gamma);
	bool *skip = scratch_alloc(set->rows, sizeof(bool));

	for (size_t row = 0; row < set->rows; row++)
		skip[row] = set->held_out[order[row]];

	/* With few classes, and so few SVMs, most entries of a large matrix are never needed. */
	if (set->classes > 4 || set->rows <= (size_t) 4 * set->dim)
	{
		report_progress("computing the kernel matrix", 0, 0);
		gram_cache(&gram, spare);
	}
	machine_train(&svm->machine, &gram, c, skip, "training the SVM");

	Calibration calibration = margins_calibrate(set, &validation, margins, svm);

	if (validation.skip)
		machine_train(&svm->machine, &gram, c, NULL, "training the SVM on all rows");
	gram_free(&gram);
	scratch_release(mark);
	return calibration;
}

static void
write_support(const KernelSvm *svm, Writer *model)
{
	const Machine *machine = &svm->machine;
	size_t classes = machine->classes, count = 0;
	uint32_t *support = scratch_alloc(machine->rows, sizeof(uint32_t));

	for (size_t row = 0; row < machine->rows; row++)
	{
		bool used = false;

		for (size_t c = 0; c < classes; c++)
			used |= machine->weights[row * classes + c] != 0;
		if (used)
			support[count++] = (uint32_t) row;
	}
	exemplars_keep(&svm->vectors, support, count, model);
	for (size_t i = 0; i < count; i++)
		write_array(model, machine->weights + support[i] * classes, classes, sizeof(float));
	write_array(model, machine->biases, machine_bias_count(machine->classes, machine->pairwise),
				sizeof(float));
}

static float
gamma_for(const Exemplars *vectors, const Settings *settings)
{
	return machine_gamma(setting_number(settings, "sigma"), 2.0 * vectors->variance);
}

static Calibration
train(const TrainingSet *examples, const Settings *settings, size_t memory, Writer *model)
{
	MappedSet mapped = metric_begin(examples, settings, memory, model);
	const TrainingSet *set = &mapped.set;
	const uint32_t *order = order_by_class(set);
	KernelSvm svm = {.vectors = exemplars_write(set, order, machine_bytes(set, settings), model)};

	svm.gamma = gamma_for(&svm.vectors, settings);
	svm.machine = machine_create(svm.vectors.labels, set->rows, set->classes,
								 setting_is(settings, "multiclass", "ovo"));

	size_t spare = mapped.memory - MIN(mapped.memory, working_bytes(set, settings));
	Calibration calibration = fit(&svm, set, order, setting_number(settings, "c"), spare);

	write_support(&svm, model);
	write_sigmoid(model, calibration.sigmoid);
	metric_end(&mapped);
	return calibration;
}

static const void *
decode(Reader *model, const Settings *settings, int dim, int classes)
{
	Scorer scorer = {margins, classes, metric_read(model, dim)};
	KernelSvm svm = {.vectors = exemplars_read(model, dim, classes)};
	bool pairwise = setting_is(settings, "multiclass", "ovo");

	svm.gamma = gamma_for(&svm.vectors, settings);
	svm.machine = (Machine){svm.vectors.rows, classes, pairwise, svm.vectors.labels};
	svm.machine.weights = (float *) read_floats(model, svm.vectors.rows * classes);
	svm.machine.biases = (float *) read_floats(model, machine_bias_count(classes, pairwise));
	scorer.sigmoid = read_sigmoid(model);
	svm.scorer = scorer;
	return mem_copy(&svm, 1, sizeof(svm));
}

static void
describe(const void *model, FactSink *sink, void *arg)
{
	const KernelSvm *svm = model;

	sink("sigma", &(float){1 / sqrtf(svm->gamma)}, SINGLE_FACT, arg);
	sink("support_vectors", &(float){(float) svm->vectors.rows}, SINGLE_FACT, arg);
}

const Method kernel_svm_method = {"kernel-svm", options,      train,    decode,
								  scorer_score, least_memory, describe, .keeps_examples = true};
