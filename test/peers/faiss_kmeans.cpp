#include "faiss_kmeans.h"

#include <faiss/Clustering.h>
#include <faiss/IndexFlat.h>

void
faiss_kmeans(const float *rows, size_t count, int dim, int words, int iterations, float *errors)
{
	faiss::Clustering clustering(dim, words);
	faiss::IndexFlatL2 index(dim);

	clustering.niter = iterations;
	clustering.min_points_per_centroid = 1;
	clustering.max_points_per_centroid = static_cast<int>(count);
	clustering.train(static_cast<int64_t>(count), rows, index);
	for (int i = 0; i < iterations; i++)
		errors[i] = clustering.iteration_stats[i].obj / static_cast<float>(count);
}
