#include "encoder/corpus.h"

#include "base/digest.h"
#include "sensor/sensor.h"

#include <stdlib.h>

#define QUICK_ROWS 65536

/* Rows whose hashes agree above `bit`. */
typedef struct Range
{
	size_t first, end;
	uint64_t bit;
} Range;

Corpus *
corpus_create(InputKind kind, size_t memory)
{
	Corpus corpus = {.kind = kind, .values = spill_create(memory)};

	return mem_copy(&corpus, 1, sizeof(corpus));
}

void
corpus_free(Corpus *corpus)
{
	spill_free(corpus->values);
	mem_free(corpus->rows);
	mem_free(corpus);
}

/* Only an image with no camera has to be looked at. */
static bool
is_scan(Bytes value)
{
	ScratchMark mark = scratch_mark();
	DepthImage depth = depth_decode_header(value);

	if (depth.projection == PROJECTION_UNKNOWN)
		depth = depth_decode(value);

	bool scan = depth_is_scan(&depth);

	scratch_release(mark);
	return scan;
}

void
corpus_add(Corpus *corpus, Bytes value, uint64_t label, uint64_t group)
{
	corpus->scans += corpus->kind == INPUT_DEPTH && is_scan(value);
	corpus->rows = mem_grow(corpus->rows, &corpus->capacity, corpus->count + 1, sizeof(CorpusRow));
	corpus->rows[corpus->count++] = (CorpusRow){
		.hash = hash64(value.data, value.size, 0),
		.offset = spill_append(corpus->values, value.data, value.size),
		.label = label,
		.group = group,
		.size = (uint32_t) value.size,
	};
}

static int
compare_rows(const void *left, const void *right)
{
	const CorpusRow *a = left, *b = right;

	if (a->hash != b->hash)
		return a->hash < b->hash ? -1 : 1;
	if (a->label != b->label)
		return a->label < b->label ? -1 : 1;
	return (a->group > b->group) - (a->group < b->group);
}

/* qsort() cannot be cancelled, so long ranges are first split on the bits of their hashes. */
void
corpus_sort(Corpus *corpus)
{
	Range pending[65] = {{0, corpus->count, UINT64_C(1) << 63}};
	CorpusRow *rows = corpus->rows;

	for (int depth = corpus->count > 0; depth-- > 0;)
	{
		size_t first = pending[depth].first, end = pending[depth].end, split = first;
		uint64_t bit = pending[depth].bit;

		check_interrupts();
		if (end - first <= QUICK_ROWS || bit == 0)
		{
			qsort(rows + first, end - first, sizeof(CorpusRow), compare_rows);
			continue;
		}
		for (size_t i = first; i < end; i++)
			if (!(rows[i].hash & bit))
			{
				CorpusRow kept = rows[split];

				rows[split++] = rows[i];
				rows[i] = kept;
			}
		pending[depth++] = (Range){first, split, bit / 2};
		pending[depth++] = (Range){split, end, bit / 2};
	}
}

Input
corpus_input(const Corpus *corpus, size_t row)
{
	const CorpusRow *entry = &corpus->rows[row];
	void *buffer = scratch_alloc(entry->size, 1);

	return (Input){corpus->kind,
				   {spill_read(corpus->values, entry->offset, entry->size, buffer), entry->size}};
}
