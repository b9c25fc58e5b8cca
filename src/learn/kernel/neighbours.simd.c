#include "learn/kernel/neighbours.h"

#include "base/simd.h"

#define ROW_LEVELS 127
#define QUERY_LEVELS 2047

/* The products of this many groups fit in 32 bits. */
#define GROUPS_PER_SUM 2048

#define BLOCK_VECTORS (SKETCH_BLOCK / LANES)
#define GROUP_BYTES ((size_t) 4 * SKETCH_BLOCK)

/* AVX-512 has so few vectors in a block that one chain of sums each would leave it waiting. */
#define CHAINS (LANES == 16 ? 2 : 1)

typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
typedef uint16_t Words __attribute__((vector_size(4 * LANES)));

typedef struct Rounded
{
	float step, square, error;
	int32_t *codes; /* from -levels to levels */
} Rounded;

/* x is padded with zeros to whole vectors. The codes are in scratch memory. */
static Rounded
round_vector(const float *x, int dim, float levels)
{
	Rounded rounded = {.codes = scratch_alloc(ROUND_UP(dim, LANES), sizeof(int32_t))};
	vf largest = vf_set(1e-30F), squares = {0}, errors = {0};

	for (int i = 0; i < dim; i += LANES)
		largest = vf_max(vf_abs(vf_load(x + i)), largest);
	rounded.step = vf_largest(largest) / levels;
	for (int i = 0; i < dim; i += LANES)
	{
		vf value = vf_load(x + i);
		vf level = vf_min(vf_abs(value) * (1 / rounded.step) + 0.5F, vf_set(levels));
		vi code = vi_from_float(vf_with_sign(level, value));
		vf kept = vf_from_int(code) * rounded.step;

		vi_store(rounded.codes + i, code);
		squares += kept * kept;
		errors += (value - kept) * (value - kept);
	}
	rounded.square = vf_sum(squares);
	rounded.error = sqrtf(vf_sum(errors));
	return rounded;
}

void
Kernel(sketch_row)(NeighbourIndex *index, size_t row)
{
	ScratchMark mark = scratch_mark();
	int dim = index->exemplars.dim;
	float *x = scratch_zero(ROUND_UP(dim, LANES), sizeof(float));
	size_t block = row / SKETCH_BLOCK, lane = row % SKETCH_BLOCK;
	int8_t *codes = index->codes + block * index->groups * GROUP_BYTES + 4 * lane;

	Kernel(exemplar_centred)(&index->exemplars, row, 0, dim, x);

	Rounded rounded = round_vector(x, dim, ROW_LEVELS);

	index->blocks[block].step[lane] = rounded.step;
	index->blocks[block].square[lane] = rounded.square;
	index->blocks[block].error[lane] = rounded.error;
	for (size_t g = 0; g < (size_t) index->groups; g++)
		for (size_t i = 0; i < 4; i++)
			codes[g * GROUP_BYTES + i] = (int8_t) rounded.codes[4 * g + i];
	scratch_release(mark);
}

/* Replaces the first two codes of each group by 16-bit pairs: its even codes, and its odd ones. */
static Rounded
round_query(const NeighbourIndex *index, const float *x)
{
	int dim = index->exemplars.dim;
	float *centred = scratch_zero(ROUND_UP(dim, LANES), sizeof(float));

	for (int i = 0; i < dim; i++)
		centred[i] = x[i] - index->exemplars.centre[i];

	Rounded query = round_vector(centred, dim, QUERY_LEVELS);
	uint32_t *group = (uint32_t *) query.codes;

	for (int g = 0; g < index->groups; g++, group += 4)
	{
		group[0] = (group[0] & 0xffff) | group[2] << 16;
		group[1] = (group[1] & 0xffff) | group[3] << 16;
	}
	return query;
}

SIMD_INLINE void
add_products(const int8_t *codes, const int32_t *query, int groups, vf *products)
{
	vi sums[CHAINS][BLOCK_VECTORS] = {0};

	for (int g = 0; g < groups; g++, codes += GROUP_BYTES, query += 4)
		for (size_t v = 0; v < BLOCK_VECTORS; v++)
		{
			Shorts pairs = (Shorts) vi_load(codes + v * sizeof(vi));
			vi even = (vi) ((Shorts) ((Words) pairs << 8) >> 8), odd = (vi) (pairs >> 8);

			sums[0][v] = vi_dot16(sums[0][v], even, vi_set(query[0]));
			sums[CHAINS - 1][v] = vi_dot16(sums[CHAINS - 1][v], odd, vi_set(query[1]));
		}
	for (int c = 0; c < CHAINS; c++)
		for (int v = 0; v < BLOCK_VECTORS; v++)
			products[v] += vf_from_int(sums[c][v]);
}

