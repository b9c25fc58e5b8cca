/* Whatever decodes as a classifier, scores, a pool or a confusion matrix can be used. */
#include <stdlib.h>

#include "base/standalone.h"
#include "evaluate/confusion.h"
#include "learn/mesh_head.h"
#include "learn/pooling.h"
#include "learn/predict.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
decode_scores(void *bytes)
{
	(void) scores_decode(*(const Bytes *) bytes);
}

/* Scores that we make must be valid, or they could be stored and never restored. */
static void
check_scores(Scores scores)
{
	Bytes bytes = scores_encode(&scores);
	Failure failure;

	if (!attempt(decode_scores, &bytes, &failure))
		abort();
	(void) scores_ranking(&scores);
}

static void
ignore_fact(const char *name, const float *values, int count, void *arg)
{
}

static void
as_classifier(void *bytes)
{
	const Classifier *classifier = classifier_decode(*(const Bytes *) bytes);
	ShapeVec vec = classifier->vectors;
	float *numbers = mem_alloc(vec.dim, sizeof(float));

	for (int i = 0; i < vec.dim; i++)
		numbers[i] = (float) (i % 3) - 0.5F;
	vec.values = numbers;
	if (classifier->method->describe)
		classifier->method->describe(classifier->model, ignore_fact, NULL);
	if (classifier->mesh_head)
	{
		Extremes extremes = extremes_create(vec.dim);
		float *probabilities = mem_alloc(classifier->classes, sizeof(float));

		extremes_add(&extremes, &vec);
		mesh_head_score(classifier->mesh_head, &extremes, probabilities);
		if (classifier->mesh_head->geometry.classes > 0)
			geometry_head_revise(&classifier->mesh_head->geometry,
								 mem_zero(GEOMETRY_LENGTH, sizeof(float)), probabilities);
	}
	check_scores(classifier_scores(classifier, (Input){INPUT_VECTOR, shapevec_encode(&vec)},
								   WITH_FAMILIARITY));
}

static void
as_scores(void *bytes)
{
	Scores scores = scores_decode(*(const Bytes *) bytes);

	for (PoolingRule rule = POOL_AVERAGE; rule <= POOL_MAX; rule++)
	{
		Pool pool = pool_open(pool_create(&scores.labels, rule));

		pool_add(&pool, &scores, rule);
		check_scores(pool_scores(&pool));
	}
}

static void
as_pool(void *bytes)
{
	Pool pool = pool_open(*(const Bytes *) bytes);

	check_scores(pool_scores(&pool));
}

static void
as_confusion(void *arg)
{
	const Bytes *bytes = arg;
	Confusion confusion = confusion_decode(*bytes);
	ConfusionTally *tally = confusion_create();

	confusion_merge(tally, &confusion);
	if (memcmp(confusion_encode(tally).data, bytes->data, bytes->size) != 0)
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static void (*const uses[])(void *) = {as_classifier, as_scores, as_pool, as_confusion};
	Bytes bytes = {mem_copy(data, size, 1), size};
	Failure failure;

	for (size_t i = 0; i < COUNT_OF(uses); i++)
		(void) attempt(uses[i], &bytes, &failure);
	standalone_reset();
	return 0;
}
