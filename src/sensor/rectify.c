#include "sensor/sensor.h"

#include "image/depth_kernels.h"
#include "sensor/camera_guess.h"
#include "sensor/noise.h"
#include "sensor/repair.h"
#include "sensor/reproject.h"
#include "sensor/scene.h"
#include "sensor/sparse.h"
#include "sensor/strays.h"

/* A larger object is shrunk first: no recipe looks that closely. */
#define MAX_WORKING_PIXELS 30000
#define MAX_WORKING_SIDE 512

/* The mean of the block's data that is on the same surface as its first. */
static float
block_distance(const Image *image, PixelBox block, const Lens *lens)
{
	float first = 0, jump = 0, sum = 0, count = 0;

	for (int y = block.top; y < block.bottom; y++)
		for (int x = block.left; x < block.right; x++)
		{
			float z = image_row(image, y)[x];

			if (first == 0)
			{
				first = z;
				jump = surface_jump(0) * (float) (block.right - block.left) * pixel_width(lens, z);
			}
			if (z > 0 && fabsf(z - first) <= jump)
			{
				sum += z - first;
				count++;
			}
		}
	return first + sum / MAX(count, 1);
}

/* The box, shrunk by a whole factor, with the margin that repairs need. */
static DepthImage
working_copy(const DepthImage *depth, PixelBox box, int factor)
{
	int width = (box.right - box.left + factor - 1) / factor;
	int height = (box.bottom - box.top + factor - 1) / factor;
	float centre = 0.5F * (float) (factor - 1);
	Lens lens = depth_lens(depth);
	DepthImage copy = {
		.distance = scratch_image(width + 2 * REPAIR_MARGIN, height + 2 * REPAIR_MARGIN),
		.projection = depth->projection,
		.pixel_size = depth->pixel_size * (float) factor,
		.fx = depth->fx / (float) factor,
		.fy = depth->fy / (float) factor,
		.cx = (depth->cx - (float) box.left - centre) / (float) factor + REPAIR_MARGIN,
		.cy = (depth->cy - (float) box.top - centre) / (float) factor + REPAIR_MARGIN,
	};

	memset(copy.distance.pixels, 0, image_area(&copy.distance) * sizeof(float));
	for (int y = 0; y < height; y++, check_interrupts())
	{
		float *row = image_row(&copy.distance, y + REPAIR_MARGIN) + REPAIR_MARGIN;
		int top = box.top + y * factor;

		if (factor == 1)
			memcpy(row, image_row(&depth->distance, top) + box.left,
				   (size_t) width * sizeof(float));
		else
			for (int x = 0, left = box.left; x < width; x++, left += factor)
				row[x] = block_distance(&depth->distance,
										(PixelBox){left, top, MIN(left + factor, box.right),
												   MIN(top + factor, box.bottom)},
										&lens);
	}
	return copy;
}

static size_t
count_data(const Image *image, PixelBox box)
{
	return Kernel(count_filled)(image_row(image, box.top),
								(size_t) (box.bottom - box.top) * (size_t) image->width);
}

/* The width of a pixel at the data's mean distance. */
static float
typical_pixel_width(const DepthImage *depth)
{
	Lens lens = depth_lens(depth);
	size_t area = image_area(&depth->distance);
	float sums[8] = {0};
	double sum = 0;

	/* Eight sums let the loop be vectorised. The few pixels left over are in the empty margin. */
	for (size_t i = 0; i + 8 <= area; i += 8)
		for (size_t k = 0; k < 8; k++)
			sums[k] += depth->distance.pixels[i + k];
	for (size_t k = 0; k < 8; k++)
		sum += sums[k];
	return pixel_width(&lens,
					   (float) (sum / (double) Kernel(count_filled)(depth->distance.pixels, area)));
}

/* Repairs the `filled` pixels in the box. */
static DepthImage
repair(const DepthImage *depth, PixelBox box, size_t filled)
{
	int factor = (int) ceil(sqrt((double) filled / MAX_WORKING_PIXELS));
	DepthImage work = working_copy(depth, box, factor);
	Lens lens = depth_lens(&work);
	float noise = estimate_noise(&work.distance, &lens);
	PixelBox kept = erase_strays(&work.distance, &lens, surface_jump(noise));

	work = working_copy(&work, kept,
						1 + MAX(kept.right - kept.left, kept.bottom - kept.top) / MAX_WORKING_SIDE);

	float width = typical_pixel_width(&work);

	close_cracks(&work.distance, width, noise);
	fill_holes(&work.distance, width, noise);
	smooth_surfaces(&work.distance, width, noise);
	return work.projection == PROJECTION_PERSPECTIVE ? reproject(&work, surface_jump(noise)) : work;
}

