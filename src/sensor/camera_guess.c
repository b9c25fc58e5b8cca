#include "sensor/camera_guess.h"

/* The Kinect's focal length, and the width of its frame. */
#define USUAL_FOCAL_LENGTH 525.0F
#define USUAL_WIDTH 640.0F

/* A narrower image is taken for a crop. */
#define MIN_FRAME_WIDTH 320

/* Bounds on an object's spread in depth over its spread across. A guess is held between them. */
#define MIN_RELIEF 0.04F
#define MAX_RELIEF 3.0F

/* The tangent of 80 degrees. No pinhole camera sees so far to the side. */
#define WIDEST_VIEW 5.7F

typedef struct Survey
{
	double mean;           /* distance */
	double spread, radius; /* root mean square, in depth and in pixels across */
	double outside;        /* the share of the data that is outside the inscribed circle */

	/* A rendered object lies in a sphere two radii from the camera. These bound that radius. */
	float least, most;
} Survey;

/* If `typical` is not 0, distances past twice that are strays, and are left out. */
static Survey
survey(const Image *image, PixelBox box, double typical)
{
	int stride = 1 + MAX(box.right - box.left, box.bottom - box.top) / 128;
	float half = 0.5F * (float) image->width;
	double count = 0, outside = 0, sum[3] = {0}, squares[3] = {0};
	Survey result = {.most = INFINITY};

	for (int y = box.top; y < box.bottom; y += stride)
		for (int x = box.left; x < box.right; x += stride)
		{
			float z = image_row(image, y)[x];

			if (z == 0 || (typical > 0 && z > 2 * typical))
				continue;

			float point[3] = {((float) x + 0.5F) / half - 1, ((float) y + 0.5F) / half - 1, z};
			float room = 1.01F - point[0] * point[0] - point[1] * point[1];

			count++;
			for (int axis = 0; axis < 3; axis++)
			{
				sum[axis] += point[axis];
				squares[axis] += (double) point[axis] * point[axis];
			}
			outside += room < 0;
			result.least = fmaxf(result.least, z / (2 + sqrtf(MAX(room, 0))));
			result.most = fminf(result.most, z / (2 - sqrtf(MAX(room, 0))));
		}
	if (count == 0)
		return (Survey){.outside = 1};
	for (int axis = 0; axis < 3; axis++)
		squares[axis] = fmax(squares[axis] - sum[axis] * sum[axis] / count, 0) / count;
	result.mean = sum[2] / count;
	result.spread = sqrt(squares[2]);
	result.radius = half * sqrt(squares[0] + squares[1]);
	result.outside = outside / count;
	return result;
}

/*
 * A view is as wide as its sphere. The centre is two radii away, and the surface that the camera
 * sees is usually a little nearer: 1.85 radii.
 */
static double
rendered_pixel_size(const Survey *data, int side)
{
	double radius = data->mean / 1.85;

	if (data->least <= data->most)
		radius = CLAMP(radius, data->least, data->most);
	return 2 * radius / side;
}

DepthImage
depth_guess_camera(const DepthImage *depth, PixelBox box)
{
	DepthImage guess = *depth;

	guess.projection = depth_assumed_projection(depth);
	if (guess.projection != PROJECTION_UNKNOWN)
		return guess;

	const Image *image = &depth->distance;
	Survey data = survey(image, box, survey(image, box, 0).mean);
	int longer = MAX(image->width, image->height);
	bool rendered = image->width == image->height && data.outside < 0.02;
	double focal_length =
		USUAL_FOCAL_LENGTH * (longer >= MIN_FRAME_WIDTH ? (float) longer / USUAL_WIDTH : 1);
	double width = rendered ? rendered_pixel_size(&data, longer) : data.mean / focal_length;

	if (data.spread > 0 && data.radius > 0)
	{
		/* The width of a pixel at which the object would be as deep as it is wide. */
		double even = data.spread / data.radius;
		double held = CLAMP(width, even / MAX_RELIEF, even / MIN_RELIEF);

		/*
		 * Too much relief shows that the image is no sensor's. Too little does not, since a sensor
		 * may well face a flat thing.
		 */
		if (rendered || held > width)
		{
			rendered = true;
			width = held;
		}
	}
	guess.projection = guess.guess = rendered ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
	guess.pixel_size = (float) CLAMP(width, MIN_DISTANCE, MAX_DISTANCE);
	guess.fx = guess.fy = (float) focal_length;
	guess.cx = 0.5F * (float) (image->width - 1);
	guess.cy = 0.5F * (float) (image->height - 1);
	return guess;
}

void
require_possible_lens(const DepthImage *depth)
{
	const Image *image = &depth->distance;

	if (depth->projection == PROJECTION_PERSPECTIVE &&
		fmaxf((float) image->width / depth->fx, (float) image->height / depth->fy) >
			2 * WIDEST_VIEW)
		fail_detail(
			BAD_DATA,
			text_printf("With fx = %g and fy = %g, its %d x %d pixels would span over 160 degrees.",
						depth->fx, depth->fy, image->width, image->height),
			"Give fx and fy in pixels, not in millimetres.",
			"the frame's focal length cannot be right");
}
