/*
 * K nearest neighbours: the class with most rows among the k nearest wins, and of classes that tie,
 * the one with the nearest row.
 */
#include "learn/kernel/neighbours.h"
#include "learn/method/scorer.h"

#define MAX_K 1000

typedef struct Knn
{
	Scorer scorer;
	NeighbourIndex index;
	int classes;
	int k;
} Knn;

static const Option options[] = {
	{"k", OPTION_INTEGER, "0", 0, MAX_K},
	METRIC_OPTION("euclidean"),
	{0},
};

/* Each class's share of the votes. Nearness adds less than one vote. */
static void
margins(const void *model, const float *x, float *shares)
{
	const Knn *knn = model;
	ScratchMark mark = scratch_mark();
	Shortlist nearest = Kernel(nearest_rows)(&knn->index, x, knn->k);
	float vote = 1 / (float) nearest.count;

	memset(shares, 0, knn->classes * sizeof(float));
	for (int rank = 0; rank < nearest.count; rank++)
	{
		float *share = &shares[knn->index.exemplars.labels[nearest.items[rank].row]];

		*share += vote * (*share > 0 ? 1 : 1.5F - 0.5F * vote * (float) rank);
	}
	scratch_release(mark);
}

/* The least of the candidates that gets most validation rows right. */
static int
choose_k(Knn knn, const TrainingSet *set, const Validation *validation)
{
	static const int candidates[] = {1, 3, 7, 15, 31};
	size_t most = 0;
	int best = 1;

	for (size_t i = 0; i < COUNT_OF(candidates); i++)
	{
		knn.k = candidates[i];

		size_t right = validation_right(set, validation, margins, &knn);

		best = right > most ? knn.k : best;
		most = MAX(right, most);
	}
	return best;
}

static Calibration
train(const TrainingSet *examples, const Settings *settings, size_t memory, Writer *model)
{
	MappedSet mapped = metric_begin(examples, settings, memory, model);
	const TrainingSet *set = &mapped.set;
	Exemplars exemplars = exemplars_write(set, NULL, 0, model);
	Validation validation = validation_choose(set);
	Knn knn = {.index = neighbour_index(&exemplars), set->classes, setting_int(settings, "k")};

	knn.index.skip = validation.skip;
	if (knn.k == 0)
		knn.k = choose_k(knn, set, &validation);

	Calibration calibration = margins_calibrate(set, &validation, margins, &knn);

	write_sigmoid(model, calibration.sigmoid);
	write_u32(model, knn.k);
	neighbour_index_free(&knn.index);
	metric_end(&mapped);
	return calibration;
}

static const void *
decode(Reader *model, const Settings *settings, int dim, int classes)
{
	Scorer scorer = {margins, classes, metric_read(model, dim)};
	Knn *knn = mem_alloc(1, sizeof(Knn));
	Exemplars exemplars = exemplars_read(model, dim, classes);

	knn->classes = classes;
	scorer.sigmoid = read_sigmoid(model);
	knn->scorer = scorer;
	knn->k = read_int(model, 1, MAX_K);
	knn->index = neighbour_index(&exemplars);
	return knn;
}

static void
describe(const void *model, FactSink *sink, void *arg)
{
	sink("k", &(float){(float) ((const Knn *) model)->k}, SINGLE_FACT, arg);
}

const Method knn_method = {"knn",        options,          train,    decode,
						   scorer_score, neighbour_memory, describe, .keeps_examples = true};
