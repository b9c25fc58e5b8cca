#include "codebook/byte_map.h"

#include "base/simd.h"

/* By Cauchy and Schwarz, so many products sum to under 2^15 * 2^7 * 2^8, which fits in a lane. */
#define SAFE_TERMS (1 << 16)

int64_t
Kernel(dot_bytes_narrow)(const int8_t *bytes, const int16_t *numbers, size_t n)
{
	const size_t step = sizeof(vi) / sizeof(int16_t);
	int64_t total = 0;
	size_t i = 0;

	while (i + 4 * step <= n)
	{
		vi sums[4] = {0};

		for (size_t end = MIN(n, i + SAFE_TERMS); i + 4 * step <= end;)
			for (int c = 0; c < 4; c++, i += step)
				sums[c] = vi_dot16(sums[c], vi_load_bytes(bytes + i), vi_load(numbers + i));
		total += vi_sum(sums[0] + sums[1] + sums[2] + sums[3]);
	}
	for (; i < n; i++)
		total += (int64_t) bytes[i] * numbers[i];
	return total;
}
