/*
 * K nearest neighbours: the class with most rows among the k nearest wins, and of classes that tie,
 * the one with the nearest row.
 */
#include "learn/margins.h"
#include "learn/metric.h"
#include "learn/neighbours.h"

#define MAX_K 1000

typedef struct Knn
{
	NeighbourIndex index;
	int classes;
	int k;
	Sigmoid sigmoid;
	Metric metric;
} Knn;

static const Option options[] = {
	{"k", OPTION_INTEGER, "0", 0, MAX_K},
	METRIC_OPTION("euclidean"),
	{0},
};

/* Writes each class's share of the first k votes. Nearness adds less than one vote. */
static void
count_votes(const Knn *knn, const Shortlist *nearest, int k, float *shares)
{
	memset(shares, 0, knn->classes * sizeof(float));
	k = MIN(k, nearest->count);
	for (int rank = 0; rank < k; rank++)
	{
		float *share = &shares[knn->index.exemplars.labels[nearest->items[rank].row]];

		*share += (*share > 0 ? 1 : 1.5F - 0.5F * (float) rank / (float) k) / (float) k;
	}
}

static void
margins(const void *model, const float *x, float *out)
{
	const Knn *knn = model;
	ScratchMark mark = scratch_mark();
	Shortlist nearest = KERNEL(nearest_rows)(&knn->index, x, knn->k);

	count_votes(knn, &nearest, knn->k, out);
	scratch_release(mark);
}

/* The least of the candidates that gets most probes right. */
static int
choose_k(const Knn *knn, const TrainingSet *set, const Probes *probes)
{
	static const int candidates[] = {1, 3, 5, 9, 15, 25};
	int right[COUNT_OF(candidates)] = {0}, best = 0;
	float *x = scratch_alloc(set->dim, sizeof(float));
	float *shares = scratch_alloc(set->classes, sizeof(float));

	for (size_t p = 0; p < probes->count; p++)
	{
		ScratchMark mark = scratch_mark();

		report_progress("choosing k", p, probes->count);
		training_row(set, probes->rows[p], x);

		Shortlist nearest =
			KERNEL(nearest_rows)(&knn->index, x, candidates[COUNT_OF(candidates) - 1]);

		for (size_t i = 0; i < COUNT_OF(candidates); i++)
		{
			uint32_t winner = 0;

			count_votes(knn, &nearest, candidates[i], shares);
			for (int c = 1; c < set->classes; c++)
				winner = shares[c] > shares[winner] ? (uint32_t) c : winner;
			right[i] += winner == set->labels[probes->rows[p]];
		}
		scratch_release(mark);
	}
	for (int i = 1; i < (int) COUNT_OF(candidates); i++)
		best = right[i] > right[best] ? i : best;
	return candidates[best];
}

static void
train_on_mapped(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model)
{
	ScratchMark mark = scratch_mark();
	Exemplars exemplars = exemplars_write(set, NULL, 0, model);
	Probes probes = probes_choose(set);
	Knn knn = {neighbour_index(&exemplars), set->classes, setting_int(settings, "k")};

	knn.index.skip = probes.skip;
	if (knn.k == 0)
		knn.k = choose_k(&knn, set, &probes);
	write_sigmoid(model, margins_calibrate(set, &probes, margins, &knn));
	write_u32(model, knn.k);
	neighbour_index_free(&knn.index);
	scratch_release(mark);
}

static void
train(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model)
{
	metric_train(train_on_mapped, set, settings, memory, model);
}

static const void *
decode(Reader *model, const Settings *settings, int dim, int classes)
{
	Metric metric = metric_read(model, dim);
	Knn *knn = mem_alloc(1, sizeof(Knn));
	Exemplars exemplars = exemplars_read(model, dim, classes);

	knn->classes = classes;
	knn->sigmoid = read_sigmoid(model);
	knn->metric = metric;
	knn->k = read_int(model, 1, MAX_K);
	knn->index = neighbour_index(&exemplars);
	return knn;
}

static void
score(const void *model, const float *x, float *probabilities)
{
	const Knn *knn = model;
	ScratchMark mark = scratch_mark();

	margins(knn, metric_apply(&knn->metric, x), probabilities);
	scratch_release(mark);
	margins_to_probabilities(knn->sigmoid, probabilities, knn->classes);
}

static void
describe(const void *model, FactSink *sink, void *arg)
{
	sink("k", &(float){(float) ((const Knn *) model)->k}, SINGLE_FACT, arg);
}

const Method knn_method = {"knn", options, train, decode, score, neighbour_memory, describe};
