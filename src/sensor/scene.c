#include "sensor/scene.h"

#include "sensor/noise.h"
#include "sensor/plane.h"

/*
 * The thresholds are round numbers. They prefer to let a scene pass: an image is
 * refused only if it has data in its corners and a second sign of a scene.
 */
#define GRID_SIDE 32 /* of the points at which the image is looked at */

/* An image with less data is an object, whatever else it shows. */
#define MIN_SCENE_FILL 0.2

/* The area of a wide field of view, in square focal lengths. A Kinect's whole frame has 1.1. */
#define WIDE_FIELD 0.35

/* A smaller image is more likely a crop than a camera's frame. */
#define MIN_FRAME_PIXELS (320 * 240)

/* A support makes this share of the data's outline, and this share of the data stands on it. */
#define SUPPORT_OUTLINE 0.75
#define MIN_STANDING 0.01

/* Signs of a scene, other than data in the corners. */
typedef struct Signs
{
	bool large; /* the image has a frame's size */
	bool wide;  /* the data covers a wide field of view */
	bool half_full;
} Signs;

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

		/* The first and last point of a row are on the outline, and about a row at each end. */
		if (i < grid.columns || i >= grid.count - grid.columns || cell[-1].row != cell->row ||
			cell[1].row != cell->row)
		{
			outline++;
			outline_on_plane += cell->plane == 0;
		}
		standing += plane_height(&plane, cell->point) > 2 * grid.tolerance * cell->width;
	}
	scratch_release(mark);
	return outline_on_plane > SUPPORT_OUTLINE * outline && standing > MIN_STANDING * grid.count;
}

/*
 * Data that touches all four sides may be one object, closely cropped, and a box or a panel then
 * fills the corners too. So they must be nearly full, unless other signs agree.
 */
static bool
is_scene_to_the_edges(const DepthImage *depth, Signs signs, double corners)
{
	const double nearly_full = 0.85, with_wide_field = 0.6, with_support = 0.7,
				 with_all_signs = 0.1;

	if (signs.large && corners >= (signs.wide ? with_wide_field : nearly_full))
		return true;
	return corners >= (signs.large && signs.wide ? with_all_signs : with_support) &&
		   has_support(depth);
}

/*
 * An image with an empty margin was not cropped to an object, so little data in the corners is
 * enough: the stronger the other sign, the less. A sensor loses the far corners of a room.
 */
static bool
is_scene_within_margin(const DepthImage *depth, Signs signs, double corners)
{
	const double with_wide_field = 0.1, with_support = 0.2, with_full_frame = 0.3;

	return (corners >= with_wide_field && signs.wide) ||
		   (corners >= with_full_frame && signs.large && signs.half_full) ||
		   (corners >= with_support && has_support(depth));
}

bool
depth_is_scene(const DepthImage *depth, PixelBox box, size_t filled)
{
	const Image *image = &depth->distance;
	double fill = (double) filled / (double) image_area(image);

	if (depth->isolated || fill < MIN_SCENE_FILL)
		return false;

	Signs signs = {.large = image_area(image) >= MIN_FRAME_PIXELS,
				   .wide = depth->projection == PROJECTION_PERSPECTIVE &&
						   (double) filled >= WIDE_FIELD * depth->fx * depth->fy,
				   .half_full = fill >= 0.5};

	if (box.right - box.left == image->width && box.bottom - box.top == image->height)
		return is_scene_to_the_edges(depth, signs, corner_fill(image));
	return is_scene_within_margin(depth, signs, corner_fill(image));
}

/* A frame's principal point is near its middle, which is seldom so for a large crop. */
bool
depth_is_frame(const DepthImage *depth, PixelBox box)
{
	double width = box.right - box.left, height = box.bottom - box.top;

	return width * height >= WIDE_FIELD * depth->fx * depth->fy ||
		   (width * height >= 0.9 * MIN_FRAME_PIXELS && width >= 1.2 * height &&
			fabs(box.left + width / 2 - depth->cx) < 0.05 * width &&
			fabs(box.top + height / 2 - depth->cy) < 0.05 * height);
}
