/*
 * What each pixel adds to the cells around it. A vector holds one bin of neighbouring pixels. Its
 * rows first become ballots, which are then counted: in one loop, each would wait for its roots.
 */
#include "feature/cells.h"

#include "base/simd.h"
#include "image/filter.h"

/* Slopes, in pixel widths per pixel, between which a surface turns into a jump. */
#define STEEPEST_SURFACE 2.5F
#define FULL_JUMP 5.0F

#define SURFACE_BINS (2 * DIRECTIONS)

/* A row of a vector of pixels. Each one's weight is shared by two directions next to each other. */
typedef struct Ballot
{
	vf turns; /* the gradient's direction */
	vf weight;
	vf jump, even; /* of a surface: the weight for the second set, and for all of the first */
	float down;    /* the row's place between the knots, from 0 to 1 */
} Ballot;

/* A bin's votes so far, for the knots above and below them. */
typedef struct Tally
{
	vf above, below;
} Tally;

SIMD_INLINE void
tally_add(Tally *tally, vf vote, float down)
{
	tally->above += vote * (1 - down);
	tally->below += vote * down;
}

SIMD_INLINE void
cast_votes(const Ballot *ballot, vf weight, Tally tallies[DIRECTIONS])
{
	vf eighths = ballot->turns * DIRECTIONS;
	vi whole = vi_from_float(eighths), lower = whole & (DIRECTIONS - 1);
	vf second = weight * (eighths - vf_from_int(whole)), first = weight - second;

	UNROLLED_FOR(int d = 0; d < DIRECTIONS; d++)
	{
		vf vote = vf_select(lower == d, first,
							vf_keep(lower == (d + DIRECTIONS - 1) % DIRECTIONS, second));

		tally_add(&tallies[d], vote, ballot->down);
	}
}

/* Settles the tallies of the pixels from x on, as a Voter must. */
SIMD_INLINE void
settle(const Tally *tallies, int bins, float *carried, int x, float *votes, Interval *span)
{
	vf sums[SURFACE_BINS], mixed[SURFACE_BINS];
	vi any = {0};

	UNROLLED_FOR(ptrdiff_t b = 0; b < bins; b++)
	{
		sums[b] = vf_load(carried + b * LANES) + tallies[b].above;
		vf_store(carried + b * LANES, tallies[b].below);
		any |= (vi) sums[b];
	}

	uint32_t lanes = vi_bits(any != 0);

	if (!lanes)
		return;
	span->first = MIN(span->first, x + __builtin_ctz(lanes));
	span->last = x + 32 - __builtin_clz(lanes);

	/* Riffling the two halves, once for each bit of a bin's number, gathers each pixel's bins. */
	UNROLLED_FOR(int bit = 1; bit < bins; bit *= 2)
	{
		UNROLLED_FOR(ptrdiff_t b = 0; b < bins / 2; b++)
			vf_interleave(sums[b], sums[b + bins / 2], &mixed[2 * b]);
		UNROLLED_FOR(int b = 0; b < bins; b++)
			sums[b] = mixed[b];
	}
	UNROLLED_FOR(ptrdiff_t b = 0; b < bins; b++)
		vf_store(votes + (ptrdiff_t) x * bins + b * LANES, sums[b]);
}

