#include "learn/method/scores.h"

#include "linalg/stored.h"

#include <stdlib.h>

#define SCORES_VERSION 1

Bytes
scores_encode(const Scores *scores)
{
	Writer writer = {0};

	write_u32(&writer, SCORES_VERSION);
	write_labels(&writer, &scores->labels);
	write_u32(&writer, scores->best + 1);
	write_f32(&writer, scores->familiarity);
	write_array(&writer, scores->probabilities, scores->labels.count, sizeof(float));
	return writer_bytes(&writer);
}

static bool
is_fraction(float value)
{
	return !signbit(value) && value <= 1;
}

Scores
scores_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "shape_scores", SCORES_VERSION);
	Scores scores = {.labels = read_labels(&reader, MAX_CLASSES)};
	double total = 0;

	scores.best = read_int(&reader, 0, scores.labels.count) - 1;
	scores.familiarity = read_f32(&reader);
	scores.probabilities = read_floats(&reader, scores.labels.count);
	reader_close(&reader);
	if (!is_fraction(scores.familiarity))
		reader_reject(&reader, "familiarity is not between 0 and 1");
	for (int i = 0; i < scores.labels.count; i++)
	{
		if (!is_fraction(scores.probabilities[i]))
			reader_reject(&reader, "a probability is not between 0 and 1");
		if (scores.best != NO_LABEL && scores.probabilities[i] > scores.probabilities[scores.best])
			reader_reject(&reader, "its label is not the most probable");
		total += scores.probabilities[i];
	}
	if (fabs(total - 1) > 1e-3)
		reader_reject(&reader, "the probabilities do not sum to 1");
	return scores;
}

int
first_largest(const float *values, int count)
{
	float largest = -INFINITY;
	int position = 0;

	for (int i = 0; i < count; i++)
		if (__builtin_expect(values[i] > largest, false))
		{
			largest = values[i];
			position = i;
		}
	return position;
}

static int
compare_floats(const void *a, const void *b)
{
	return (*(const float *) a > *(const float *) b) - (*(const float *) a < *(const float *) b);
}

void
sort_floats(float *values, size_t count)
{
	qsort(values, count, sizeof(float), compare_floats);
}

Scores
scores_from_weights(const Labels *labels, float *weights, float familiarity)
{
	int count = labels->count, best = first_largest(weights, count);
	double total = 0;

	for (int i = 0; i < count; i++)
		total += weights[i];

	double factor = total > 0 ? 1 / total : 0, floor = total > 0 ? 0 : 1.0 / count;

	for (int i = 0; i < count; i++)
		weights[i] = (float) (weights[i] * factor + floor);
	return (Scores){*labels, weights, best, familiarity};
}

Scores
scores_blank(const Labels *labels)
{
	Scores scores = scores_from_weights(labels, mem_zero(labels->count, sizeof(float)), 0);

	scores.best = NO_LABEL;
	return scores;
}

static int
compare_positions(const void *left, const void *right, void *arg)
{
	const Scores *scores = arg;
	int a = *(const int *) left, b = *(const int *) right;

	if (scores->probabilities[a] != scores->probabilities[b])
		return scores->probabilities[a] > scores->probabilities[b] ? -1 : 1;
	if (a == scores->best || b == scores->best)
		return (b == scores->best) - (a == scores->best);
	return a - b;
}

int *
scores_ranking(const Scores *scores)
{
	int *positions = mem_alloc(scores->labels.count, sizeof(int));

	for (int i = 0; i < scores->labels.count; i++)
		positions[i] = i;
	qsort_r(positions, scores->labels.count, sizeof(int), compare_positions, (void *) scores);
	return positions;
}
