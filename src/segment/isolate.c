#include "segment/isolate.h"

#include "image/depth_kernels.h"
#include "segment/box.h"
#include "segment/fringe.h"
#include "sensor/camera_guess.h"
#include "sensor/noise.h"
#include "sensor/scene.h"
#include "sensor/sparse.h"

#define MIN_SIDE 16 /* of a crop that is worth cleaning, in pixels */

/* The object spans this share of its box, each way. A smaller one is part of a scene. */
#define MIN_SPAN 0.45

/* Whether the pixels that may well be the object's fill enough of the box. */
static bool
fills_box(const Image *chances, float surest)
{
	DepthImage likely = {likely_pixels(chances, chances, surest / 4)};
	PixelBox box = depth_data_box(&likely);

	return box.right - box.left >= MIN_SPAN * chances->width &&
		   box.bottom - box.top >= MIN_SPAN * chances->height;
}

Image
likely_pixels(const Image *image, const Image *chances, float least)
{
	Image kept = scratch_image(image->width, image->height);

	for (size_t i = 0, area = image_area(image); i < area; i++)
		kept.pixels[i] = chances->pixels[i] > least ? image->pixels[i] : 0;
	return kept;
}

Isolation
depth_isolate(const DepthImage *depth)
{
	Isolation given = {*depth, *depth};

	if (depth_assumed_projection(depth) == PROJECTION_ORTHOGRAPHIC)
		return given;

	PixelBox box = depth_data_box(depth);
	DepthImage seen = depth_guess_camera(depth, box);

	if (box.right == 0 || seen.projection != PROJECTION_PERSPECTIVE)
		return given;

	DepthImage dense = depth_densify(&seen, &box);

	given.surroundings = dense;
	if (depth->isolated || MIN(box.right - box.left, box.bottom - box.top) < MIN_SIDE ||
		depth_is_frame(&dense, box))
		return given;

	DepthImage object = depth_crop(&dense, box);
	Lens lens = depth_lens(&object);
	float noise = estimate_noise(&object.distance, &lens);
	Isolation cut = {object, dense};

	cut.object.isolated = true;
	cut.object.projection = depth->projection;
	if (is_plain_box(&object.distance))
	{
		Image chances = box_chances(&object.distance, &lens, noise);
		float surest = Kernel(farthest_distance)(chances.pixels, image_area(&chances));

		if (fills_box(&chances, surest))
		{
			cut.object.distance = likely_pixels(&object.distance, &chances, surest / 2);
			cut.surroundings = object;
			cut.chances = chances;
			return cut;
		}
	}
	return erase_fringe(&cut.object.distance, &lens, noise) ? cut : given;
}
