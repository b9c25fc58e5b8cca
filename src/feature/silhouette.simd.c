#include "feature/silhouette.h"

#include "base/simd.h"

void
Kernel(summarise_row)(const float *row, int width, float middle, RowSummary *out)
{
	WideSum powers[SILHOUETTE_ORDER + 1] = {0};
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
			wide_add(&powers[k], x, power);
	}
	if (out->right < 0)
		return;
	out->nearest = -vf_largest(nearest);
	out->farthest = vf_largest(farthest);
	for (int k = 0; k <= SILHOUETTE_ORDER; k++)
		out->powers[k] = wide_total(powers[k]);
}
