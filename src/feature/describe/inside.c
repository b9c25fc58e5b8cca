#include "feature/describe/inside.h"

#include "linalg/vector.h"

typedef struct Histograms
{
	PairBins pairs;
	OuterPairBins outer_pairs;
	PlaceBins places;
	ChordBins chords;
} Histograms;

/* Copies the first `used` numbers of each padded row, and returns the end of what it wrote. */
static float *
finish_histogram(const void *bins, size_t bytes, size_t width, size_t used, float weight,
				 float *out)
{
	size_t rows = bytes / sizeof(float) / width, count = rows * used;

	for (size_t row = 0; row < rows; row++)
		memcpy(out + row * used, (const float *) bins + row * width, used * sizeof(float));
	Kernel(signed_sqrt)(out, count);
	Kernel(normalise)(out, count);
	Kernel(scale)(out, weight, count);
	return out + count;
}

_Static_assert(INSIDE_LENGTH == DISTANCE_BINS * ANGLE_BINS * ANGLE_BINS * ANGLE_BINS +
									OUTER_PAIRS_LENGTH +
									PLACE_BINS * PLACE_BINS * PLACE_BINS * PLACE_CHANNELS +
									CHORD_KINDS * LENGTH_BINS * ANGLE_BINS * SLOPE_BINS,
			   "INSIDE_LENGTH");

float *
describe_hits(const Probe *probe, InsideWeights weights, float *out)
{
	ScratchMark mark = scratch_mark();
	Histograms *bins = scratch_zero(1, sizeof(Histograms));

	if (probe->count > 0)
	{
		Kernel(count_hit_pairs)(probe, bins->pairs);
		if (weights.outer_pairs > 0)
			Kernel(count_outer_pairs)(probe, bins->outer_pairs);
		Kernel(count_places)(probe, bins->places);
		Kernel(count_chords)(probe, bins->chords);
	}
	out = finish_histogram(bins->pairs, sizeof(PairBins), BIN_BLOCK, BIN_BLOCK, weights.pairs, out);
	if (weights.outer_pairs > 0)
		out = finish_histogram(bins->outer_pairs, sizeof(OuterPairBins), (size_t) 2 * BIN_BLOCK,
							   (size_t) SIGNED_BINS * SIGNED_BINS, weights.outer_pairs, out);
	out = finish_histogram(bins->places, sizeof(PlaceBins), BIN_BLOCK, PLACE_CHANNELS,
						   weights.places, out);
	out = finish_histogram(bins->chords, sizeof(ChordBins), BIN_BLOCK,
						   (size_t) ANGLE_BINS * SLOPE_BINS, weights.chords, out);
	scratch_release(mark);
	return out;
}

/* Chords help with machined parts, but loose inner faces easily upset them. */
void
describe_inside(const Probe *probe, float *out)
{
	(void) describe_hits(probe, (InsideWeights){0.50F, 0.61F, 0.60F, 0.14F}, out);
	Kernel(normalise)(out, INSIDE_LENGTH);
}

void
describe_outer_grid(const Probe *probe, float *out)
{
	ScratchMark mark = scratch_mark();
	float(*cells)[BIN_BLOCK] = scratch_zero(1, sizeof(GridBins));

	if (probe->count > 0)
		Kernel(count_grid)(probe, (void *) cells);
	for (int cell = 0; cell < GRID_CELLS; cell++)
		for (int axis = 0; axis < 3; axis++)
			cells[cell][axis] += cells[cell][3 + axis];
	finish_histogram(cells, sizeof(GridBins), BIN_BLOCK, 3, 1, out);
	scratch_release(mark);
}

void
turn_outer_grid(int turn, uint16_t sources[OUTER_GRID_LENGTH])
{
	static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
									{1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
	static const int strides[] = {GRID_SIDE * GRID_SIDE, GRID_SIDE, 1};
	const int *order = orders[turn >> 3];

	for (int cell = 0; cell < GRID_CELLS; cell++)
	{
		int source = 0;

		for (int axis = 0; axis < 3; axis++)
		{
			int at = cell / strides[axis] % GRID_SIDE;

			source += (turn >> axis & 1 ? GRID_SIDE - 1 - at : at) * strides[order[axis]];
		}
		for (int axis = 0; axis < 3; axis++)
			*sources++ = (uint16_t) (3 * source + order[axis]);
	}
}