/*
 * Writes |x' - q'|^2 for a block's rows, lowered by more than rounding can have raised it, and
 * lowers each place's ceiling to its row's |x - q'|^2, or a little more.
 */
SIMD_INLINE void
sketch_distances(const NeighbourIndex *index, size_t block, const Rounded *query, float *out,
				 vf *ceilings)
{
	const SketchBlock *rows = &index->blocks[block];
	float doubt = 1e-5F + 1e-8F * (float) index->groups;
	vf products[BLOCK_VECTORS] = {0};

	for (size_t g = 0; g < (size_t) index->groups; g += GROUPS_PER_SUM)
		add_products(index->codes + (block * index->groups + g) * GROUP_BYTES, query->codes + 4 * g,
					 MIN(GROUPS_PER_SUM, index->groups - (int) g), products);
	for (size_t v = 0; v < BLOCK_VECTORS; v++)
	{
		vf squares = vf_load(rows->square + v * LANES) + query->square;
		vf distance = squares - 2 * query->step * vf_load(rows->step + v * LANES) * products[v];
		vf error = vf_load(rows->error + v * LANES);

		vf_store(out + v * LANES, distance - doubt * squares);

		/* (d + e)^2 <= (1 + t) d^2 + (1 + 1 / t) e^2 spares a square root. */
		ceilings[v] =
			vf_min(1.01F * (distance + doubt * squares) + 101 * error * error, ceilings[v]);
	}
}

/* Infinite if there are fewer than k. */
SIMD_INLINE float
kth_lowest(const vf values[BLOCK_VECTORS], int k)
{
	vf lowest = vf_set(INFINITY);
	vi ranks[BLOCK_VECTORS] = {0};

	for (int i = 0; i < SKETCH_BLOCK; i++)
		for (int v = 0; v < BLOCK_VECTORS; v++)
			ranks[v] -= ((const float *) values)[i] <= values[v];
	for (int v = 0; v < BLOCK_VECTORS; v++)
		lowest = vf_select((ranks[v] >= k) & (values[v] < lowest), values[v], lowest);
	return -vf_largest(-lowest);
}

Shortlist
Kernel(nearest_rows)(const NeighbourIndex *index, const float *x, int k)
{
	/* A scan starts where the last one ended, on what is still in the cache. */
	static bool backwards;
	Shortlist nearest = shortlist_create(k);
	ScratchMark mark = scratch_mark();
	Rounded query = round_query(index, x);
	size_t rows = index->exemplars.rows;
	float *distances = scratch_alloc(ROUND_UP(rows, SKETCH_BLOCK), sizeof(float));
	vf ceilings[BLOCK_VECTORS];

	for (int v = 0; v < BLOCK_VECTORS; v++)
		ceilings[v] = vf_set(INFINITY);
	backwards = !backwards;
	for (size_t i = 0, blocks = ROUND_UP(rows, SKETCH_BLOCK) / SKETCH_BLOCK; i < blocks; i++)
	{
		size_t block = backwards ? blocks - 1 - i : i;

		sketch_distances(index, block, &query, distances + block * SKETCH_BLOCK, ceilings);
	}

	/* The ceilings come from different rows, so k rows lie within the kth. */
	float reach = index->skip ? INFINITY : sqrtf(kth_lowest(ceilings, k)) + 2 * query.error;

	for (size_t first = 0; first < rows; first += SKETCH_BLOCK, distances += SKETCH_BLOCK)
	{
		const float *errors = index->blocks[first / SKETCH_BLOCK].error;
		uint64_t ruled_out = 0;

		for (int i = 0; i < SKETCH_BLOCK; i += LANES)
		{
			vf limit = reach + vf_load(errors + i);

			ruled_out |= (uint64_t) vi_bits(vf_load(distances + i) > limit * limit) << i;
		}
		for (uint64_t left = ~ruled_out; left != 0; left &= left - 1)
		{
			int i = __builtin_ctzll(left);
			Candidate found = {.row = (uint32_t) (first + i)};

			if (found.row >= rows || (index->skip && index->skip[found.row]) ||
				distances[i] > (reach + errors[i]) * (reach + errors[i]))
				continue;
			Kernel(exemplar_distances)(&index->exemplars, found.row, 1, x, &found.key);
			shortlist_offer(&nearest, found);
			reach = fminf(reach, sqrtf(shortlist_limit(&nearest)) + query.error);
		}
	}
	scratch_release(mark);
	shortlist_sort(&nearest);
	return nearest;
}
