#include "image/filter.h"

#include "linalg/vector.h"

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
	Kernel(scale)(taps, 1 / sum, radius + 1);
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
		Kernel(blur_rows)(&blur, y, out);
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

/* Linear interpolation is an average too: over a box as wide as one old pixel. */
static Resampling
plan_resampling(int old_count, int count)
{
	double ratio = (double) old_count / count;
	float box = (float) MAX(ratio, 1);
	int taps = MIN((old_count - 1) / count + 1 + (old_count % count != 0), old_count);
	int stride = ROUND_UP(count, 16);
	int32_t *restrict first = scratch_alloc(stride, sizeof(int32_t));
	float *restrict starts = scratch_alloc(stride, sizeof(float));
	float *restrict weights = scratch_alloc((size_t) taps * stride, sizeof(float));

	for (int i = 0; i < stride; i++)
	{
		double start = CLAMP((i + 0.5) * ratio - box / 2, 0, old_count - (double) box);

		first[i] = MIN((int) start, old_count - taps);
		starts[i] = (float) (start - first[i]);
	}
	for (int k = 0; k < taps; k++)
		for (int i = 0; i < stride; i++)
		{
			float overlap = MIN((float) k + 1, starts[i] + box) - MAX((float) k, starts[i]);

			weights[k * stride + i] = MAX(overlap, 0) / box;
		}
	return (Resampling){taps, stride, first, weights};
}

Image
image_resize(const Image *image, int width, int height)
{
	Image out = scratch_image(width, height);
	ScratchMark mark = scratch_mark();
	Resampling across = plan_resampling(image->width, width);
	Resampling down = plan_resampling(image->height, height);
	int room = ROUND_UP(image->width, 16) + 32;
	Image lines = {room, RESIZE_ROWS, scratch_zero(room, sizeof(float[RESIZE_ROWS]))};

	for (int y = 0; y < height; y += RESIZE_ROWS)
	{
		check_interrupts();
		Kernel(resize_rows)(image, &across, &down, y, &lines, &out);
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
		Kernel(gradient_row)(image, y, image_row(dx, y), image_row(dy, y));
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

Image
image_crop(const Image *image, int left, int top, int width, int height)
{
	Image out = scratch_image(width, height);

	for (int y = 0; y < height; y++)
		memcpy(image_row(&out, y), image_row(image, top + y) + left, width * sizeof(float));
	return out;
}
