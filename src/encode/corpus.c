#include "encode/corpus.h"

#include "base/digest.h"

#include <stdlib.h>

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

void
corpus_add(Corpus *corpus, Bytes value, uint64_t label, uint64_t group)
{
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

void
corpus_sort(Corpus *corpus)
{
	if (corpus->count > 0)
		qsort(corpus->rows, corpus->count, sizeof(CorpusRow), compare_rows);
}

Input
corpus_input(const Corpus *corpus, size_t row)
{
	const CorpusRow *entry = &corpus->rows[row];
	void *buffer = scratch_alloc(entry->size, 1);

	return (Input){corpus->kind,
				   {spill_read(corpus->values, entry->offset, entry->size, buffer), entry->size}};
}
