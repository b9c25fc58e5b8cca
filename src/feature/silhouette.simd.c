#include "feature/silhouette.h"

#include "base/simd.h"

void
Kernel(summarise_row)(const float *row, int width, float middle, RowSummary *out)
{
	WideSum powers[SILHOUETTE_ORDER + 1];
	vf nearest = vf_set(-INFINITY), farthest = {0};
	int left = width, right = -1;

	UNROLLED_FOR(int k = 0; k <= SILHOUETTE_ORDER; k++)
		UNROLLED_FOR(int p = 0; p < WIDE_PARTS; p++)
			powers[k].parts[p] = vf_set(0);
	for (int x = 0; x < width; x += WIDEST_LANES)
	{
		vf distances[WIDE_PARTS];
		uint32_t bits = 0;

		UNROLLED_FOR(int p = 0, at = x; p < WIDE_PARTS; p++, at += LANES)
		{
			distances[p] = at < width ? vf_load_some(row + at, width - at) : vf_set(0);
			bits |= vi_bits(distances[p] > 0) << (at - x);
		}
		if (!bits)
			continue;
		left = MIN(left, x + __builtin_ctz(bits));
		right = x + 31 - __builtin_clz(bits);
		UNROLLED_FOR(int p = 0; p < WIDE_PARTS; p++)
		{
			vi present = distances[p] > 0;
			vf offset = vf_from_int(vi_iota() + (x + p * LANES)) - middle;
			vf power = vf_keep(present, vf_set(1));

			nearest = vf_max(nearest, vf_select(present, -distances[p], vf_set(-INFINITY)));
			farthest = vf_max(farthest, distances[p]);
			UNROLLED_FOR(int k = 0; k <= SILHOUETTE_ORDER; k++, power *= offset)
				powers[k].parts[p] += power;
		}
	}
	*out = (RowSummary){left, right};
	if (right < 0)
		return;
	out->nearest = -vf_largest(nearest);
	out->farthest = vf_largest(farthest);
	UNROLLED_FOR(int k = 0; k <= SILHOUETTE_ORDER; k++)
		out->powers[k] = wide_total(powers[k]);
}
