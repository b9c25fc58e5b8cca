#include "image/integral.h"

Integral
integral_image(const Image *image, int margin, double largest_box)
{
	int stride = ROUND_UP(image->width + 2 * margin + 1, 16);
	int rows = image->height + 2 * margin;
	float units = (float) CLAMP(floor(INT32_MAX / largest_box), 1, UINT16_MAX);
	uint32_t *sums = scratch_alloc((size_t) stride * (rows + 1), sizeof(uint32_t));
	ScratchMark mark = scratch_mark();
	float *line = scratch_zero(stride, sizeof(float));
	float *pixels = line + 1 + margin;

	memset(sums, 0, stride * sizeof(uint32_t));
	for (int y = 0; y < rows; y++)
	{
		uint32_t *above = sums + (ptrdiff_t) y * stride;

		memcpy(pixels, image_row_clamped(image, y - margin), image->width * sizeof(float));
		repeat_ends(pixels, image->width, margin);
		Kernel(integrate_row)(line, units, stride, above, above + stride);
	}
	scratch_release(mark);
	return (Integral){sums + (ptrdiff_t) margin * stride + margin, stride, 1 / units};
}
