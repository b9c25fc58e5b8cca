#include "render/relief.h"

#include "image/filter.h"
#include "render/shading.h"

#define HOLLOW_GRID 48

/* The slopes to the right and down in row y, from a copy of the relief with a margin of two. */
static void
find_slopes(const Relief *relief, const Image *padded, int y, float *right, float *down)
{
	const float *z = image_row(padded, y + 2) + 2;

	check_interrupts();
	Kernel(slope_row)(z, 1, relief->distance.width, relief->pixel_size, right);
	Kernel(slope_row)(z, padded->width, relief->distance.width, relief->pixel_size, down);
}

/* The mean distance of the data around each pixel. */
static Image
surroundings(const Image *distance, const Image *cover)
{
	Image sums = image_resize(distance, HOLLOW_GRID, HOLLOW_GRID);
	Image weights = image_resize(cover, HOLLOW_GRID, HOLLOW_GRID);

	sums = image_blur(&sums, 1.3F);
	weights = image_blur(&weights, 1.3F);
	for (size_t i = 0; i < image_area(&sums); i++)
		sums.pixels[i] /= fmaxf(weights.pixels[i], 1e-12F);
	return image_resize(&sums, distance->width, distance->height);
}

Image
relief_cover(const Relief *relief)
{
	const Image *distance = &relief->distance;
	Image cover = scratch_image(distance->width, distance->height);
	const float *z = distance->pixels;
	float *covered = cover.pixels;

	for (size_t i = 0, area = image_area(distance); i < area; i++)
		covered[i] = z[i] > 0 ? 1 : 0;
	return cover;
}

/* Slopes that need no blurring are used a row at a time. */
Image
relief_light(const Relief *relief, const Image *cover)
{
	int side = relief->distance.width, rows = relief->noisy ? side : 1;
	Image light = surroundings(&relief->distance, cover);
	ScratchMark mark = scratch_mark();
	Image padded = image_pad(&relief->distance, 2);
	Image right = scratch_image(side, rows), down = scratch_image(side, rows);

	if (relief->noisy)
	{
		for (int y = 0; y < side; y++)
			find_slopes(relief, &padded, y, image_row(&right, y), image_row(&down, y));
		right = image_blur(&right, 1.5F);
		down = image_blur(&down, 1.5F);
	}
	for (int y = 0; y < side; y++)
	{
		if (!relief->noisy)
			find_slopes(relief, &padded, y, right.pixels, down.pixels);
		Kernel(light_row)(image_row(&relief->distance, y), image_row(&right, y % rows),
						  image_row(&down, y % rows), side, relief->pixel_size * (float) side / 12,
						  image_row(&light, y));
	}
	scratch_release(mark);
	return light;
}
