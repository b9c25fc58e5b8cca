#include "feature/depth_view.h"

#include "base/simd.h"

void
Kernel(summarise_row)(const float *row, int width, float middle, RowSummary *out)
{
	vf powers[SILHOUETTE_ORDER + 1] = {0};
	vf nearest = vf_set(-INFINITY), farthest = {0};

	*out = (RowSummary){.left = width, .right = -1};
	for (int x = 0; x < width; x += LANES)
	{
		vf distance = vf_load_some(row + x, width - x);
		vi present = distance > 0;
		uint32_t bits = vi_bits(present);

		if (!bits)
			continue;

		vf offset = vf_from_int(vi_iota() + x) - middle, power = vf_keep(present, vf_set(1));

		out->left = MIN(out->left, x + __builtin_ctz(bits));
		out->right = x + 31 - __builtin_clz(bits);
		nearest = vf_max(nearest, vf_select(present, -distance, nearest));
		farthest = vf_max(farthest, distance);
		for (int k = 0; k <= SILHOUETTE_ORDER; k++, power *= offset)
			powers[k] += power;
	}
	if (out->right < 0)
		return;
	out->nearest = -vf_largest(nearest);
	out->farthest = vf_largest(farthest);
	for (int k = 0; k <= SILHOUETTE_ORDER; k++)
		out->powers[k] = vf_sum(powers[k]);
}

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
