/* k-means in Faiss. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C"
{
#endif

	/* Writes the mean squared error at the start of each iteration. */
	void faiss_kmeans(const float *rows, size_t count, int dim, int words, int iterations,
					  float *errors);

#ifdef __cplusplus
}
#endif
