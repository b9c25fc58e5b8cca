#include "feature/depth_view.h"

#include "base/simd.h"

void
Kernel(raise_row)(const float *row, int width, Relief relief, float *out)
{
	for (int x = 0; x < width; x++)
	{
		float height = (relief.base - row[x]) * relief.gain;

		height = MAX(height, relief.least);
		out[x] = row[x] > 0 ? height : 0;
	}
}

void
Kernel(sample_line)(const Image *image, const float start[2], const float step[2], int count,
					float *out)
{
	vf last_x = vf_set((float) image->width - 1), last_y = vf_set((float) image->height - 1);

	for (int i = 0; i < count; i += LANES)
	{
		vf along = vf_from_int(vi_iota() + i);
		vf x = start[0] + along * step[0], y = start[1] + along * step[1];
		vi inside = (x > 0) & (y > 0) & (x < last_x) & (y < last_y);
		vf value = {0};

		if (vi_bits(inside))
		{
			vi column = inside & vi_from_float(x), row = inside & vi_from_float(y);
			vi at = row * image->width + column;
			vf fx = x - vf_from_int(column), fy = y - vf_from_int(row);
			vf top = vf_gather(image->pixels, at), bottom = vf_gather(image_row(image, 1), at);

			top += fx * (vf_gather(image->pixels + 1, at) - top);
			bottom += fx * (vf_gather(image_row(image, 1) + 1, at) - bottom);
			value = vf_keep(inside, top + fy * (bottom - top));
		}
		vf_store_some(out + i, value, count - i);
	}
}