Interval
Kernel(vote_gradients)(const Image *image, Interval rows, float *carried, float *votes)
{
	ScratchMark mark = scratch_mark();
	int count = rows.last - rows.first, width = ROUND_UP(image->width, LANES);
	Image across = scratch_image(width, count), down = scratch_image(width, count);
	Ballot *ballots = scratch_alloc(count, sizeof(Ballot));
	Interval span = {image->width, 0};

	for (int i = 0; i < count; i++)
	{
		vf_store(image_row(&across, i) + width - LANES, vf_set(0));
		vf_store(image_row(&down, i) + width - LANES, vf_set(0));
		Kernel(gradient_row)(image, rows.first + i, image_row(&across, i), image_row(&down, i));
	}
	for (int x = 0; x < width; x += LANES, carried += (ptrdiff_t) DIRECTIONS * LANES)
	{
		Tally tallies[DIRECTIONS];
		Ballot *end = ballots;

		for (int i = 0; i < count; i++)
		{
			vf dx = vf_load(image_row(&across, i) + x), dy = vf_load(image_row(&down, i) + x);
			vf square = dx * dx + dy * dy;

			if (!vi_bits(square > 0))
				continue;
			end->turns = vf_turns(dy, dx);
			end->weight = vf_sqrt(square);
			end++->down = (float) i / (float) count;
		}
		UNROLLED_FOR(int b = 0; b < DIRECTIONS; b++)
			tallies[b] = (Tally){0};
		for (const Ballot *ballot = ballots; ballot < end; ballot++)
			cast_votes(ballot, ballot->weight, tallies);
		settle(tallies, DIRECTIONS, carried, x, votes, &span);
	}
	scratch_release(mark);
	return span;
}

/* Returns false if the pixels have no votes. */
SIMD_INLINE bool
surface_ballot(const Image *image, int x, int y, Ballot *ballot)
{
	vf h[3][3];

	for (int j = 0; j < 3; j++)
		for (int i = 0; i < 3; i++)
			h[j][i] = vf_load_some(image_row(image, y + j - 1) + x + i - 1, image->width - 1 - x);

	/* Scharr's weights, which favour no direction. */
	vf dx = (3 * (h[0][2] - h[0][0] + h[2][2] - h[2][0]) + 10 * (h[1][2] - h[1][0])) / 32;
	vf dy = (3 * (h[2][0] - h[0][0] + h[2][2] - h[0][2]) + 10 * (h[2][1] - h[0][1])) / 32;
	vf square = dx * dx + dy * dy;

	if (!vi_bits((square > 0) | (h[1][1] > 0)))
		return false;

	vf slope = vf_sqrt(square);
	vf jump = vf_min(vf_max((slope - STEEPEST_SURFACE) / (FULL_JUMP - STEEPEST_SURFACE), vf_set(0)),
					 vf_set(1));
	vf facing = vf_keep(h[1][1] > 0, (1 - jump) / vf_sqrt(1 + square));

	ballot->turns = vf_turns(dy, dx);
	ballot->weight = facing * slope;
	ballot->jump = jump;
	ballot->even = facing * facing * (0.5F / DIRECTIONS);
	return true;
}

Interval
Kernel(vote_surface)(const Image *image, Interval rows, float *carried, float *votes)
{
	ScratchMark mark = scratch_mark();
	int count = rows.last - rows.first;
	Ballot *ballots = scratch_alloc(count, sizeof(Ballot));
	Interval span = {image->width, 0};

	for (int x = 1; x < image->width - 1; x += LANES, carried += (ptrdiff_t) SURFACE_BINS * LANES)
	{
		Tally tallies[SURFACE_BINS], even = {0};
		Ballot *end = ballots;

		for (int y = MAX(rows.first, 1); y < MIN(rows.last, image->height - 1); y++)
			if (surface_ballot(image, x, y, end))
				end++->down = (float) (y - rows.first) / (float) count;
		for (const Ballot *ballot = ballots; ballot < end; ballot++)
			tally_add(&even, ballot->even, ballot->down);
		UNROLLED_FOR(int d = 0; d < DIRECTIONS; d++)
			tallies[d] = even;
		for (const Ballot *ballot = ballots; ballot < end; ballot++)
			cast_votes(ballot, ballot->weight, tallies);
		UNROLLED_FOR(int b = DIRECTIONS; b < SURFACE_BINS; b++)
			tallies[b] = (Tally){0};
		for (const Ballot *ballot = ballots; ballot < end; ballot++)
			if (vi_bits(ballot->jump > 0))
				cast_votes(ballot, ballot->jump, tallies + DIRECTIONS);
		settle(tallies, SURFACE_BINS, carried, x, votes, &span);
	}
	scratch_release(mark);
	return span;
}
