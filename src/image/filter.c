#include "image/filter.h"

#include "base/vector.h"

static const float *
gaussian_taps(float sigma, int radius)
{
	float *taps = scratch_alloc(radius + 1, sizeof(float));
	float sum = taps[0] = 1;

	for (int k = 1; k <= radius; k++)
	{
		taps[k] = expf(-0.5F * (float) k * (float) k / (sigma * sigma));
		sum += 2 * taps[k];
	}
	KERNEL(scale)(taps, 1 / sum, radius + 1);
	return taps;
}

void
image_blur_into(const Image *image, float sigma, Image *out)
{
	ScratchMark mark = scratch_mark();
	int radius = (int) (4 * sigma + 0.5F);
	int margin = ROUND_UP(radius, 16);
	int row_count = image->height + 2 * radius + BLUR_ROWS;
	const float **rows = scratch_alloc(row_count, sizeof(float *));
	Blur blur = {radius, gaussian_taps(sigma, radius), rows + radius};

	for (int i = 0; i < row_count; i++)
		rows[i] = image_row_clamped(image, i - radius);
	for (int i = 0; i < BLUR_ROWS; i++)
		blur.lines[i] =
			(float *) scratch_zero(image->width + 2 * margin + 16, sizeof(float)) + margin;
	for (int y = 0; y < image->height; y += BLUR_ROWS)
	{
		check_interrupts();
		KERNEL(blur_rows)(&blur, y, out);
	}
	scratch_release(mark);
}

Image
image_blur(const Image *image, float sigma)
{
	Image out = scratch_image(image->width, image->height);

	image_blur_into(image, sigma, &out);
	return out;
}

/* New pixel i is the sum over k < taps of weights[k * count + i] times old pixel first[i] + k. */
typedef struct Resampling
{
	int taps;
	int32_t *first;
	float *weights;
} Resampling;

/* Linear interpolation is an average too: over a box as wide as one old pixel. */
static Resampling
plan_resampling(int old_count, int count)
{
	double ratio = (double) old_count / count;
	double box = MAX(ratio, 1);
	int taps = MIN((int) ceil(box) + (old_count % count != 0), old_count);
	Resampling plan = {taps, scratch_alloc(count, sizeof(int32_t)),
					   scratch_alloc((size_t) taps * count, sizeof(float))};

	for (int i = 0; i < count; i++)
	{
		double start = CLAMP((i + 0.5) * ratio - box / 2, 0, old_count - box);

		plan.first[i] = MIN((int) start, old_count - taps);
		for (int k = 0; k < taps; k++)
		{
			int pixel = plan.first[i] + k;
			double overlap = MIN(pixel + 1, start + box) - MAX(pixel, start);

			plan.weights[k * count + i] = (float) (MAX(overlap, 0) / box);
		}
	}
	return plan;
}

Image
image_resize(const Image *image, int width, int height)
{
	Image out = scratch_image(width, height);
	ScratchMark mark = scratch_mark();
	Resampling across = plan_resampling(image->width, width);
	Resampling down = plan_resampling(image->height, height);
	float *line = scratch_alloc(image->width, sizeof(float));

	for (int y = 0; y < height; y++)
	{
		if (y % 64 == 63)
			check_interrupts();
		memset(line, 0, image->width * sizeof(float));
		for (int k = 0; k < down.taps; k++)
		{
			const float *row = image_row(image, down.first[y] + k);

			KERNEL(add_scaled)(line, down.weights[k * height + y], row, image->width);
		}

		float *to = image_row(&out, y);

		KERNEL(resample_row)(line, across.first, across.weights, across.taps, width, to);
	}
	scratch_release(mark);
	return out;
}

void
image_gradients(const Image *image, Image *dx, Image *dy)
{
	*dx = scratch_image(image->width, image->height);
	*dy = scratch_image(image->width, image->height);
	for (int y = 0; y < image->height; y++)
		KERNEL(gradient_row)(image, y, image_row(dx, y), image_row(dy, y));
}

Image
image_pad(const Image *image, int margin)
{
	Image out = scratch_image(image->width + 2 * margin, image->height + 2 * margin);

	for (int y = 0; y < out.height; y++)
	{
		float *row = image_row(&out, y) + margin;

		memcpy(row, image_row_clamped(image, y - margin), image->width * sizeof(float));
		repeat_ends(row, image->width, margin);
	}
	return out;
}
