#include "codebook/codebook_io.h"

#include "codebook/gmm.h"
#include "linalg/stored.h"

void
write_codebook(Writer *writer, const Codebook *codebook)
{
	size_t size = (size_t) codebook->words * codebook->dim;

	write_array(writer, codebook->means, size, sizeof(float));
	if (codebook->variances)
	{
		write_array(writer, codebook->variances, size, sizeof(float));
		write_array(writer, codebook->priors, codebook->words, sizeof(float));
	}
	write_u32(writer, codebook->iterations);
	write_array(writer, codebook->trace, codebook->iterations, sizeof(float));
}

static const float *
read_positive(Reader *reader, size_t count)
{
	const float *values = read_floats(reader, count);

	for (size_t i = 0; i < count; i++)
		if (values[i] <= 0)
			reader_reject(reader, "a variance or prior is not positive");
	return values;
}

Codebook
read_codebook(Reader *reader, int words, int dim, bool mixture)
{
	Codebook codebook = {.words = words, .dim = dim};
	size_t size = (size_t) codebook.words * dim;

	codebook.means = read_floats(reader, size);
	if (mixture)
	{
		codebook.variances = read_positive(reader, size);
		codebook.priors = read_positive(reader, codebook.words);
	}
	codebook.iterations = read_int(reader, 0, MAX_ITERATIONS);
	codebook.trace = read_floats(reader, codebook.iterations);
	(mixture ? gmm_prepare : prepare_centres)(&codebook);
	return codebook;
}
