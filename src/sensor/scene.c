#include "sensor/scene.h"

#include "sensor/noise.h"
#include "sensor/plane.h"

#define GRID_SIDE 32

/* In square focal lengths. A Kinect's frame is 1.1. */
#define WIDE_FIELD 0.35

#define MIN_FRAME_PIXELS (320 * 240)

/* The share that has data, of the image outside its inscribed ellipse. */
static double
corner_fill(const Image *image)
{
	int cells = 0;
	int filled = 0;

	for (int row = 1; row < 2 * GRID_SIDE; row += 2)
		for (int column = 1; column < 2 * GRID_SIDE; column += 2)
			if ((row - GRID_SIDE) * (row - GRID_SIDE) +
					(column - GRID_SIDE) * (column - GRID_SIDE) >
				GRID_SIDE * GRID_SIDE)
			{
				const float *pixels = image_row(image, row * image->height / (2 * GRID_SIDE));

				cells++;
				filled += pixels[column * image->width / (2 * GRID_SIDE)] > 0;
			}
	return (double) filled / cells;
}

/* Whether one plane makes most of the outline, and something stands in front of it. */
static bool
has_support(const DepthImage *depth)
{
	ScratchMark mark = scratch_mark();
	Lens lens = depth_lens(depth);
	float noise = estimate_noise(&depth->distance, &lens);
	PointGrid grid = point_grid(&depth->distance, &lens, GRID_SIDE, noise);
	Plane plane = take_plane(&grid, 0);
	int outline = 0, outline_on_plane = 0, standing = 0;

	for (int i = 0; i < grid.count; i++)
	{
		const GridPoint *cell = &grid.points[i];

		if (i < grid.columns || i >= grid.count - grid.columns || cell[-1].row != cell->row ||
			cell[1].row != cell->row)
		{
			outline++;
			outline_on_plane += cell->plane == 0;
		}
		standing += plane_height(&plane, cell->point) > 2 * grid.tolerance * cell->width;
	}
	scratch_release(mark);
	return outline_on_plane > 0.75 * outline && standing > 0.01 * grid.count;
}

bool
depth_is_scene(const DepthImage *depth, PixelBox box, size_t filled)
{
	const Image *image = &depth->distance;
	double fill = (double) filled / (double) image_area(image);

	if (depth->isolated || fill < 0.2)
		return false;

	double corners = corner_fill(image);
	bool cropped = box.right - box.left == image->width && box.bottom - box.top == image->height;
	bool large = image_area(image) >= MIN_FRAME_PIXELS;
	bool wide = depth->projection == PROJECTION_PERSPECTIVE &&
				(double) filled >= WIDE_FIELD * depth->fx * depth->fy;

	if (cropped)
		return (large && corners >= (wide ? 0.6 : 0.85)) ||
			   (corners >= (large && wide ? 0.1 : 0.7) && has_support(depth));
	return (corners >= 0.1 && wide) || (corners >= 0.3 && large && fill >= 0.5) ||
		   (corners >= 0.2 && has_support(depth));
}
