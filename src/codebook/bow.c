#include "codebook/encoding.h"

#include "linalg/vector.h"

static const Option options[] = {WORD_OPTIONS("4096"), {0}};

static size_t
length(size_t words, size_t dim)
{
	return words;
}

static void
encode(const Codebook *codebook, const Matrix *descriptors, float *out)
{
	ScratchMark mark = scratch_mark();
	int *nearest = scratch_alloc(descriptors->rows, sizeof(int));

	nearest_centres(codebook, descriptors, nearest);
	memset(out, 0, codebook->words * sizeof(float));
	for (size_t r = 0; r < descriptors->rows; r++)
		out[nearest[r]]++;
	Kernel(signed_sqrt)(out, codebook->words);
	Kernel(normalise)(out, codebook->words);
	scratch_release(mark);
}

const Encoding bow_encoding = {"bow", options, false, train_centres, length, encode};
