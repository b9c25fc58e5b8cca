#include "feature/depth_view.h"

#include "base/simd.h"

void
Kernel(raise_row)(const float *row, int width, Relief relief, float *out)
{
	for (int x = 0; x < width; x++)
	{
		float height = (relief.base - row[x]) * relief.gain;

		height = MAX(height, relief.least);
		out[x] = row[x] > 0 ? height : 0;
	}
}

typedef float Square __attribute__((vector_size(16)));

/* A pixel, the one to its right, and the two below them. */
SIMD_INLINE Square
square_at(const float *pixel, int width)
{
	double __attribute__((vector_size(16))) rows;
	double top, bottom;

	memcpy(&top, pixel, sizeof(top));
	memcpy(&bottom, pixel + width, sizeof(bottom));
	rows = (typeof(rows)){top, bottom};
	return (Square) rows;
}

/* The squares at every fourth of LANES places. */
SIMD_INLINE vf
squares_at(Image image, const int32_t *at)
{
#if LANES == 4
	return square_at(image.pixels + at[0], image.width);
#else
	__m256 first = _mm256_setr_m128(square_at(image.pixels + at[0], image.width),
									square_at(image.pixels + at[4], image.width));
#if LANES == 8
	return first;
#else
	return _mm512_insertf32x8(_mm512_castps256_ps512(first),
							  _mm256_setr_m128(square_at(image.pixels + at[8], image.width),
											   square_at(image.pixels + at[12], image.width)),
							  1);
#endif
#endif
}

/* corners[k] gets pixel k of each place's square. It is twice as fast as four gathers. */
SIMD_INLINE void
load_squares(Image image, const int32_t *at, vf corners[4])
{
	UNROLLED_FOR(int k = 0; k < 4; k++)
		corners[k] = squares_at(image, at + k);

	/* Two riffles transpose each block of 4 x 4. */
	UNROLLED_FOR(int round = 0; round < 2; round++)
	{
		vf a = corners[0], b = corners[1], c = corners[2], d = corners[3];

#ifdef INTRINSIC
		corners[0] = INTRINSIC(unpacklo_ps)(a, c);
		corners[1] = INTRINSIC(unpackhi_ps)(a, c);
		corners[2] = INTRINSIC(unpacklo_ps)(b, d);
		corners[3] = INTRINSIC(unpackhi_ps)(b, d);
#else
		vf_interleave(a, c, corners);
		vf_interleave(b, d, corners + 2);
#endif
	}
}

void
Kernel(sample_line)(const Image *image, const float start[2], const float step[2], int count,
					float *out)
{
	vf last_x = vf_set((float) image->width - 1), last_y = vf_set((float) image->height - 1);

	for (int i = 0; i < count; i += LANES)
	{
		vf along = vf_from_int(vi_iota() + i);
		vf x = start[0] + along * step[0], y = start[1] + along * step[1];
		vi inside = (x > 0) & (y > 0) & (x < last_x) & (y < last_y);
		vf value = {0};

		if (vi_bits(inside))
		{
			vi column = inside & vi_from_float(x), row = inside & vi_from_float(y);
			vf fx = x - vf_from_int(column), fy = y - vf_from_int(row), corners[4];
			int32_t at[LANES];

			vi_store(at, row * image->width + column);
			__asm__("" : "+m"(at)); /* reading them back is faster than extracting each lane */
			load_squares(*image, at, corners);

			vf top = corners[0] + fx * (corners[1] - corners[0]);
			vf bottom = corners[2] + fx * (corners[3] - corners[2]);

			value = vf_keep(inside, top + fy * (bottom - top));
		}
		vf_store_some(out + i, value, count - i);
	}
}
