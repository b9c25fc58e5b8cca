#include "image/sensor.h"

#include "image/depth_kernels.h"

DepthImage
depth_rectify(const DepthImage *depth)
{
	size_t area = image_area(&depth->distance);
	DepthImage view = *depth;

	if (KERNEL(run_length)(depth->distance.pixels, area, false) == area)
		fail(BAD_DATA, "depth image is empty: no pixel holds a distance");
	if (depth->projection != PROJECTION_ORTHOGRAPHIC)
		view.pixel_size = KERNEL(farthest_distance)(depth->distance.pixels, area) /
						  (depth->projection == PROJECTION_PERSPECTIVE ? depth->fx : 525);
	view.projection = PROJECTION_ORTHOGRAPHIC;
	return view;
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
