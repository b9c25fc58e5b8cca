#include "feature/detect/surf.h"

#define MIXED_WEIGHT 0.9F

void
Kernel(hessian_row)(const Integral *integral, int lobe, int y, int width, float *restrict out)
{
	const Integral sums = *integral;
	int inner = lobe / 2;
	int outer = inner + lobe;
	float unit = sums.unit / (9 * (float) lobe * (float) lobe);

	for (int x = 0; x < width; x++)
	{
		int left = x - lobe + 1;
		int top = y - lobe + 1;

		/* Lobes of 1, -2 and 1 are the whole less three times the middle. */
		int32_t xx = integral_box(&sums, x - outer, top, x + outer + 1, y + lobe) -
					 3 * integral_box(&sums, x - inner, top, x + inner + 1, y + lobe);
		int32_t yy = integral_box(&sums, left, y - outer, x + lobe, y + outer + 1) -
					 3 * integral_box(&sums, left, y - inner, x + lobe, y + inner + 1);
		int32_t xy = integral_box(&sums, x - lobe, y - lobe, x, y) +
					 integral_box(&sums, x + 1, y + 1, x + lobe + 1, y + lobe + 1) -
					 integral_box(&sums, x + 1, y - lobe, x + lobe + 1, y) -
					 integral_box(&sums, x - lobe, y + 1, x, y + lobe + 1);
		float mixed = MIXED_WEIGHT * (float) xy;

		out[x] = ((float) xx * (float) yy - mixed * mixed) * (unit * unit);
	}
}
