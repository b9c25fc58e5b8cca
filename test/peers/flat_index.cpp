#include "flat_index.h"

#include <faiss/IndexFlat.h>

static faiss::IndexFlatL2 flat;

void
faiss_flat_index(const float *rows, size_t count, int dim)
{
	flat = faiss::IndexFlatL2(dim);
	flat.add(count, rows);
}

void
faiss_flat_search(const float *queries, size_t count, int k, int64_t *found)
{
	std::vector<float> distances(count * k);

	flat.search(count, queries, k, distances.data(), found);
}
