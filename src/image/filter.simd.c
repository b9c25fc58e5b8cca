#include "image/filter.h"

#include "base/simd.h"

/* Independent sums, enough to hide the latency of a multiply-add. */
#define CHAINS 4

/* A line of pixels and its neighbours, k strides away but at most `before` and `after`. */
typedef struct Neighbours
{
	const float *centre;
	ptrdiff_t stride;
	int before, after;
} Neighbours;

SIMD_INLINE void
convolve_vectors(Neighbours in, bool clamped, int x, int vectors, const float *taps, int radius,
				 float *out)
{
	const float *centre = in.centre + x;
	vf sums[CHAINS];

	for (ptrdiff_t v = 0; v < vectors; v++)
		sums[v] = taps[0] * vf_load(centre + v * LANES);
	for (int k = 1; k <= radius; k++)
	{
		const float *low = centre - (clamped ? MIN(k, in.before) : k) * in.stride;
		const float *high = centre + (clamped ? MIN(k, in.after) : k) * in.stride;

		for (ptrdiff_t v = 0; v < vectors; v++)
			sums[v] += taps[k] * (vf_load(low + v * LANES) + vf_load(high + v * LANES));
	}
	for (ptrdiff_t v = 0; v < vectors; v++)
		vf_store(out + x + v * LANES, sums[v]);
}

SIMD_INLINE void
convolve(Neighbours in, bool clamped, int width, const float *taps, int radius, float *out)
{
	int x = 0;

	for (; x + CHAINS * LANES <= width; x += CHAINS * LANES)
		convolve_vectors(in, clamped, x, CHAINS, taps, radius, out);
	for (; x < width && width >= LANES; x += LANES)
		convolve_vectors(in, clamped, MIN(x, width - LANES), 1, taps, radius, out);
	for (; x < width; x++)
	{
		float sum = taps[0] * in.centre[x];

		for (int k = 1; k <= radius; k++)
			sum += taps[k] * (in.centre[x - MIN(k, in.before) * in.stride] +
							  in.centre[x + MIN(k, in.after) * in.stride]);
		out[x] = sum;
	}
}

void
KERNEL(blur_row)(const Image *image, int y, const float *taps, int radius, float *line, float *out)
{
	int width = image->width;
	Neighbours column = {image_row(image, y), width, y, image->height - 1 - y};

	convolve(column, true, width, taps, radius, line + radius);
	repeat_ends(line + radius, width, radius);
	convolve((Neighbours){line + radius, 1, radius, radius}, false, width, taps, radius, out);
}

void
KERNEL(resample_row)(const float *line, const int32_t *first, const float *weights, int taps,
					 int count, float *out)
{
	int i = 0;

	for (; i + LANES <= count; i += LANES)
	{
		vf sum = {0};

		for (ptrdiff_t k = 0; k < taps; k++)
			sum += vf_load(weights + k * count + i) * vf_gather(line + k, vi_load(first + i));
		vf_store(out + i, sum);
	}
	for (; i < count; i++)
	{
		out[i] = 0;
		for (int k = 0; k < taps; k++)
			out[i] += weights[k * count + i] * line[first[i] + k];
	}
}

void
KERNEL(gradient_row)(const Image *image, int y, float *dx, float *dy)
{
	int last = image->width - 1;
	const float *row = image_row(image, y);
	const float *above = image_row_clamped(image, y - 1);
	const float *below = image_row_clamped(image, y + 1);
	float factor = above == row || below == row ? 1 : 0.5F;

	for (int x = 0; x <= last; x++)
		dy[x] = factor * (below[x] - above[x]);
	for (int x = 1; x < last; x++)
		dx[x] = 0.5F * (row[x + 1] - row[x - 1]);
	dx[0] = row[MIN(1, last)] - row[0];
	dx[last] = row[last] - row[MAX(last - 1, 0)];
}
