/* Faiss's exact search by Euclidean distance. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

	/* Replaces the one index. */
	void faiss_flat_index(const float *rows, size_t count, int dim);

	/* Writes k rows for each query. */
	void faiss_flat_search(const float *queries, size_t count, int k, int64_t *found);

#ifdef __cplusplus
}
#endif
