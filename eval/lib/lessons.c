#include "lib/lessons.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"

#define EPOCHS 40
#define DECAY 0.05F /* about the best for examples that were held out */
#define BATCH 64
#define FIRST_RATE 0.01
#define MOST_CLUES 96

void
lessons_add(Lessons *lessons, const float *clues, double truth, double importance)
{
	size_t width = (size_t) lessons->clues + 2;

	if (lessons->count == lessons->capacity)
	{
		lessons->capacity = 2 * lessons->capacity + 1024;

		float *rows = realloc(lessons->rows, lessons->capacity * width * sizeof(float));

		if (!rows)
			abort();
		lessons->rows = rows;
	}

	float *row = lessons->rows + lessons->count++ * width;

	memcpy(row, clues, (width - 2) * sizeof(float));
	row[width - 2] = (float) truth;
	row[width - 1] = (float) importance;
}

/* The net is fitted to clues of mean 0 and deviation 1. */
typedef struct Standard
{
	float mean[MOST_CLUES], scale[MOST_CLUES];
} Standard;

static Standard
standard_of(const Lessons *lessons)
{
	Standard standard = {0};

	for (int i = 0; i < lessons->clues; i++)
	{
		double mean = 0, square = 0;

		for (size_t row = 0; row < lessons->count; row++)
		{
			double x = lessons->rows[row * (lessons->clues + 2) + i];

			mean += x / (double) lessons->count;
			square += x * x / (double) lessons->count;
		}
		standard.mean[i] = (float) mean;
		standard.scale[i] =
			square - mean * mean > 1e-8 ? (float) (1 / sqrt(square - mean * mean)) : 0;
	}
	return standard;
}

/* Adds the gradient at a random example. */
static void
add_gradient(const float *weights, const Lessons *lessons, const Standard *standard, Rng *rng,
			 float *restrict gradient)
{
	const int clues = lessons->clues;
	const float *row = lessons->rows + rng_below(rng, lessons->count) * (clues + 2);
	const ptrdiff_t outputs = (ptrdiff_t) (clues + 1) * NET_UNITS;
	float x[MOST_CLUES + 1] = {0}, hidden[NET_UNITS], back[NET_UNITS];

	for (int i = 0; i < clues; i++)
		x[i] = (row[i] - standard->mean[i]) * standard->scale[i];
	for (int i = 0; i < clues && lessons->jitter > 0; i++)
		x[i] += lessons->jitter * (float) (sqrt(3) * rng_between(rng, -1, 1));
	x[clues] = 1;

	float odds = net_forward(weights, x, clues, hidden);
	float error = row[clues + 1] * (1 / (1 + expf(-odds)) - row[clues]);

	for (int j = 0; j < NET_UNITS; j++)
	{
		back[j] = hidden[j] > 0 ? error * weights[outputs + j] : 0;
		gradient[outputs + j] += error * hidden[j];
	}
	gradient[outputs + NET_UNITS] += error;
	for (int i = 0; i <= clues; i++)
		for (int j = 0; j < NET_UNITS; j++)
			gradient[i * NET_UNITS + j] += x[i] * back[j];
}

void
lessons_fit(const Lessons *lessons, float *weights)
{
	const int clues = lessons->clues, count = NET_WEIGHTS(clues);
	const size_t steps = lessons->steps > 0 ? lessons->steps : EPOCHS * lessons->count / BATCH;
	Standard standard = standard_of(lessons);
	float mean[NET_WEIGHTS(MOST_CLUES)] = {0}, square[NET_WEIGHTS(MOST_CLUES)] = {0};
	Rng rng = {1 + lessons->seed};

	for (int k = 0; k < count; k++)
		weights[k] = (float) (0.1 * rng_normal(&rng));
	for (size_t step = 0; step < steps; step++)
	{
		float gradient[NET_WEIGHTS(MOST_CLUES)] = {0};
		float rate = (float) (FIRST_RATE * (1 - (double) step / (double) steps));

		for (int i = 0; i < BATCH; i++)
			add_gradient(weights, lessons, &standard, &rng, gradient);
		for (int k = 0; k < count; k++)
		{
			/* The constants keep an idle weight's moments from becoming denormal. */
			mean[k] += 0.1F * (gradient[k] + 1e-12F - mean[k]);
			square[k] += 0.01F * (gradient[k] * gradient[k] + 1e-12F - square[k]);
			weights[k] -= rate * (mean[k] / sqrtf(square[k]) + DECAY * weights[k]);
		}
	}
	for (int i = 0; i < clues; i++)
		for (int j = 0; j < NET_UNITS; j++)
		{
			weights[i * NET_UNITS + j] *= standard.scale[i];
			weights[clues * NET_UNITS + j] -= weights[i * NET_UNITS + j] * standard.mean[i];
		}
}

void
write_weights(const char *path, const float *weights, int count)
{
	FILE *file = fopen(path, "w");

	if (!file)
		fail(BAD_ARGUMENT, "cannot write %s", path);
	for (int k = 0; k < count; k++)
		(void) fprintf(file, "%.3fF,%c", weights[k], k % 10 == 9 || k + 1 == count ? '\n' : ' ');
	(void) fclose(file);
}
