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

/* With no labels, the whole library counts as one class. */
static void
learn_damping(const Corpus *corpus, const Matrix *vectors, Matrix *out)
{
	uint64_t *classes = mem_alloc(vectors->rows, sizeof(uint64_t));

	for (size_t row = 0; row < vectors->rows; row++)
		classes[row] = corpus->classes ? corpus->rows[row].label : NO_CLASS + 1;

	size_t freedom = within_covariance(vectors, classes, out);

	covariance_to_damping(out, (corpus->classes ? CLASS_RIDGE : LIBRARY_RIDGE) / trust(freedom), 1);
	mem_free(classes);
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
	learn_damping(corpus, &vectors, &damping);
	for (size_t row = 0; row < rows; row++)
		Kernel(add_scaled)(centre, CENTRING * trust(rows) / (float) rows, matrix_row(&vectors, row),
						   dim);
	mem_free(vectors.data);
	encoder->adapter = whitening_from_axes(&damping, centre);
	mem_free(damping.data);
	return encoder_encode(encoder);
}
