#include "match/pairs.h"

#include "base/simd.h"

/* Nearer to the normal than this many bins, a voter's direction is mostly noise. */
#define NEAREST 0.7F

/* The tangent of 15 degrees. */
#define CENTRAL 0.268F

SIMD_INLINE vf
along(const float axis[3], const vf v[3])
{
	return axis[0] * v[0] + axis[1] * v[1] + axis[2] * v[2];
}

/* 0, 1 or 2, by the side to which `lesser` tilts from `greatest`. */
SIMD_INLINE vi
tilt_bin(vf lesser, vf greatest)
{
	vf tilt = lesser * greatest, limit = CENTRAL * greatest * greatest;

	return 1 + (tilt < -limit) - (tilt > limit);
}

/* The same for a normal and its opposite. */
SIMD_INLINE vi
normal_bin(vf x, vf y, vf z)
{
	vi on_z = (vf_abs(z) >= vf_abs(x)) & (vf_abs(z) >= vf_abs(y));
	vi on_y = ~on_z & (vf_abs(y) >= vf_abs(x)), on_x = ~on_z & ~on_y;
	vf greatest = vf_select(on_z, z, vf_select(on_y, y, x));

	return (on_z & 18) + (on_y & 9) + 3 * tilt_bin(vf_select(on_x, y, x), greatest) +
		   tilt_bin(vf_select(on_z, y, z), greatest);
}

size_t
Kernel(describe_pairs)(const Voters *voters, const Reference *reference, uint32_t *out)
{
	size_t stride = ROUND_UP(voters->count, VOTERS_PADDING), found = 0;
	Reference from = *reference;

	for (size_t i = 0; i < voters->count; i += LANES)
	{
		vf offset[3], normal[3];

		for (size_t k = 0; k < 3; k++)
			offset[k] =
				(vf_load(voters->columns + k * stride + i) - from.point[k]) * from.bins_per_unit;

		vf x = along(from.axes[0], offset), y = along(from.axes[1], offset);
		vf height = along(from.axes[2], offset), square = x * x + y * y;
		vi within = (square > NEAREST * NEAREST) &
					(square + height * height < from.reach * from.reach) &
					(vi_iota() < (int) (voters->count - i));
		uint32_t lanes = vi_bits(within);

		if (!lanes)
			continue;
		for (size_t k = 0; k < 3; k++)
			normal[k] = vf_load(voters->columns + (3 + k) * stride + i);
		x = vf_keep(within, x);
		y = vf_keep(within, y);

		vf radius = vf_sqrt(vf_keep(within, square));
		vf nx = along(from.axes[0], normal), ny = along(from.axes[1], normal);
		vi place = vi_from_float(vf_min(radius, vf_set(MAX_REACH - 1))) * (2 * MAX_REACH + 1) +
				   vi_from_float(vf_keep(within, height) + (MAX_REACH + 0.5F));
		vi key = place * NORMAL_BINS +
				 normal_bin(nx * x + ny * y, ny * x - nx * y, along(from.axes[2], normal) * radius);
		vi turn = vi_from_float(vf_turns(y, x) * (1 << TURN_BITS)) & ((1 << TURN_BITS) - 1);
		vi codes = key << TURN_BITS | turn;

#if LANES == 16
		vi_store(out + found, (vi) _mm512_maskz_compress_epi32((__mmask16) lanes, (__m512i) codes));
		found += (size_t) __builtin_popcount(lanes);
#else
		EACH_LANE(lane)
		{
			out[found] = (uint32_t) codes[lane];
			found += lanes >> lane & 1;
		}
#endif
	}
	return found;
}

void
Kernel(find_peaks)(const uint16_t *tallies, size_t rows, uint32_t *peaks)
{
	for (size_t row = 0; row < rows; row++, tallies += TURN_BINS)
	{
		uint32_t best = 0;

		/* The last bin's neighbour is the first, and not the next row's, which this loop reads. */
		for (uint32_t bin = 0; bin < TURN_BINS; bin++)
		{
			uint32_t next = tallies[bin + 1] * (uint32_t) (bin + 1 < TURN_BINS);

			best = MAX(best, (tallies[bin] + next) << 5 | bin);
		}
		peaks[row] =
			MAX(best, (uint32_t) (tallies[TURN_BINS - 1] + tallies[0]) << 5 | (TURN_BINS - 1));
	}
}
