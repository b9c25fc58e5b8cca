/* What each pixel adds to the cells around it. */
#include "feature/cells.h"

#include "base/simd.h"
#include "image/filter.h"

/* Slopes, in pixel widths per pixel, between which a surface turns into a jump. */
#define STEEPEST_SURFACE 2.5F
#define FULL_JUMP 5.0F

/* The two directions that a gradient lies between, and the second one's share. */
typedef struct Direction
{
	vi lower, upper;
	vf share;
} Direction;

SIMD_INLINE Direction
direction_of(vf dx, vf dy)
{
	vf eighths = vf_turns(dy, dx) * DIRECTIONS;
	vi whole = vi_from_float(eighths);

	return (Direction){whole & (DIRECTIONS - 1), (whole + 1) & (DIRECTIONS - 1),
					   eighths - vf_from_int(whole)};
}

/* For the lanes whose bits are set, writes 8 of the pixel's bins: `even` in each, plus the vote. */
SIMD_INLINE void
cast_votes(Direction direction, vf weight, const vf *even, uint32_t lanes, int bins, float *votes)
{
	vi pixel = vi_iota() * bins, lower = pixel + direction.lower, upper = pixel + direction.upper;
	vf second = weight * direction.share, first = weight - second;

	if (even)
	{
		first += *even;
		second += *even;
	}
	for (; lanes; lanes &= lanes - 1)
	{
		int i = __builtin_ctz(lanes);

		for (int b = 0; even && b < DIRECTIONS; b++)
			votes[(ptrdiff_t) i * bins + b] = (*even)[i];
		votes[lower[i]] = first[i];
		votes[upper[i]] = second[i];
	}
}

SIMD_INLINE void
widen(Interval *span, int x, uint32_t lanes)
{
	span->first = MIN(span->first, x + __builtin_ctz(lanes));
	span->last = x + 32 - __builtin_clz(lanes);
}

Interval
Kernel(vote_gradients)(const Image *image, int y, float *votes)
{
	ScratchMark mark = scratch_mark();
	float *across = scratch_alloc(2 * (size_t) image->width, sizeof(float));
	float *down = across + image->width;
	Interval span = {image->width, 0};

	Kernel(gradient_row)(image, y, across, down);
	for (int x = 0; x < image->width; x += LANES)
	{
		vf dx = vf_load_some(across + x, image->width - x);
		vf dy = vf_load_some(down + x, image->width - x);
		vf square = dx * dx + dy * dy;
		uint32_t lanes = vi_bits(square > 0);

		if (!lanes)
			continue;
		widen(&span, x, lanes);
		cast_votes(direction_of(dx, dy), vf_sqrt(square), NULL, lanes, DIRECTIONS,
				   votes + (ptrdiff_t) x * DIRECTIONS);
	}
	scratch_release(mark);
	return span;
}

Interval
Kernel(vote_surface)(const Image *image, int y, float *votes)
{
	const int bins = 2 * DIRECTIONS;
	Interval span = {image->width, 0};

	if (y == 0 || y == image->height - 1)
		return span;
	for (int x = 1; x < image->width - 1; x += LANES)
	{
		int left = image->width - 1 - x;
		vf h[3][3];

		for (int j = 0; j < 3; j++)
			for (int i = 0; i < 3; i++)
				h[j][i] = vf_load_some(image_row(image, y + j - 1) + x + i - 1, left);

		/* Scharr's weights, which favour no direction. */
		vf dx = (3 * (h[0][2] - h[0][0] + h[2][2] - h[2][0]) + 10 * (h[1][2] - h[1][0])) / 32;
		vf dy = (3 * (h[2][0] - h[0][0] + h[2][2] - h[0][2]) + 10 * (h[2][1] - h[0][1])) / 32;
		vf square = dx * dx + dy * dy;
		uint32_t lanes = vi_bits((square > 0) | (h[1][1] > 0));

		if (!lanes)
			continue;

		vf slope = vf_sqrt(square);
		vf jump =
			vf_min(vf_max((slope - STEEPEST_SURFACE) / (FULL_JUMP - STEEPEST_SURFACE), vf_set(0)),
				   vf_set(1));
		vf facing = vf_keep(h[1][1] > 0, (1 - jump) / vf_sqrt(1 + square));
		Direction direction = direction_of(dx, dy);
		float *out = votes + (ptrdiff_t) x * bins;
		vf even = facing * facing * (0.5F / DIRECTIONS);

		widen(&span, x, lanes);
		cast_votes(direction, facing * slope, &even, lanes, bins, out);
		cast_votes(direction, jump, NULL, vi_bits(jump > 0), bins, out + DIRECTIONS);
	}
	return span;
}
