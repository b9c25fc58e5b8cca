/*
 * SVM-KNN (Zhang, Berg, Maire and Malik 2006). If the k nearest rows agree, their class is the
 * answer. Otherwise a kernel SVM is trained on those rows alone, and decides.
 */
#include "learn/kernel/machine.h"
#include "learn/kernel/neighbours.h"
#include "learn/kernel/smo.h"
#include "learn/method/scorer.h"

/* Of a class that no neighbour has: this much under the worst of those that one has. */
#define ABSENT_GAP 0.5F

typedef struct SvmKnn
{
	Scorer scorer;
	NeighbourIndex index;
	int classes;
	int k;
	bool pairwise;
	float c;
	double sigma;
} SvmKnn;

/* A query's neighbours in order of class, with their classes numbered afresh. */
typedef struct Neighbourhood
{
	int size, classes;
	uint32_t *rows;
	uint32_t *labels;
	uint32_t *class_of; /* each local label's class in the model */
	float *distances;   /* squared, and padded for the kernel */
} Neighbourhood;

static const Option options[] = {
	{"k", OPTION_INTEGER, "40", 1, WORKING_SET},
	{"c", OPTION_NUMBER, "0", 0, MAX_COST},
	MULTICLASS_OPTION,
	SIGMA_OPTION,
	METRIC_OPTION("auto"),
	{0},
};

static Neighbourhood
neighbourhood(const SvmKnn *svm, const float *x)
{
	Shortlist nearest = Kernel(nearest_rows)(&svm->index, x, svm->k);
	Shortlist by_class = shortlist_create(nearest.count);
	Neighbourhood near = {.size = nearest.count,
						  .rows = scratch_alloc(nearest.count, sizeof(uint32_t)),
						  .labels = scratch_alloc(nearest.count, sizeof(uint32_t)),
						  .class_of = scratch_alloc(nearest.count, sizeof(uint32_t)),
						  .distances = scratch_zero(GRAM_STRIDE(nearest.count), sizeof(float))};

	for (int i = 0; i < near.size; i++)
		shortlist_offer(&by_class,
						(Candidate){(float) svm->index.exemplars.labels[nearest.items[i].row], i});
	shortlist_sort(&by_class);
	for (int i = 0; i < near.size; i++)
	{
		if (i == 0 || by_class.items[i].key != by_class.items[i - 1].key)
			near.class_of[near.classes++] = (uint32_t) by_class.items[i].key;
		near.labels[i] = near.classes - 1;
		near.rows[i] = nearest.items[by_class.items[i].row].row;
		near.distances[i] = nearest.items[by_class.items[i].row].key;
	}
	return near;
}

static void
local_margins(const SvmKnn *svm, const Neighbourhood *near, float *out)
{
	double mean = 0;

	for (int i = 0; i < near->size; i++)
		mean += (double) near->distances[i] / near->size;

	Gram gram =
		gram_create(&svm->index.exemplars, near->rows, near->size, machine_gamma(svm->sigma, mean));
	Machine machine = machine_create(near->labels, near->size, near->classes, svm->pairwise);

	gram_cache(&gram, SIZE_MAX);
	machine_train(&machine, &gram, svm->c, NULL, NULL);
	Kernel(gaussian_of_distances)(near->distances, near->size, gram.gamma);
	Kernel(machine_margins)(&machine, near->distances, out);
}

static void
margins(const void *model, const float *x, float *out)
{
	const SvmKnn *svm = model;
	ScratchMark mark = scratch_mark();
	Neighbourhood near = neighbourhood(svm, x);
	float *local = scratch_alloc(near.classes, sizeof(float)), worst = -1;

	if (near.classes == 1)
		local[0] = 1;
	else
		local_margins(svm, &near, local);
	for (int c = 0; c < near.classes; c++)
		worst = MIN(local[c], worst);
	for (int c = 0; c < svm->classes; c++)
		out[c] = worst - ABSENT_GAP;
	for (int c = 0; c < near.classes; c++)
		out[near.class_of[c]] = local[c];
	scratch_release(mark);
}

static SvmKnn
svm_knn_create(const Exemplars *exemplars, const Settings *settings, int classes)
{
	return (SvmKnn){.index = neighbour_index(exemplars),
					.classes = classes,
					.k = setting_int(settings, "k"),
					.pairwise = setting_is(settings, "multiclass", "ovo"),
					.sigma = setting_number(settings, "sigma")};
}

/* A hard margin suits classes that keep apart, and a soft one classes that overlap. */
static float
choose_c(const SvmKnn *svm, const TrainingSet *set, const Validation *validation)
{
	SvmKnn soft = *svm, hard = *svm;

	soft.c = 1;
	hard.c = 10;
	return validation_right(set, validation, margins, &soft) >
				   validation_right(set, validation, margins, &hard)
			   ? soft.c
			   : hard.c;
}

static Calibration
train(const TrainingSet *examples, const Settings *settings, size_t memory, Writer *model)
{
	MappedSet mapped = metric_begin(examples, settings, memory, model);
	const TrainingSet *set = &mapped.set;
	Exemplars exemplars = exemplars_write(set, NULL, 0, model);
	Validation validation = validation_choose(set);
	SvmKnn svm = svm_knn_create(&exemplars, settings, set->classes);
	double c = setting_number(settings, "c");

	svm.index.skip = validation.skip;
	svm.c = c > 0 ? (float) MAX(c, MIN_COST) : choose_c(&svm, set, &validation);

	Calibration calibration = margins_calibrate(set, &validation, margins, &svm);

	write_f32(model, svm.c);
	write_sigmoid(model, calibration.sigmoid);
	neighbour_index_free(&svm.index);
	metric_end(&mapped);
	return calibration;
}

static const void *
decode(Reader *model, const Settings *settings, int dim, int classes)
{
	Scorer scorer = {margins, classes, metric_read(model, dim)};
	Exemplars exemplars = exemplars_read(model, dim, classes);
	SvmKnn svm = svm_knn_create(&exemplars, settings, classes);

	svm.c = read_f32(model);
	if (svm.c < (float) MIN_COST || svm.c > MAX_COST)
		reader_reject(model, "c is out of range");
	scorer.sigmoid = read_sigmoid(model);
	svm.scorer = scorer;
	return mem_copy(&svm, 1, sizeof(svm));
}

static void
describe(const void *model, FactSink *sink, void *arg)
{
	const SvmKnn *svm = model;

	sink("c", &svm->c, SINGLE_FACT, arg);
	sink("metric_learned", &(float){svm->scorer.metric.map != NULL}, SINGLE_FACT, arg);
}

const Method svm_knn_method = {"svm-knn",    options,          train,    decode,
							   scorer_score, neighbour_memory, describe, .keeps_examples = true};
