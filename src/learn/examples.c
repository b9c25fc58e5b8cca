#include "learn/examples.h"

#include "base/digest.h"
#include "base/random.h"
#include "learn/method/byte_rows.h"
#include "linalg/vector.h"

#define HELD_OUT_ONE_IN 5
#define SHORT_ROW_BYTES 4096
#define LARGEST_HALF 65504

Bytes
example_numbers(const ShapeVec *vec)
{
	if (vec->kind == HALF_NUMBERS && vec->encoder != 0)
		return (Bytes){vec->values, vec->dim * sizeof(uint16_t)};

	float *floats = scratch_alloc(vec->dim, sizeof(float));

	shapevec_floats(vec, floats);
	if (vec->encoder == 0)
		return (Bytes){(const uint8_t *) floats, vec->dim * sizeof(float)};

	uint16_t *halves = scratch_alloc(vec->dim, sizeof(uint16_t));

	for (int i = 0; i < vec->dim; i++)
		if (fabsf(floats[i]) > LARGEST_HALF)
			fail(BAD_DATA, "cannot train on an encoder's vector with a number past %d",
				 LARGEST_HALF);
	Kernel(floats_to_halves)(floats, vec->dim, halves);
	return (Bytes){(const uint8_t *) halves, vec->dim * sizeof(uint16_t)};
}

Bytes
example_bytes(const ShapeVec *vec)
{
	float *floats = scratch_alloc(vec->dim, sizeof(float));
	uint8_t *row = scratch_alloc(byte_row_size(vec->dim), 1);

	shapevec_floats(vec, floats);
	Kernel(byte_row_pack)(floats, vec->dim, row);
	return (Bytes){row, byte_row_size(vec->dim)};
}

/* A row with no group is a shape of its own. */
void
examples_add(Examples *examples, const Corpus *corpus, size_t row, uint64_t offset)
{
	const CorpusRow *source = &corpus->rows[row];

	examples->items =
		mem_grow(examples->items, &examples->capacity, examples->count + 1, sizeof(Example));
	examples->items[examples->count++] =
		(Example){offset, source->group != 0 ? source->group : source->hash,
				  (uint32_t) source->label, (uint32_t) row};
}

static void
swap(Example *a, Example *b)
{
	Example kept = *a;

	check_interrupts();
	*a = *b;
	*b = kept;
}

/* A stable counting sort, in place. Each row's number gives way to its place. */
static void
sort_by_row(Examples *examples)
{
	Example *items = examples->items;
	size_t rows = 0;

	for (size_t i = 0; i < examples->count; i++)
		rows = MAX(rows, (size_t) items[i].row + 1);

	uint32_t *next = mem_zero(rows + 1, sizeof(uint32_t));

	for (size_t i = 0; i < examples->count; i++)
		next[items[i].row + 1]++;
	for (size_t row = 0; row < rows; row++)
		next[row + 1] += next[row];
	for (size_t i = 0; i < examples->count; i++)
		items[i].row = next[items[i].row]++;
	mem_free(next);
	for (size_t i = 0; i < examples->count; i++)
		while (items[i].row != i)
			swap(&items[i], &items[items[i].row]);
}

/* The range of a class's shapes, each of which is a random number. */
typedef struct ShapeRange
{
	uint64_t least, most;
	size_t views_seen;
} ShapeRange;

/* The least shape is always held out, and the greatest never. */
static bool
is_held_out(ShapeRange *range, uint64_t shape)
{
	if (range->least == range->most)
		return range->views_seen++ % HELD_OUT_ONE_IN == 1;
	return shape <= MAX(range->least, UINT64_MAX / HELD_OUT_ONE_IN) && shape < range->most;
}

static bool *
hold_out(Examples *examples, int labels, const uint32_t *counts, uint64_t seed)
{
	bool *held_out = mem_zero(examples->count, sizeof(bool));
	ShapeRange *ranges = mem_alloc(labels, sizeof(ShapeRange));
	int balance = 0;

	for (int label = 0; label < labels; label++)
	{
		ranges[label] = (ShapeRange){UINT64_MAX, 0};
		balance += (counts[label] > 1) - (counts[label] == 1);
	}
	for (Example *item = examples->items; item < examples->items + examples->count; item++)
	{
		check_interrupts();
		item->shape = hash64(&item->shape, sizeof(item->shape), seed);
		ranges[item->label].least = MIN(ranges[item->label].least, item->shape);
		ranges[item->label].most = MAX(ranges[item->label].most, item->shape);
	}
	for (size_t i = 0; i < examples->count && balance >= 0; i++)
		held_out[i] = is_held_out(&ranges[examples->items[i].label], examples->items[i].shape);
	mem_free(ranges);
	return held_out;
}

/* Parts sibling views, so that any run of rows is a fair sample. */
static void
shuffle(Examples *examples, uint64_t seed)
{
	Rng rng = {seed};

	for (size_t i = examples->count; i > 1; i--)
		swap(&examples->items[rng_below(&rng, i)], &examples->items[i - 1]);
}

TrainingSet
examples_finish(Examples *examples, int labels, uint32_t *counts, uint64_t seed)
{
	TrainingSet set = {examples->count, examples->dim, .half = examples->half,
					   .values = examples->values, .bytes = examples->bytes};
	uint32_t *class_of = mem_alloc(labels, sizeof(uint32_t));

	sort_by_row(examples);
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

Spill *
training_set_rewrite(TrainingSet *set, Spill *values, const Scaling *scaling, size_t memory)
{
	size_t size = training_row_bytes(set), resident = spill_memory_used(values);

	if (!scaling->centres && (size > SHORT_ROW_BYTES || set->rows * size <= resident))
		return NULL;
	if (resident + set->rows * size > memory)
		spill_shrink(values, 0);

	ScratchMark mark = scratch_mark();
	Spill *copy = spill_create(memory - spill_memory_used(values));
	uint64_t *offsets = (uint64_t *) set->offsets;
	void *buffer = scratch_alloc(size, 1);

	for (size_t row = 0; row < set->rows; row++)
	{
		check_interrupts();
		memmove(buffer, training_row_stored(set, row, buffer), size);
		scaling_apply(scaling, buffer);
		offsets[row] = spill_append(copy, buffer, size);
	}
	scratch_release(mark);
	set->values = copy;
	return copy;
}

void
training_set_free(const TrainingSet *set)
{
	mem_free(set->labels);
	mem_free(set->held_out);
	mem_free(set->offsets);
}
