#include "learn/labelled_rows.h"

#include "base/digest.h"
#include "learn/examples.h"
#include "linalg/vector.h"

/* Meshes and images leave most of the memory to the examples that are made of them. */
#define INPUTS_SHARE 4

LabelledRows *
labelled_rows_create(InputKind kind, size_t memory)
{
	LabelledRows rows = {memory,
						 corpus_create(kind, kind == INPUT_VECTOR ? memory : memory / INPUTS_SHARE),
						 .labels.most = MAX_CLASSES, .lengths = {INFINITY, 0}};

	return mem_copy(&rows, 1, sizeof(rows));
}

/* The list of rows doubles as it grows, and the labels are copied once. */
size_t
labelled_rows_bytes(const LabelledRows *rows)
{
	return 2 * (rows->count * sizeof(CorpusRow) + rows->labels.text_bytes);
}

/* In scratch memory. */
static Bytes
vector_numbers(LabelledRows *rows, const ShapeVec *vec)
{
	Bytes numbers = example_numbers(vec);

	if (vec->encoder == 0)
	{
		const float *x = (const float *) numbers.data;
		float length = sqrtf(Kernel(dot)(x, x, vec->dim));

		rows->lengths =
			(LengthRange){MIN(rows->lengths.least, length), MAX(rows->lengths.most, length)};
	}
	return numbers;
}

void
labelled_rows_add(LabelledRows *rows, Bytes value, const char *label, const char *shape_id)
{
	Corpus *corpus = rows->corpus;
	int number = label_set_add(&rows->labels, label);

	if (corpus->kind == INPUT_VECTOR)
	{
		ShapeVec vec = shapevec_open(value);

		if (rows->vectors.dim == 0)
			rows->vectors = (ShapeVec){vec.encoder, vec.subject, vec.dim};
		shapevec_check_alike(&rows->vectors, &vec, "train on");
		if (shapevec_is_blank(&vec))
			return;
		value = vector_numbers(rows, &vec);
	}
	rows->count++;

	/* While the list doubles, the old copy is there too. */
	size_t taken = labelled_rows_bytes(rows) + rows->count * sizeof(CorpusRow);

	if (taken > rows->memory)
		return;
	spill_shrink(corpus->values, rows->memory - taken);
	corpus_add(corpus, value, number, shape_id ? hash64(shape_id, strlen(shape_id), 0) | 1 : 0);
}

void
labelled_rows_sort(LabelledRows *rows)
{
	int *places = mem_alloc(rows->labels.count, sizeof(int));

	for (int i = 0; i < rows->labels.count; i++)
	{
		places[rows->labels.entries[i].number] = i;
		rows->labels.entries[i].number = i;
	}
	for (size_t i = 0; i < rows->corpus->count; i++)
		rows->corpus->rows[i].label = places[rows->corpus->rows[i].label];
	corpus_sort(rows->corpus);
	mem_free(places);
}
