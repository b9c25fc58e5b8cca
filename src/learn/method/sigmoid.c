#include "learn/method/sigmoid.h"

#include "learn/method/scores.h"

#define MIN_SLOPE 0.01
#define MAX_NEWTON_STEPS 50

/* A weak pull of the slope towards a usual value settles it where the margins do not. */
#define USUAL_SLOPE 2.0
#define PULL 1e-3

typedef struct Sample
{
	const float *margins;
	const bool *positive;
	size_t count;
	double targets[2];
} Sample;

/* The negative log-likelihood at one point, with its derivatives by slope and offset. */
typedef struct Fit
{
	double slope, offset;
	double loss;
	double gradient[2];
	double hessian[3];
} Fit;

static Fit
evaluate(const Sample *sample, double slope, double offset)
{
	double stray = slope - USUAL_SLOPE;
	Fit fit = {slope, offset, PULL * stray * stray / 2, {PULL * stray, 0}, {PULL, 0, 1e-9}};

	check_interrupts();
	for (size_t i = 0; i < sample->count; i++)
	{
		double margin = sample->margins[i];
		double target = sample->targets[sample->positive[i]];
		double logit = slope * margin + offset;
		double tail = expf((float) -fabs(logit));
		double p = (logit > 0 ? 1 : tail) / (1 + tail);

		fit.loss += MAX(logit, 0) - target * logit + log(1 + tail);
		fit.gradient[0] += (p - target) * margin;
		fit.gradient[1] += p - target;
		fit.hessian[0] += p * (1 - p) * margin * margin;
		fit.hessian[1] += p * (1 - p) * margin;
		fit.hessian[2] += p * (1 - p);
	}
	return fit;
}

/* One step of Newton's method, halved until it helps. Returns false at the minimum. */
static bool
improve(const Sample *sample, Fit *fit)
{
	const double *g = fit->gradient, *h = fit->hessian;
	double slope_step = (h[1] * g[1] - h[2] * g[0]) / (h[0] * h[2] - h[1] * h[1]);

	slope_step = MAX(slope_step, MIN_SLOPE - fit->slope);

	double offset_step = -(g[1] + h[1] * slope_step) / h[2];

	if (!(-(g[0] * slope_step + g[1] * offset_step) > 1e-6 * fit->loss))
		return false;
	for (int halvings = 0; halvings < 30; halvings++)
	{
		Fit next = evaluate(sample, fit->slope + ldexp(slope_step, -halvings),
							fit->offset + ldexp(offset_step, -halvings));

		if (next.loss < fit->loss)
		{
			*fit = next;
			return true;
		}
	}
	return false;
}

Sigmoid
sigmoid_fit(const float *margins, const bool *positive, size_t count)
{
	double positives = 0;

	for (size_t i = 0; i < count; i++)
		positives += positive[i];

	double negatives = (double) count - positives;
	Sample sample = {
		margins, positive, count, {1 / (negatives + 2), (positives + 1) / (positives + 2)}};
	Fit fit = evaluate(&sample, USUAL_SLOPE, 0);

	for (int step = 0; step < MAX_NEWTON_STEPS; step++)
		if (!improve(&sample, &fit))
			break;
	return (Sigmoid){(float) fit.slope, (float) fit.offset};
}

Calibration
sigmoid_calibrate(const TrainingSet *set, const uint32_t *rows, size_t count, const float *margins)
{
	ScratchMark mark = scratch_mark();
	size_t classes = set->classes;
	bool *positive = scratch_zero(count * classes, sizeof(bool));

	for (size_t i = 0; i < count; i++)
		positive[i * classes + set->labels[rows[i]]] = true;

	Calibration result = {sigmoid_fit(margins, positive, count * classes)};

	for (size_t i = 0; i < count; i++, margins += classes)
		result.confidences[i] =
			sigmoid_apply(result.sigmoid, margins[first_largest(margins, set->classes)]);
	scratch_release(mark);
	return result;
}

float
sigmoid_apply(Sigmoid sigmoid, float margin)
{
	return 1 / (1 + expf(-(sigmoid.slope * margin + sigmoid.offset)));
}

void
write_sigmoid(Writer *writer, Sigmoid sigmoid)
{
	write_f32(writer, sigmoid.slope);
	write_f32(writer, sigmoid.offset);
}

Sigmoid
read_sigmoid(Reader *reader)
{
	float slope = read_f32(reader);

	if (slope <= 0)
		reader_reject(reader, "a sigmoid does not rise");
	return (Sigmoid){slope, read_f32(reader)};
}
