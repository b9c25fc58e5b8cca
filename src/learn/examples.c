#include "learn/examples.h"

#include "base/digest.h"
#include "base/random.h"

#include <stdlib.h>

#define HELD_OUT_ONE_IN 5

bool
vector_is_blank(const ShapeVec *vec)
{
	for (int i = 0; i < vec->dim; i++)
		if (vec->half ? ((const uint16_t *) vec->values)[i] & 0x7fff
					  : ((const float *) vec->values)[i] != 0)
			return false;
	return true;
}

Example
example_of(const CorpusRow *row)
{
	return (Example){row->offset, row->group != 0 ? row->group : row->hash, (uint32_t) row->label};
}

void
examples_add(Examples *examples, Example example)
{
	examples->items =
		mem_grow(examples->items, &examples->capacity, examples->count + 1, sizeof(Example));
	examples->items[examples->count++] = example;
}

static int
compare_examples(const void *left, const void *right, void *items)
{
	uint32_t i = *(const uint32_t *) left, j = *(const uint32_t *) right;
	const Example *a = (const Example *) items + i, *b = (const Example *) items + j;

	if (a->label != b->label)
		return a->label < b->label ? -1 : 1;
	if (a->shape != b->shape)
		return a->shape < b->shape ? -1 : 1;
	return (i > j) - (i < j);
}

/* The rows of one class, sorted by shape. Returns false if it has none to spare. */
static bool
hold_out_class(const Example *items, const uint32_t *rows, size_t count, bool *held_out)
{
	size_t shapes = 1;

	for (size_t i = 1; i < count; i++)
		shapes += items[rows[i]].shape != items[rows[i - 1]].shape;
	for (size_t i = 0, unit = 0; i < count; i++)
	{
		if (i > 0)
			unit += shapes == 1 || items[rows[i]].shape != items[rows[i - 1]].shape;
		held_out[rows[i]] = unit % HELD_OUT_ONE_IN == 1;
	}
	return count > 1;
}

static bool *
hold_out(Examples *examples, int labels, const uint32_t *counts, uint64_t seed)
{
	bool *held_out = mem_zero(examples->count, sizeof(bool));
	uint32_t *rows = mem_alloc(examples->count, sizeof(uint32_t));
	int balance = 0;

	for (size_t i = 0; i < examples->count; i++)
	{
		rows[i] = (uint32_t) i;
		examples->items[i].shape = hash64(&examples->items[i].shape, sizeof(uint64_t), seed);
	}
	qsort_r(rows, examples->count, sizeof(uint32_t), compare_examples, examples->items);
	for (size_t label = 0, first = 0; label < (size_t) labels; first += counts[label++])
		if (counts[label] > 0)
			balance +=
				hold_out_class(examples->items, rows + first, counts[label], held_out) ? 1 : -1;
	if (balance < 0)
		memset(held_out, 0, examples->count);
	mem_free(rows);
	return held_out;
}

/* Parts sibling views, so that any run of rows is a fair sample. */
static void
shuffle(Examples *examples, uint64_t seed)
{
	Rng rng = {seed};

	for (size_t i = examples->count; i > 1; i--)
	{
		Example *other = &examples->items[rng_below(&rng, i)], last = examples->items[i - 1];

		examples->items[i - 1] = *other;
		*other = last;
	}
}

TrainingSet
examples_finish(Examples *examples, int labels, uint32_t *counts, uint64_t seed)
{
	TrainingSet set = {examples->count, examples->dim, .half = examples->half,
					   .values = examples->values};
	uint32_t *class_of = mem_alloc(labels, sizeof(uint32_t));

	shuffle(examples, seed);
	memset(counts, 0, labels * sizeof(uint32_t));
	for (size_t i = 0; i < set.rows; i++)
		counts[examples->items[i].label]++;
	for (int label = 0; label < labels; label++)
		class_of[label] = counts[label] > 0 ? set.classes++ : 0;
	set.held_out = hold_out(examples, labels, counts, seed);

	uint32_t *classes = mem_alloc(set.rows, sizeof(uint32_t));
	uint64_t *offsets = mem_alloc(set.rows, sizeof(uint64_t));

	for (size_t i = 0; i < set.rows; i++)
	{
		classes[i] = class_of[examples->items[i].label];
		offsets[i] = examples->items[i].offset;
	}
	set.labels = classes;
	set.offsets = offsets;
	mem_free(class_of);
	mem_free(examples->items);
	return set;
}

void
training_set_free(const TrainingSet *set)
{
	mem_free(set->labels);
	mem_free(set->held_out);
	mem_free(set->offsets);
}
