/* OpenCV's point-pair detector and ICP, on one thread, with coarser models than by default. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C"
{
#endif

	typedef struct SurfaceModel SurfaceModel;

	/* Each row is a point and its normal, here and below. */
	SurfaceModel *surface_model_train(const float *rows, size_t count);
	void surface_model_free(SurfaceModel *model);

	/* Refines up to `wanted` of the best poses, writes them as 4 x 4, and returns how many. */
	int surface_model_match(SurfaceModel *model, const float *rows, size_t count, int wanted,
							double (*poses)[16]);

#ifdef __cplusplus
}
#endif
