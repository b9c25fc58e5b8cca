#include "catalog/pair_bins.h"

#include "base/simd.h"

#define PARALLEL 0.996F /* the cosine of 5 degrees */

/* Rises by 2^23 as a positive number doubles, and nearly as its logarithm in between. */
static inline int32_t
float_order(float number)
{
	int32_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return bits;
}

static inline int32_t
slant_of(float cosine)
{
	return MIN((int32_t) (MIN(cosine, 1.0F) * SLANTS), SLANTS - 1);
}

/* Bins of about 15 degrees, whose borders avoid the angles that designers choose. */
static inline int32_t
bend_of(float cosine)
{
	return (cosine > 0.139F) + (cosine > 0.391F) + (cosine > 0.602F) + (cosine > 0.788F) +
		   (cosine > 0.917F) + (cosine > 0.985F);
}

/* Negative if the table has no place for it. */
static inline int32_t
gap_of(float gap, float distance)
{
	int32_t place = float_order(gap) - float_order(1) + (GAP_ROWS << GAP_BITS);
	int32_t row = place >> GAP_BITS, column = (float_order(distance) - float_order(gap)) >> 23;
	uint32_t bin = (uint32_t) (row * GAP_COLUMNS + CLAMP(column, 0, GAP_COLUMNS - 1));

	return place > 0 && row < GAP_ROWS - 1
			   ? (int32_t) (bin << GAP_BITS) | (place & ((1 << GAP_BITS) - 1))
			   : -1;
}

void
Kernel(file_pairs)(const PairPoints *restrict points, int offset, PairBins *restrict out)
{
	const float(*c)[2 * PAIR_POINTS] = points->columns;

	for (int i = 0, j = offset; i < points->count; i++, j++)
	{
		float x = c[0][j] - c[0][i], y = c[1][j] - c[1][i], z = c[2][j] - c[2][i];
		float squared = x * x + y * y + z * z + 1e-20F, distance = sqrtf(squared);
		float a = fabsf(x * c[3][i] + y * c[4][i] + z * c[5][i]);
		float b = fabsf(x * c[3][j] + y * c[4][j] + z * c[5][j]);
		float bend = fabsf(c[3][i] * c[3][j] + c[4][i] * c[4][j] + c[5][i] * c[5][j]);
		float inverse = 1 / distance;
		int32_t low = slant_of(MIN(a, b) * inverse), high = slant_of(MAX(a, b) * inverse);
		int32_t row = DISTANCE_ROWS + ((float_order(squared) - float_order(1)) >> 22);
		int32_t bin = row * ANGLE_COLUMNS + (high * (high + 1) / 2 + low) * BENDS + bend_of(bend);

		out->bins[i] = (uint32_t) row < DISTANCE_ROWS ? bin : NO_BIN;
		out->gaps[i] = gap_of(bend > PARALLEL ? (a + b) / 2 : 0, distance);
	}
	out->gap_count = 0;
	for (int i = 0; i < points->count; i += LANES)
	{
		vi gaps = vi_load(out->gaps + i);

		out->gap_count += vi_store_chosen(out->gaps + out->gap_count, gaps,
										  vi_bits((gaps >= 0) & (vi_iota() + i < points->count)));
	}
}

BinSums
Kernel(compare_bins)(Bins bins)
{
	int32_t lowest = 0, shortfall = 0, surplus = 0, total = 0, sum = 0;
	uint32_t squares = 0; /* only those of a row are used, and they fit */

	for (int i = 0; i < bins.count && bins.spill < UINT8_MAX; i++)
		lowest = MAX(lowest, bins.whole[i] - bins.spill);
	for (int i = 0; i < bins.count; i++)
	{
		int32_t weight = bins.weights[i], more = MAX(bins.whole[i], lowest) - bins.piece[i];

		shortfall += weight * CLAMP(-more - bins.lift, 0, MAX_SHORTFALL);
		surplus += weight * CLAMP(more + bins.lift, 0, MAX_SURPLUS);
		total += weight;
		sum += weight * more;
		squares += (uint32_t) (weight * more * more);
	}
	return (BinSums){shortfall, surplus, fmax(squares - (double) sum * sum / MAX(total, 1), 0)};
}
