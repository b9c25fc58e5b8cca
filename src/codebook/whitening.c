#include "codebook/whitening.h"

#include "codebook/pca.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

size_t
whitening_bytes(int length, int dims)
{
	return (size_t) dims * (length * sizeof(uint16_t) + 2 * sizeof(float));
}

/* The axes are there twice while they are rounded to halves. */
size_t
whitening_memory(size_t rows, int length, int dims)
{
	return MAX(pca_memory(rows, length, dims),
			   pca_result_bytes(length, dims) + whitening_bytes(length, dims));
}

Whitening
whitening_from_axes(const Matrix *axes, const float *centre)
{
	size_t dims = axes->rows, length = axes->cols;
	uint16_t *halves = mem_alloc(dims * length, sizeof(uint16_t));
	float *offsets = mem_alloc(dims, sizeof(float));
	float *gains = mem_alloc(dims, sizeof(float));

	Kernel(floats_to_halves)(axes->data, dims * length, halves);
	Kernel(multiply_half)(halves, dims, centre, length, offsets);
	for (size_t d = 0; d < dims; d++)
		gains[d] = 1;
	return (Whitening){(int) dims, (int) length, halves, offsets, gains};
}

Whitening
whitening_train(const Sample *vectors, int dims, float power, Rng *rng)
{
	Pca pca = pca_train(vectors, dims, rng);
	Whitening whitening = whitening_from_axes(&pca.axes, pca.mean);
	float *gains = (float *) whitening.gains;

	for (int d = 0; d < dims; d++)
		gains[d] = pca.variances[d] > 0 ? powf(pca.variances[d], -power / 2) : 0;
	mem_free(pca.axes.data);
	return whitening;
}

void
whiten(const Whitening *whitening, const float *vector, float *out)
{
	Kernel(multiply_half)(whitening->axes, whitening->dims, vector, whitening->length, out);
	for (int d = 0; d < whitening->dims; d++)
		out[d] = whitening->gains[d] * (out[d] - whitening->offsets[d]);
	Kernel(normalise)(out, whitening->dims);
}

void
write_whitening(Writer *writer, const Whitening *whitening)
{
	write_array(writer, whitening->axes, (size_t) whitening->dims * whitening->length,
				sizeof(uint16_t));
	write_array(writer, whitening->offsets, whitening->dims, sizeof(float));
	write_array(writer, whitening->gains, whitening->dims, sizeof(float));
}

Whitening
read_whitening(Reader *reader, int dims, int length)
{
	Whitening whitening = {dims, length, read_halves(reader, (size_t) dims * length)};

	whitening.offsets = read_floats(reader, dims);
	whitening.gains = read_floats(reader, dims);
	return whitening;
}
