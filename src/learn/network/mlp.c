/*
 * The back-propagation network as a classifier: stochastic gradient descent with momentum and
 * weight decay, at a rate that falls along a cosine.
 */
#include "base/random.h"
#include "learn/method/exemplars.h"
#include "learn/method/scorer.h"
#include "learn/network/network.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

/* Inputs are centred and scaled to this RMS length, so that one rate suits every encoder. */
#define INPUT_LENGTH 4.0F

/* An outlier is shortened to this length, or it would throw the descent off. */
#define MAX_INPUT_LENGTH (4 * INPUT_LENGTH)

#define MIN_BATCH 4
#define MAX_BATCH 64
#define BATCHES_PER_EPOCH 32

/* The held-out rows join after this share of the epochs, once they have served to calibrate. */
#define CALIBRATION_POINT 0.6

typedef struct Mlp
{
	Scorer scorer;
	Network network;
	const float *centre;
	float scale;
	int epochs;
	const float *losses; /* of each epoch */
} Mlp;

typedef struct Descent
{
	float rate, momentum, decay;
	float *velocity;
	Rng rng;
} Descent;

static const Option options[] = {
	{"hidden", OPTION_INTEGER, "256", 1, 4096},
	{"epochs", OPTION_INTEGER, "40", 1, 10000},
	{"learning_rate", OPTION_NUMBER, "0.05", 1e-6, 10},
	{"momentum", OPTION_NUMBER, "0.9", 0, 0.999},
	{"weight_decay", OPTION_NUMBER, "0.0005", 0, 0.1},
	METRIC_OPTION("euclidean"),
	{0},
};

static void
prepare(const Mlp *mlp, const float *x, float *out)
{
	int dim = mlp->network.inputs;

	for (int i = 0; i < dim; i++)
		out[i] = (x[i] - mlp->centre[i]) * mlp->scale;

	float length = sqrtf(Kernel(dot)(out, out, dim));

	if (length > MAX_INPUT_LENGTH)
		Kernel(scale)(out, MAX_INPUT_LENGTH / length, dim);
}

static void
margins(const void *model, const float *x, float *out)
{
	const Mlp *mlp = model;
	ScratchMark mark = scratch_mark();
	float *input = scratch_alloc(mlp->network.inputs, sizeof(float));

	prepare(mlp, x, input);
	network_log_odds(&mlp->network, input, out);
	scratch_release(mark);
}

static size_t
batch_rows(const TrainingSet *set)
{
	return CLAMP(set->rows / BATCHES_PER_EPOCH, MIN_BATCH, MAX_BATCH);
}

/* Returns the mean loss. */
static float
run_epoch(const Mlp *mlp, const TrainingSet *set, const bool *skip, int epoch, Descent *descent)
{
	ScratchMark mark = scratch_mark();
	size_t size = network_size(&mlp->network), most = batch_rows(set), count = 0;
	uint32_t *order = scratch_alloc(set->rows, sizeof(uint32_t)), labels[MAX_BATCH];
	Matrix batch = {0, set->dim, scratch_alloc(most * set->dim, sizeof(float))};
	float rate = descent->rate * (1 + cosf((float) (M_PI * epoch / mlp->epochs))) / 2;
	double loss = 0;

	for (size_t row = 0; row < set->rows; row++)
		if (!skip || !skip[row])
			order[count++] = (uint32_t) row;
	rng_shuffle(&descent->rng, order, count);
	for (size_t first = 0; first < count; first += most)
	{
		batch.rows = MIN(most, count - first);
		for (size_t r = 0; r < batch.rows; r++)
		{
			labels[r] = set->labels[order[first + r]];
			training_row(set, order[first + r], matrix_row(&batch, r));
			prepare(mlp, matrix_row(&batch, r), matrix_row(&batch, r));
		}
		loss += (double) batch.rows * network_backpropagate(&mlp->network, &batch, labels,
															descent->momentum, descent->velocity);
		Kernel(add_scaled)(descent->velocity, descent->decay, mlp->network.parameters, size);
		Kernel(add_scaled)(mlp->network.parameters, -rate, descent->velocity, size);
	}
	scratch_release(mark);
	if (!(loss < 1e6 * (double) count) || !Kernel(floats_finite)(mlp->network.parameters, size))
		fail_hint(BAD_ARGUMENT, "Lower learning_rate or momentum.",
				  "training of the network diverged in epoch %d", epoch + 1);
	return (float) (loss / (double) count);
}

static Network
network_for(const Settings *settings, int dim, int classes)
{
	return (Network){dim, setting_int(settings, "hidden"), classes};
}

static size_t
least_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	Network network = network_for(settings, set->dim, set->classes);
	size_t units = (size_t) network.inputs + network.hidden + network.hidden + network.outputs;

	*model_bytes =
		sizeof(float) * (network_size(&network) + set->dim + setting_int(settings, "epochs"));
	return sizeof(float) * (network_size(&network) + batch_rows(set) * units + set->rows);
}

static Calibration
train(const TrainingSet *examples, const Settings *settings, size_t memory, Writer *model)
{
	MappedSet mapped = metric_begin(examples, settings, memory, model);
	const TrainingSet *set = &mapped.set;
	Mlp mlp = {.network = network_for(settings, set->dim, set->classes),
			   .epochs = setting_int(settings, "epochs")};
	size_t size = network_size(&mlp.network);
	float *centre = write_space(model, sizeof(float) * (set->dim + size + mlp.epochs));
	float *losses = centre + set->dim + size;
	Descent descent = {(float) setting_number(settings, "learning_rate"),
					   (float) setting_number(settings, "momentum"),
					   (float) setting_number(settings, "weight_decay"),
					   scratch_zero(size, sizeof(float)),
					   {setting_int(settings, "seed")}};
	Validation validation = validation_choose(set);
	int last_without = (int) (CALIBRATION_POINT * (mlp.epochs - 1)); /* the held-out rows */
	Calibration calibration = {0};

	mlp.centre = centre;
	mlp.scale = INPUT_LENGTH / sqrtf(training_spread(set, centre));
	mlp.network.parameters = centre + set->dim;
	network_randomise(&mlp.network, INPUT_LENGTH, rng_next(&descent.rng));
	for (int epoch = 0; epoch < mlp.epochs; epoch++)
	{
		report_progress("training the network", epoch, mlp.epochs);
		losses[epoch] =
			run_epoch(&mlp, set, epoch > last_without ? NULL : validation.skip, epoch, &descent);
		if (epoch == last_without)
			calibration = margins_calibrate(set, &validation, margins, &mlp);
	}
	write_f32(model, mlp.scale);
	write_sigmoid(model, calibration.sigmoid);
	metric_end(&mapped);
	return calibration;
}

static const void *
decode(Reader *model, const Settings *settings, int dim, int classes)
{
	Scorer scorer = {margins, classes, metric_read(model, dim)};
	Mlp mlp = {.network = network_for(settings, dim, classes),
			   .epochs = setting_int(settings, "epochs")};

	mlp.centre = read_floats(model, dim);
	mlp.network.parameters = (float *) read_floats(model, network_size(&mlp.network));
	mlp.losses = read_floats(model, mlp.epochs);
	mlp.scale = read_f32(model);
	scorer.sigmoid = read_sigmoid(model);
	mlp.scorer = scorer;
	return mem_copy(&mlp, 1, sizeof(mlp));
}

static void
describe(const void *model, FactSink *sink, void *arg)
{
	const Mlp *mlp = model;

	sink("loss", mlp->losses, mlp->epochs, arg);
}

const Method mlp_method = {"mlp", options, train, decode, scorer_score, least_memory, describe};
