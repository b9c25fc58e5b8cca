#include "encoder/adapt.h"

#include "codebook/discriminant.h"
#include "encoder/embed.h"
#include "encoder/encoder_train.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

#define MOST_ROWS 8192

/*
 * Ridges, in mean variances, and the share of the mean that is taken off. They were chosen with
 * AMPLE_ROWS of PSB's training meshes, on other classes of that split. Fewer rows get less say.
 */
#define AMPLE_ROWS 600
#define LIBRARY_RIDGE 30
#define CLASS_RIDGE 1
#define CENTRING 0.5F

/*
 * Chosen in the same way. A lower threshold helps the labelled classes more, but draws the shapes
 * of other classes apart.
 */
#define FEWEST_FOR_PROTOTYPE 3
#define PULL_STRENGTH 0.4F
#define STRANGERS_LEFT 0.85

static float
trust(size_t rows)
{
	return (float) CLAMP(rows, 1, AMPLE_ROWS) / AMPLE_ROWS;
}

static void
embed_rows(const Encoder *base, const Corpus *corpus, Matrix *vectors)
{
	for (size_t row = 0; row < vectors->rows; row++)
	{
		ScratchMark mark = scratch_mark();

		report_progress("embedding", row, vectors->rows);

		ShapeVec vec = encoder_embed(base, corpus_input(corpus, row));

		shapevec_floats(&vec, matrix_row(vectors, row));
		scratch_release(mark);
	}
}

/* With no labels, the whole library counts as one class. The result is from mem_alloc(). */
static uint64_t *
classes_of(const Corpus *corpus, size_t rows)
{
	uint64_t *classes = mem_alloc(rows, sizeof(uint64_t));

	for (size_t row = 0; row < rows; row++)
		classes[row] = corpus->classes ? corpus->rows[row].label : NO_CLASS + 1;
	return classes;
}

typedef struct Mapped
{
	const Matrix *vectors;
	const Whitening *map;
} Mapped;

static void
get_mapped(const void *source, size_t row, float *out)
{
	const Mapped *rows = source;

	whiten(rows->map, matrix_row(rows->vectors, row), out);
}

static void
learn_pull(const Matrix *vectors, const uint64_t *classes, float say, Adapter *adapter)
{
	ClassedRows rows = {vectors->rows, vectors->cols, classes, get_mapped,
						&(Mapped){vectors, &adapter->map}};
	uint64_t owners[MOST_PROTOTYPES];

	adapter->prototypes = prototypes_train(&rows, FEWEST_FOR_PROTOTYPE, owners);
	adapter->pull = (Pull){PULL_STRENGTH * say,
						   stranger_cosine(&rows, &adapter->prototypes, owners, STRANGERS_LEFT)};
}

Bytes
encoder_adapt(const Corpus *corpus, size_t memory)
{
	Encoder *encoder = encoder_from_base(ADAPTED_ENCODER);
	size_t rows = MIN(corpus->count, MOST_ROWS), dim = encoder->dim;
	size_t needed =
		(2 * rows + 6 * dim) * dim * sizeof(float) + corpus->capacity * sizeof(CorpusRow);

	require_training_memory(needed, memory, "training this encoder", "train on fewer rows");
	spill_shrink(corpus->values, memory - needed);

	Matrix vectors = {rows, (int) dim, mem_alloc(rows * dim, sizeof(float))};
	Matrix damping = {dim, (int) dim, mem_alloc(dim * dim, sizeof(float))};
	float *centre = mem_zero(dim, sizeof(float));

	embed_rows(encoder, corpus, &vectors);

	uint64_t *classes = classes_of(corpus, rows);
	float say = trust(within_covariance(&vectors, classes, &damping));

	covariance_to_damping(&damping, (corpus->classes ? CLASS_RIDGE : LIBRARY_RIDGE) / say, 1);
	for (size_t row = 0; row < rows; row++)
		Kernel(add_scaled)(centre, CENTRING * trust(rows) / (float) rows, matrix_row(&vectors, row),
						   dim);
	encoder->adapter = (Adapter){whitening_from_axes(&damping, centre), {0, (int) dim}};
	mem_free(damping.data);
	if (corpus->classes)
		learn_pull(&vectors, classes, say, &encoder->adapter);
	mem_free(classes);
	mem_free(vectors.data);
	return encoder_encode(encoder);
}
