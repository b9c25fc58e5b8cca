#include "feature/detect/hessian_laplace.h"

#include "base/simd.h"

void
Kernel(hessian_determinants)(const Image *image, Image *out)
{
	ptrdiff_t width = image->width, area = (ptrdiff_t) image_area(image);
	const float *restrict l = image->pixels;
	float *restrict to = out->pixels;

	for (ptrdiff_t i = width + 1; i < area - width - 1; i++)
	{
		float xx = l[i - 1] + l[i + 1] - 2 * l[i], yy = l[i - width] + l[i + width] - 2 * l[i];
		float xy = (l[i + width + 1] - l[i + width - 1] - l[i - width + 1] + l[i - width - 1]) / 4;

		to[i] = xx * yy - xy * xy;
	}
	memset(to, 0, width * sizeof(float));
	memset(to + area - width, 0, width * sizeof(float));
	for (ptrdiff_t i = 0; i < area; i += width)
		to[i] = to[i + width - 1] = 0;
}

/* Of equal neighbours, as at the centre of a symmetric blob, the first counts. */
int
Kernel(row_maxima)(const Image *image, int y, float threshold, int *columns)
{
	ptrdiff_t width = image->width;
	int count = 0;

	for (int x = 1; x < width - 1; x += LANES)
	{
		const float *at = image_row(image, y) + x;
		int left = (int) width - 1 - x;
		vf centre = vf_load_some(at, left);
		vf before = vf_max(vf_load_some(at - 1, left), vf_set(threshold));
		vf after = vf_load_some(at + 1, left);

		for (int dx = -1; dx <= 1; dx++)
		{
			before = vf_max(before, vf_load_some(at - width + dx, left));
			after = vf_max(after, vf_load_some(at + width + dx, left));
		}
		for (uint32_t lanes = vi_bits((centre > before) & (centre >= after)); lanes;
			 lanes &= lanes - 1)
			columns[count++] = x + __builtin_ctz(lanes);
	}
	return count;
}
