#include "sensor/sensor.h"

#include "image/depth_kernels.h"
#include "image/lens.h"

#define MAX_LOSS 0.7
#define LEVELS 256

DepthImage
depth_cut(const DepthImage *view, Rng *rng)
{
	const Image *image = &view->distance;
	DepthImage part = depth_crop(view, (PixelBox){0, 0, image->width, image->height});
	ScratchMark mark = scratch_mark();
	Image along = scratch_image(image->width, image->height);
	size_t area = image_area(image);
	Lens lens = depth_lens(view);
	Vec3 normal = mat3_random_rotation(rng).row[0];
	size_t counts[LEVELS + 1] = {0};
	float range[2];

	for (int y = 0; y < image->height; y++)
		Kernel(project_row)(image, &lens, y, normal, image_row(&along, y));
	Kernel(range_over_data)(image->pixels, along.pixels, area, range);

	float step = fmaxf((range[1] - range[0]) / LEVELS, view->pixel_size);

	for (size_t i = 0; i < area; i++)
		if (image->pixels[i] > 0)
		{
			along.pixels[i] = floorf((along.pixels[i] - range[0]) / step);
			counts[(int) along.pixels[i]]++;
		}

	double loss =
		rng_between(rng, 0, MAX_LOSS) * (double) Kernel(count_filled)(image->pixels, area);
	int level = 0;

	while (level < LEVELS && (loss -= (double) counts[level]) > 0)
		level++;
	for (size_t i = 0; i < area; i++)
		part.distance.pixels[i] = along.pixels[i] < (float) level ? 0 : image->pixels[i];
	scratch_release(mark);
	return part;
}
