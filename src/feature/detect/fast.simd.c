/* Every pixel is scored, with no early exit: on whole vectors of bytes that is the faster way. */
#include "feature/detect/fast.h"

#include "base/simd.h"

#define BYTES (4 * LANES)

typedef uint8_t vb __attribute__((vector_size(BYTES)));

static const int8_t wide_circle[16][2] = {
	{3, 0},  {3, 1},   {2, 2},   {1, 3},   {0, 3},  {-1, 3}, {-2, 2}, {-3, 1},
	{-3, 0}, {-3, -1}, {-2, -2}, {-1, -3}, {0, -3}, {1, -3}, {2, -2}, {3, -1},
};
static const int8_t fine_circle[8][2] = {
	{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1},
};

SIMD_INLINE vb
vb_load(const uint8_t *from)
{
	return (vb) vi_load(from);
}

SIMD_INLINE vb
vb_pick(bool larger, vb a, vb b)
{
#ifdef INTRINSIC
	typedef long long Raw __attribute__((vector_size(BYTES)));

	return (vb) (larger ? INTRINSIC(max_epu8)((Raw) a, (Raw) b)
						: INTRINSIC(min_epu8)((Raw) a, (Raw) b));
#else
	vb first = (vb) (larger ? a > b : a < b);

	return (a & first) | (b & ~first);
#endif
}

/*
 * The brightest level that some arc of count / 2 + 1 pixels stays above, or else the darkest that
 * one stays below. Runs of 2, 4 and 8 start at every other pixel; an arc adds one at either end.
 */
SIMD_INLINE vb
best_arc(bool bright, const vb *circle, int count, vb centre)
{
	int starts = count / 2;
	vb runs[8];
	vb longer[8];

	UNROLLED_FOR(ptrdiff_t i = 0; i < starts; i++)
		runs[i] = vb_pick(!bright, circle[2 * i], circle[2 * i + 1]);
	UNROLLED_FOR(int reach = 1; reach < starts / 2; reach *= 2)
	{
		UNROLLED_FOR(int i = 0; i < starts; i++)
			longer[i] = vb_pick(!bright, runs[i], runs[(i + reach) % starts]);
		UNROLLED_FOR(int i = 0; i < starts; i++)
			runs[i] = longer[i];
	}
	UNROLLED_FOR(int i = 0; i < starts; i++)
	{
		vb end =
			vb_pick(bright, circle[(2 * i + count - 1) % count], circle[(2 * i + starts) % count]);

		centre = vb_pick(bright, centre, vb_pick(!bright, runs[i], end));
	}
	return centre;
}

SIMD_INLINE vb
score(const uint8_t *pixels, ptrdiff_t stride, const int8_t offsets[][2], int count)
{
	vb centre = vb_load(pixels);
	vb circle[16];

	UNROLLED_FOR(int i = 0; i < count; i++)
		circle[i] = vb_load(pixels + offsets[i][1] * stride + offsets[i][0]);
	return vb_pick(true, best_arc(true, circle, count, centre) - centre,
				   centre - best_arc(false, circle, count, centre));
}

void
Kernel(quantise_plane)(const Image *image, BytePlane *out)
{
	typedef uint8_t LaneBytes __attribute__((vector_size(LANES)));
	int width = image->width;

	memset(out->pixels, 0, out->stride * out->height);
	for (int y = 0; y < image->height; y++)
	{
		const float *from = image_row(image, y);
		uint8_t *restrict to = plane_row(out, y);

		for (int x = 0; x < width; x += LANES)
		{
			vi levels = vi_from_float(vf_load_some(from + x, width - x) * UINT8_MAX + 0.5F);
			LaneBytes bytes = __builtin_convertvector(levels, LaneBytes);

			memcpy(to + x, &bytes, LANES);
		}
	}
}

void
Kernel(fast_scores)(const BytePlane *grey, BytePlane *scores)
{
	ptrdiff_t stride = grey->stride;
	int end = grey->width - FAST_RADIUS;

	for (int y = 0; y < grey->height; y++)
	{
		const uint8_t *from = plane_row(grey, y);
		uint8_t *to = plane_row(scores, y);

		if (y < FAST_RADIUS || y >= grey->height - FAST_RADIUS || end <= FAST_RADIUS)
		{
			memset(to, 0, stride);
			continue;
		}
		for (int x = 0; x < end; x += BYTES)
			vi_store(to + x, (vi) score(from + x, stride, wide_circle, 16));
		memset(to, 0, FAST_RADIUS);
		memset(to + end, 0, stride - end);
	}
}

int
Kernel(fine_fast_score)(const BytePlane *grey, int x, int y)
{
	vb best = {0};

	for (int row = y - 1; row <= y + 1; row++)
		best =
			vb_pick(true, best, score(plane_row(grey, row) + x - 1, grey->stride, fine_circle, 8));
	return MAX(MAX(best[0], best[1]), best[2]);
}

/* Bit i is set where byte i of the mask is. */
SIMD_INLINE uint64_t
vb_bits(vb mask)
{
#if LANES == 16
	return _mm512_movepi8_mask((__m512i) mask);
#elif LANES == 8
	return (uint32_t) _mm256_movemask_epi8((__m256i) mask);
#else
	uint64_t bits = 0;

	for (int i = vi_bits((vi) mask != 0) ? 0 : BYTES; i < BYTES; i++)
		bits |= (uint64_t) (mask[i] & 1) << i;
	return bits;
#endif
}

int
Kernel(fast_maxima)(const BytePlane *scores, int y, uint8_t threshold, int *columns)
{
	ptrdiff_t stride = scores->stride;
	int count = 0;

	for (int x = 0; x < scores->width; x += BYTES)
	{
		const uint8_t *at = plane_row(scores, y) + x;
		vb centre = vb_load(at);
		vb before = vb_load(at - 1);
		vb after = vb_pick(true, vb_load(at + 1), threshold + (vb){0});

		for (int dx = -1; dx <= 1; dx++)
		{
			before = vb_pick(true, before, vb_load(at - stride + dx));
			after = vb_pick(true, after, vb_load(at + stride + dx));
		}
		for (uint64_t bits = vb_bits((vb) ((centre > before) & (centre >= after))); bits;
			 bits &= bits - 1)
			columns[count++] = x + __builtin_ctzll(bits);
	}
	return count;
}
