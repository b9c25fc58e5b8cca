#include "sensor/reproject.h"

#include "image/depth_kernels.h"

#define MAX_RECTIFIED_SIDE 256

/* The pixels of a row or column on their way: where each lands, and what it carries there. */
typedef struct Line
{
	const float *position;
	const float *distance; /* 0 where there is no data, as at both ends */
	const float *cargo;
	int count;
} Line;

/* A column of two images. */
typedef struct Target
{
	float *distance, *cargo;
	ptrdiff_t step;
} Target;

typedef struct Knot
{
	float position, distance, cargo;
} Knot;

/* Interpolates at the whole positions after `from` and up to `to`, where nothing is nearer. */
static inline void
draw(Target target, Knot from, Knot to)
{
	for (int at = (int) from.position + 1; at <= (int) to.position; at++)
	{
		float t = ((float) at - from.position) / (to.position - from.position);
		float distance = from.distance + t * (to.distance - from.distance);
		float *seen = target.distance + at * target.step;

		if (*seen == 0 || distance < *seen)
		{
			*seen = distance;
			target.cargo[at * target.step] = from.cargo + t * (to.cargo - from.cargo);
		}
	}
}

static inline void
draw_flat(Target target, Knot knot, float from, float to)
{
	draw(target, (Knot){from, knot.distance, knot.cargo}, (Knot){to, knot.distance, knot.cargo});
}

/*
 * Draws a line of pixels at their new positions. A surface reaches half a pixel past its last one.
 * Where a jump opens a gap, the farther surface is continued up to the nearer.
 */
static void
warp_line(Line line, Target target, float jump)
{
	Knot last = {0};

	for (int i = 1; i < line.count; i++)
	{
		Knot next = {line.position[i], line.distance[i], line.cargo[i]};
		bool both = last.distance > 0 && next.distance > 0;

		if (both && fabsf(next.distance - last.distance) <= jump)
			draw(target, last, next);
		else
		{
			if (last.distance > 0)
				draw_flat(target, last, last.position, last.position + 0.5F);
			if (next.distance > 0)
				draw_flat(target, next, next.position - 0.5F, next.position);
			if (both)
				draw_flat(target, last.distance > next.distance ? last : next, last.position,
						  next.position);
		}
		last = next;
	}
}

/* The unit ray to the middle of the data. */
static Vec3
mean_ray(const DepthImage *depth)
{
	const Image *image = &depth->distance;
	Lens lens = depth_lens(depth);
	int64_t count = 0;
	int64_t columns = 0;
	int64_t rows = 0;

	for (int y = 0; y < image->height; y++)
	{
		const float *row = image_row(image, y);
		int filled = 0;
		int sum = 0;

		for (int x = 0; x < image->width; x++)
		{
			filled += row[x] > 0;
			sum += row[x] > 0 ? x : 0;
		}
		count += filled;
		columns += sum;
		rows += (int64_t) filled * y;
	}

	count = MAX(count, 1);
	return vec3_unit(lens_point(&lens, (int) (columns / count), (int) (rows / count), 1));
}

/* One coordinate of each pixel's point, with the least and greatest of those that have data. */
typedef struct Coordinate
{
	Image values;
	float low, high;
} Coordinate;

static Coordinate
coordinate_along(Vec3 axis, const Image *image, const Lens *lens)
{
	Image values = scratch_image(image->width, image->height);
	float range[2];

	for (int y = 0; y < image->height; y++)
		Kernel(project_row)(image, lens, y, axis, image_row(&values, y));
	Kernel(range_over_data)(image->pixels, values.pixels, image_area(image), range);
	return (Coordinate){values, range[0], range[1]};
}

/* Turns a coordinate into pixels, from 2 up, and returns the size of an image that holds them. */
static int
to_pixels(Coordinate *coordinate, float pixel_size)
{
	float *values = coordinate->values.pixels;
	float low = coordinate->low;
	float inverse = 1 / pixel_size;

	for (size_t i = 0, area = image_area(&coordinate->values); i < area; i++)
		values[i] = (values[i] - low) * inverse + 2;
	return (int) ((coordinate->high - low) * inverse) + 5;
}

static Image
empty_image(int width, int height)
{
	return (Image){width, height, scratch_zero((size_t) width * (size_t) height, sizeof(float))};
}

DepthImage
reproject(const DepthImage *depth, float jump)
{
	const Image *image = &depth->distance;
	Lens lens = depth_lens(depth);
	Vec3 ray = mean_ray(depth);
	Mat3 frame = mat3_from_quaternion(1 + ray.z, vec3(ray.y, -ray.x, 0));
	Coordinate x = coordinate_along(frame.row[0], image, &lens);
	Coordinate y = coordinate_along(frame.row[1], image, &lens);
	Coordinate z = coordinate_along(frame.row[2], image, &lens);
	float source_width = pixel_width(&lens, 0.5F * (z.low + z.high));
	float extent = MAX(x.high - x.low, y.high - y.low);
	float pixel_size = MAX(source_width, extent / MAX_RECTIFIED_SIDE);

	if (!(z.low >= MIN_DISTANCE && z.high <= MAX_DISTANCE && pixel_size >= MIN_DISTANCE &&
		  pixel_size <= MAX_DISTANCE))
		fail_hint(BAD_DATA, "Check its scale, fx, fy, cx and cy.",
				  "the camera of the depth image puts its points out of range: the focal length or "
				  "the depth scale is likely wrong");

	int width = to_pixels(&x, pixel_size);
	int height = to_pixels(&y, pixel_size);
	Image view = empty_image(width, height);
	Image columns = empty_image(image->height, width);
	Image heights = empty_image(image->height, width);
	Image unused = scratch_image(width, height);

	jump *= source_width;
	for (int row = 0; row < image->height; row++)
		warp_line((Line){image_row(&x.values, row), image_row(&z.values, row),
						 image_row(&y.values, row), image->width},
				  (Target){columns.pixels + row, heights.pixels + row, image->height}, jump);
	for (int column = 0; column < width; column++)
		warp_line((Line){image_row(&heights, column), image_row(&columns, column),
						 image_row(&heights, column), image->height},
				  (Target){view.pixels + column, unused.pixels + column, width}, jump);
	return (DepthImage){view, PROJECTION_ORTHOGRAPHIC, pixel_size};
}
