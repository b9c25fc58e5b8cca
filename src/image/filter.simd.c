#include "image/filter.h"

#include "base/simd.h"

/* Independent sums, enough to hide the latency of a multiply-add. */
#define CHAINS 4

/*
 * a * b + c, rounded once by every kernel. Descriptors normalise the faintest gradient, so on a
 * plain background the filters' rounding shows in the vector, and stored vectors need it to stay.
 */
SIMD_INLINE vf
fused(vf a, vf b, vf c)
{
#if LANES > 4
	return INTRINSIC(fmadd_ps)(a, b, c);
#else
	EACH_LANE(i)
		c[i] = fmaf(a[i], b[i], c[i]);
	return c;
#endif
}

/* Neighbouring output rows share most of their input rows, so each is loaded once for several. */
SIMD_INLINE void
blur_down(const Blur *blur, const float *const *rows, int x)
{
	vf sums[BLUR_ROWS];
	vf above[BLUR_ROWS];
	vf below[BLUR_ROWS];

	for (int i = 0; i < BLUR_ROWS; i++)
	{
		above[i] = below[i] = vf_load(rows[i] + x);
		sums[i] = blur->taps[0] * above[i];
	}
#pragma GCC unroll 4
	for (int k = 1; k <= blur->radius; k++)
	{
		for (int i = 1; i < BLUR_ROWS; i++)
		{
			above[BLUR_ROWS - i] = above[BLUR_ROWS - i - 1];
			below[i - 1] = below[i];
		}
		above[0] = vf_load(rows[-k] + x);
		below[BLUR_ROWS - 1] = vf_load(rows[BLUR_ROWS - 1 + k] + x);
		for (int i = 0; i < BLUR_ROWS; i++)
			sums[i] = fused(vf_set(blur->taps[k]), above[i] + below[i], sums[i]);
	}
	for (int i = 0; i < BLUR_ROWS; i++)
		vf_store(blur->lines[i] + x, sums[i]);
}

SIMD_INLINE void
blur_across(const Blur *blur, const float *line, int vectors, float *out)
{
	vf sums[CHAINS];

	for (ptrdiff_t v = 0; v < vectors; v++)
		sums[v] = blur->taps[0] * vf_load(line + v * LANES);
	for (int k = 1; k <= blur->radius; k++)
		for (ptrdiff_t v = 0; v < vectors; v++)
			sums[v] = fused(vf_set(blur->taps[k]),
							vf_load(line + v * LANES - k) + vf_load(line + v * LANES + k), sums[v]);
	for (ptrdiff_t v = 0; v < vectors; v++)
		vf_store(out + v * LANES, sums[v]);
}

/* For an image narrower than a vector. */
static void
blur_down_singly(const Blur *blur, const float *const *rows, int x)
{
	for (int i = 0; i < BLUR_ROWS; i++)
	{
		float sum = blur->taps[0] * rows[i][x];

		for (int k = 1; k <= blur->radius; k++)
			sum = fmaf(blur->taps[k], rows[i - k][x] + rows[i + k][x], sum);
		blur->lines[i][x] = sum;
	}
}

static void
blur_line(const Blur *blur, const float *line, int width, float *out)
{
	int x = 0;

	for (; x + CHAINS * LANES <= width; x += CHAINS * LANES)
		blur_across(blur, line + x, CHAINS, out + x);
	for (; x + LANES <= width; x += LANES)
		blur_across(blur, line + x, 1, out + x);
	if (x < width)
	{
		float last[LANES];

		blur_across(blur, line + x, 1, last);
		memcpy(out + x, last, (width - x) * sizeof(float));
	}
}

void
Kernel(blur_rows)(const Blur *blur, int y, Image *out)
{
	const Blur local = *blur;
	int width = out->width;

	if (width < LANES)
		for (int x = 0; x < width; x++)
			blur_down_singly(blur, blur->rows + y, x);
	else
		for (int x = 0; x < width; x += LANES)
			blur_down(&local, local.rows + y, MIN(x, width - LANES));
	for (int i = 0; i < BLUR_ROWS; i++)
		repeat_ends(blur->lines[i], width, blur->radius);
	for (int i = 0; i < MIN(BLUR_ROWS, out->height - y); i++)
		blur_line(blur, blur->lines[i], width, image_row(out, y + i));
}

/* line[index], for rising indices. Within two vectors, a permutation beats a gather by far. */
SIMD_INLINE vf
pick(const float *line, const int32_t *indices)
{
	vi index = vi_load(indices);

#if LANES >= 8
	if (indices[LANES - 1] - indices[0] < 2 * LANES)
	{
		vf low = vf_load(line + indices[0]);
		vf high = vf_load(line + indices[0] + LANES);

		index -= indices[0];
#if LANES == 16
		return _mm512_permutex2var_ps(low, (__m512i) index, high);
#else
		return vf_select(index < LANES, _mm256_permutevar8x32_ps(low, (__m256i) index),
						 _mm256_permutevar8x32_ps(high, (__m256i) index));
#endif
	}
#endif
	return vf_gather(line, index);
}

SIMD_INLINE void
resample_down(Image image, Resampling down, int taps, int y, float *line)
{
	const float *first_row = image_row(&image, down.first[y]);

	for (int x = 0; x < image.width; x += LANES)
	{
		vf sum = {0};

		for (ptrdiff_t k = 0; k < taps; k++)
			sum = fused(vf_set(down.weights[k * down.stride + y]),
						vf_load_some(first_row + k * image.width + x, image.width - x), sum);
		vf_store(line + x, sum);
	}
}

SIMD_INLINE void
resample_across(const float *line, Resampling across, int taps, int width, float *out)
{
	for (int x = 0; x < width; x += LANES)
	{
		vf sum = {0};

		for (ptrdiff_t k = 0; k < taps; k++)
			sum = fused(vf_load(across.weights + k * across.stride + x),
						pick(line + k, across.first + x), sum);
		vf_store_some(out + x, sum, width - x);
	}
}

/* A load that straddles two recent stores stalls, so several lines are stored before a read. */
void
Kernel(resize_rows)(const Image *image, const Resampling *across, const Resampling *down, int y,
					const Image *lines, Image *out)
{
	int count = MIN(RESIZE_ROWS, out->height - y);

	/* Halving and growing take two taps, which are worth unrolling. */
	for (int i = 0; i < count; i++)
		if (down->taps == 2)
			resample_down(*image, *down, 2, y + i, image_row(lines, i));
		else
			resample_down(*image, *down, down->taps, y + i, image_row(lines, i));
	for (int i = 0; i < count; i++)
		if (across->taps == 2)
			resample_across(image_row(lines, i), *across, 2, out->width, image_row(out, y + i));
		else
			resample_across(image_row(lines, i), *across, across->taps, out->width,
							image_row(out, y + i));
}

void
Kernel(gradient_row)(const Image *image, int y, float *dx, float *dy)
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
