#include "feature/orientation.h"

#include "feature/gradient_grid.h"

/* The Gaussian window of the orientation histogram, in scales. The grid spans 3 on each side. */
#define ORIENTATION_WINDOW 1.5F

void
Kernel(orientation_histogram)(const Image *image, Keypoint point, float *bins)
{
	Gradients gradients;
	float weights[GRID];

	/* One for each column of the grid, so that no sum waits for the one before. */
	float partial[GRID][ORIENTATION_BINS + 2] = {0};

	point.angle = 0;
	sample_gradients(image, point, 6 * ORIENTATION_WINDOW * point.scale, &gradients);
	for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
		vf_store(weights + k * LANES, window((int) k, GRID / 6.0F));
	for (int row = 0; row < GRID; row++)
		for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
		{
			vf weight = gradients.magnitude[row][k] * weights[row] * vf_load(weights + k * LANES);
			vf place = gradients.turns[row][k] * ORIENTATION_BINS;
			vi bin = vi_from_float(place);
			vf next = weight * (place - vf_from_int(bin));

			weight -= next;
#pragma GCC unroll 1
			EACH_LANE(i)
			{
				partial[k * LANES + i][bin[i]] += weight[i];
				partial[k * LANES + i][bin[i] + 1] += next[i];
			}
		}
	memset(bins, 0, ORIENTATION_BINS * sizeof(float));
	for (int i = 0; i < GRID; i++)
	{
		partial[i][0] += partial[i][ORIENTATION_BINS];
		for (int bin = 0; bin < ORIENTATION_BINS; bin++)
			bins[bin] += partial[i][bin];
	}
}
