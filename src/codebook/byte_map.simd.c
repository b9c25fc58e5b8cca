#include "codebook/byte_map.h"

#include "base/simd.h"

/* By Cauchy and Schwarz, so many products sum to under 2^15 * 2^7 * 2^8, which fits in a lane. */
#define SAFE_TERMS (1 << 16)

void
Kernel(dot_bytes_narrow)(const int8_t *bytes, const int16_t *const numbers[BYTE_MAP_BATCH],
						 size_t n, int64_t out[BYTE_MAP_BATCH])
{
	const size_t step = sizeof(vi) / sizeof(int16_t);
	size_t i = 0;

	memset(out, 0, BYTE_MAP_BATCH * sizeof(int64_t));
	while (i + step <= n)
	{
		vi sums[BYTE_MAP_BATCH] = {0};

		for (size_t end = MIN(n, i + SAFE_TERMS); i + step <= end; i += step)
			UNROLLED for (int v = 0; v < BYTE_MAP_BATCH; v++) sums[v] =
				vi_dot16(sums[v], vi_load_bytes(bytes + i), vi_load(numbers[v] + i));
		UNROLLED for (int v = 0; v < BYTE_MAP_BATCH; v++) out[v] += vi_sum(sums[v]);
	}
	for (; i < n; i++)
		for (int v = 0; v < BYTE_MAP_BATCH; v++)
			out[v] += (int64_t) bytes[i] * numbers[v][i];
}
