#include "codebook/encoding.h"

#include "linalg/vector.h"

static const Option options[] = {WORD_OPTIONS("256"), {0}};

static size_t
length(size_t words, size_t dim)
{
	return words * dim;
}

static void
encode(const Codebook *codebook, const Matrix *descriptors, float *out)
{
	size_t dim = codebook->dim, size = codebook->words * dim;
	ScratchMark mark = scratch_mark();
	int *nearest = scratch_alloc(descriptors->rows, sizeof(int));

	nearest_centres(codebook, descriptors, nearest);
	memset(out, 0, size * sizeof(float));
	for (size_t r = 0; r < descriptors->rows; r++)
		Kernel(add_difference)(out + nearest[r] * dim, matrix_row(descriptors, r),
							   codebook->means + nearest[r] * dim, dim);
	Kernel(signed_sqrt)(out, size);
	for (size_t at = 0; at < size; at += dim)
		Kernel(normalise)(out + at, dim);
	Kernel(normalise)(out, size);
	scratch_release(mark);
}

const Encoding vlad_encoding = {"vlad", options, false, train_centres, length, encode};