static PixelBox
data_box_or_fail(const DepthImage *depth)
{
	PixelBox box = depth_data_box(depth);

	if (box.right == 0)
		fail(BAD_DATA, "depth image is empty: no pixel holds a distance");
	return box;
}

bool
depth_is_scan(const DepthImage *depth)
{
	PixelBox box = depth->projection == PROJECTION_UNKNOWN ? depth_data_box(depth) : (PixelBox){0};

	return depth_guess_camera(depth, box).projection == PROJECTION_PERSPECTIVE;
}

DepthImage
depth_repair(const DepthImage *depth)
{
	PixelBox box = data_box_or_fail(depth);

	return repair(depth, box, count_data(&depth->distance, box));
}

/*
 * Whether an image with no camera is a view from render_views(). Those are not repaired, which
 * would fill the gaps of a wheel. The camera of a view is two radii from the centre, so its
 * distances run from one radius to three.
 */
static bool
is_clean_rendering(const DepthImage *depth)
{
	if (depth->projection != PROJECTION_ORTHOGRAPHIC)
		return false;

	Lens lens = depth_lens(depth);
	float nearest = INFINITY, farthest = 0;

	for (size_t i = 0; i < image_area(&depth->distance); i++)
	{
		float distance = depth->distance.pixels[i];

		nearest = distance > 0 && distance < nearest ? distance : nearest;
		farthest = MAX(farthest, distance);
	}
	return farthest <= 3 * nearest && is_noiseless(&depth->distance, &lens);
}

DepthImage
depth_rectify(const DepthImage *depth)
{
	size_t area = image_area(&depth->distance);

	if (depth_assumed_projection(depth) == PROJECTION_ORTHOGRAPHIC &&
		Kernel(run_length)(depth->distance.pixels, area, false) < area)
		return depth_guess_camera(depth, (PixelBox){0});

	PixelBox box = data_box_or_fail(depth);
	DepthImage seen = depth_guess_camera(depth, box), known = depth_densify(&seen, &box);
	size_t filled = count_data(&known.distance, box);

	if (depth_is_scene(&known, box, filled))
		fail_hint(BAD_DATA,
				  "Cut the objects out with depth_objects(), or give depth_read() a mask. If it is "
				  "one object, read it with isolated => true.",
				  "depth image shows a whole scene, not one object");
	return is_clean_rendering(&known) ? known : repair(&known, box, filled);
}

float
depth_object_size(const DepthImage *view)
{
	double count = 0;
	double sum[3] = {0};
	double squares = 0;

	for (int y = 0; y < view->distance.height; y++)
		for (int x = 0; x < view->distance.width; x++)
		{
			double point[3] = {x, y, image_row(&view->distance, y)[x] / (double) view->pixel_size};

			if (point[2] == 0)
				continue;
			count++;
			for (int axis = 0; axis < 3; axis++)
			{
				sum[axis] += point[axis];
				squares += point[axis] * point[axis];
			}
		}
	squares -= (sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]) / MAX(count, 1);
	/* A pixel is a square, not a point. */
	return view->pixel_size * (float) sqrt(MAX(squares, 0) / MAX(count, 1) + 1.0 / 6);
}

float
depth_coherence(const DepthImage *depth)
{
	/* Of the noise over the object's width. A small object seen by a poor sensor has about 0.03. */
	const float sound = 0.035F, mere_noise = 0.06F;
	PixelBox box = data_box_or_fail(depth);
	DepthImage seen = depth_guess_camera(depth, box);
	Lens lens = depth_lens(&seen);
	float roughness =
		estimate_noise(&seen.distance, &lens) / sqrtf((float) count_data(&seen.distance, box));

	/* The twigs of a rendered tree are rough too. */
	if (roughness <= sound || is_noiseless(&seen.distance, &lens))
		return 1;
	return fmaxf((mere_noise - roughness) / (mere_noise - sound), 0);
}
