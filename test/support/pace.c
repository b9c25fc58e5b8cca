#include "support/pace.h"

#include <vl/gmm.h>

#include "support/shapes.h"

#define SIDE 256
#define WORDS 128
#define DIM 128
#define SAMPLES_PER_VIEW 500

static Image
grey_view(uint64_t seed)
{
	DepthImage depth = generated_view(seed, SIDE);

	return vlfeat_grey(&depth);
}

Pace
pace_create(int count)
{
	Pace pace = {count, mem_alloc((size_t) count, sizeof(Image))};
	Matrix sample = {0, DIM, mem_alloc((size_t) count * SAMPLES_PER_VIEW, DIM * sizeof(float))};
	VlGMM *gmm = vl_gmm_new(VL_TYPE_FLOAT, DIM, WORDS);

	for (int i = 0; i < count; i++)
	{
		pace.views[i] = grey_view((uint64_t) i + 1);

		Matrix all = vlfeat_dense_sift(&pace.views[i]);

		for (size_t row = 0; row < all.rows; row += all.rows / SAMPLES_PER_VIEW + 1)
			memcpy(matrix_row(&sample, sample.rows++), matrix_row(&all, row), DIM * sizeof(float));
	}
	vl_gmm_set_max_num_iterations(gmm, 5);
	vl_gmm_cluster(gmm, sample.data, sample.rows);
	pace.gaussians = (Gaussians){WORDS, DIM, vl_gmm_get_means(gmm), vl_gmm_get_covariances(gmm),
								 vl_gmm_get_priors(gmm)};
	return pace;
}

void
pace_run(void *arg)
{
	const Pace *pace = arg;

	for (int i = 0; i < pace->count; i++)
	{
		Matrix descriptors = vlfeat_dense_sift(&pace->views[i]);

		mem_free(vlfeat_fisher(&pace->gaussians, &descriptors));
		mem_free(descriptors.data);
	}
}
