#include "codebook/byte_map.h"

#include "base/simd.h"

/* By Cauchy and Schwarz, so many products sum to under 2^15 * 2^7 * 2^8, which fits in a lane. */
#define SAFE_TERMS (1 << 16)

/* Rows that are read side by side, as many as the registers have sums for, and how far ahead. */
#define ROWS (LANES == 16 ? 4 : 2)
#define BYTES_AHEAD 1024

#define STEP (sizeof(vi) / sizeof(int16_t))

/* Adds the terms from i to `end`, which is a whole number of steps further. */
SIMD_INLINE void
add_tile(const int8_t *const rows[ROWS], const int16_t *const numbers[BYTE_MAP_BATCH], size_t i,
		 size_t end, int64_t products[ROWS][BYTE_MAP_BATCH])
{
	vi sums[ROWS][BYTE_MAP_BATCH] = {0};

	for (; i < end; i += STEP)
		UNROLLED_FOR(int r = 0; r < ROWS; r++)
		{
			__builtin_prefetch(rows[r] + i + BYTES_AHEAD);
			UNROLLED_FOR(int v = 0; v < BYTE_MAP_BATCH; v++)
				sums[r][v] =
					vi_dot16(sums[r][v], vi_load_bytes(rows[r] + i), vi_load(numbers[v] + i));
		}
	UNROLLED_FOR(int r = 0; r < ROWS; r++)
		UNROLLED_FOR(int v = 0; v < BYTE_MAP_BATCH; v++)
			products[r][v] += vi_sum(sums[r][v]);
}

void
Kernel(multiply_bytes)(const ByteMap *map, const int16_t *const numbers[BYTE_MAP_BATCH],
					   int64_t (*products)[BYTE_MAP_BATCH])
{
	size_t length = map->length, whole = length - length % STEP;

	for (int first = 0; first < map->dims; first += ROWS)
	{
		const int8_t *rows[ROWS];
		int64_t tile[ROWS][BYTE_MAP_BATCH] = {0};

		for (int r = 0; r < ROWS; r++)
			rows[r] = map->weights + MIN(first + r, map->dims - 1) * length;
		for (size_t i = 0; i < whole; i += SAFE_TERMS)
			add_tile(rows, numbers, i, MIN(i + SAFE_TERMS, whole), tile);
		for (int r = 0; r < ROWS; r++)
			for (int v = 0; v < BYTE_MAP_BATCH; v++)
				for (size_t i = whole; i < length; i++)
					tile[r][v] += (int64_t) rows[r][i] * numbers[v][i];
		memcpy(products + first, tile, MIN(ROWS, map->dims - first) * sizeof(tile[0]));
	}
}
