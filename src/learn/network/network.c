#include "learn/network/network.h"

#include "base/random.h"
#include "learn/method/scores.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

typedef struct Layer
{
	Matrix weights;
	float *biases;
} Layer;

size_t
network_size(const Network *network)
{
	return (size_t) network->hidden * (network->inputs + 1) +
		   (size_t) network->outputs * (network->hidden + 1);
}

/* Finds the two layers in an array that is laid out as the parameters are. */
static void
split(const Network *network, float *numbers, Layer layers[2])
{
	layers[0].weights = (Matrix){network->hidden, network->inputs, numbers};
	layers[0].biases = matrix_row(&layers[0].weights, network->hidden);
	layers[1].weights =
		(Matrix){network->outputs, network->hidden, layers[0].biases + network->hidden};
	layers[1].biases = matrix_row(&layers[1].weights, network->outputs);
}

void
network_randomise(const Network *network, float input_length, uint64_t seed)
{
	double variances[2] = {1 / (input_length * input_length), 1.0 / network->hidden};
	Rng rng = {seed};
	Layer layers[2];

	split(network, network->parameters, layers);
	for (int l = 0; l < 2; l++)
	{
		const Matrix *weights = &layers[l].weights;
		double bound = sqrt(3 * variances[l]);

		for (size_t unit = 0; unit < weights->rows; unit++)
		{
			check_interrupts();
			layers[l].biases[unit] = 0;
			for (int i = 0; i < weights->cols; i++)
				matrix_row(weights, unit)[i] = (float) rng_between(&rng, -bound, bound);
		}
	}
}

static void
rectify(float *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		values[i] = MAX(values[i], 0);
}

/* Prediction does without BLAS, which a connection would have to load. */
static void
apply_one(const Layer *layer, const float *x, float *out)
{
	for (size_t unit = 0; unit < layer->weights.rows; unit++)
		out[unit] = layer->biases[unit] +
					Kernel(dot)(matrix_row(&layer->weights, unit), x, layer->weights.cols);
}

void
network_log_odds(const Network *network, const float *x, float *out)
{
	ScratchMark mark = scratch_mark();
	float *hidden = scratch_alloc(network->hidden, sizeof(float));
	double *odds = scratch_alloc(network->outputs, sizeof(double));
	Layer layers[2];

	split(network, network->parameters, layers);
	apply_one(&layers[0], x, hidden);
	rectify(hidden, network->hidden);
	apply_one(&layers[1], hidden, out);

	/* The winner is summed apart, or the rest would be lost in its rounding. */
	int winner = first_largest(out, network->outputs);
	float top = out[winner];
	double rest = 1e-30;

	for (int c = 0; c < network->outputs; c++)
		rest += odds[c] = c == winner ? 0 : expf(out[c] - top);
	for (int c = 0; c < network->outputs; c++)
		out[c] -= top + logf((float) (c == winner ? rest : 1 + rest - odds[c]));
	scratch_release(mark);
}

static Matrix
apply_batch(const Layer *layer, const Matrix *x)
{
	size_t units = layer->weights.rows;
	Matrix out = {x->rows, (int) units, scratch_alloc(x->rows * units, sizeof(float))};

	for (size_t r = 0; r < x->rows; r++)
		memcpy(matrix_row(&out, r), layer->biases, units * sizeof(float));
	matrix_multiply(1, x, AS_IS, &layer->weights, TRANSPOSED, 1, &out);
	return out;
}

/* Returns a row's loss, and replaces its outputs by the loss's gradient, times `share`. */
static double
output_errors(float *outputs, int count, uint32_t label, float share)
{
	float top = outputs[first_largest(outputs, count)], own = outputs[label] - top, sum = 0;

	/* The floor keeps the gradients clear of denormal numbers, which are slow. */
	for (int c = 0; c < count; c++)
		sum += outputs[c] = expf(MAX(outputs[c] - top, -30));
	Kernel(scale)(outputs, share / sum, count);
	outputs[label] -= share;
	return logf(sum) - own;
}

static void
accumulate(Layer *gradient, float keep, const Matrix *errors, const Matrix *inputs)
{
	matrix_multiply(1, errors, TRANSPOSED, inputs, AS_IS, keep, &gradient->weights);
	Kernel(scale)(gradient->biases, keep, errors->cols);
	for (size_t r = 0; r < errors->rows; r++)
		Kernel(add_scaled)(gradient->biases, 1, matrix_row(errors, r), errors->cols);
}

double
network_backpropagate(const Network *network, const Matrix *batch, const uint32_t *labels,
					  float keep, float *gradient)
{
	ScratchMark mark = scratch_mark();
	size_t activations = batch->rows * network->hidden;
	float share = 1 / (float) batch->rows;
	Layer layers[2], gradients[2];
	double loss = 0;

	split(network, network->parameters, layers);
	split(network, gradient, gradients);

	Matrix hidden = apply_batch(&layers[0], batch);

	rectify(hidden.data, activations);

	Matrix outputs = apply_batch(&layers[1], &hidden);
	Matrix errors = {batch->rows, network->hidden, scratch_alloc(activations, sizeof(float))};

	for (size_t r = 0; r < batch->rows; r++)
		loss += share * output_errors(matrix_row(&outputs, r), outputs.cols, labels[r], share);
	matrix_multiply(1, &outputs, AS_IS, &layers[1].weights, AS_IS, 0, &errors);
	for (size_t i = 0; i < activations; i++)
		errors.data[i] = hidden.data[i] > 0 ? errors.data[i] : 0;
	accumulate(&gradients[1], keep, &outputs, &hidden);
	accumulate(&gradients[0], keep, &errors, batch);
	scratch_release(mark);
	return loss;
}
