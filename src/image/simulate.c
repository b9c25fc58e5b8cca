#include "image/sensor.h"

DepthImage
depth_simulate_sensor(const DepthImage *view, Rng *rng)
{
	DepthImage seen =
		depth_crop(view, (PixelBox){0, 0, view->distance.width, view->distance.height});
	float noise = view->pixel_size * (float) rng_uniform(rng);

	for (size_t i = 0; i < image_area(&seen.distance); i++)
		if (seen.distance.pixels[i] > 0)
			seen.distance.pixels[i] += noise * (float) rng_uniform(rng);
	return seen;
}
