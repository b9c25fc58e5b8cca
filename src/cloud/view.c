#include "cloud/view.h"

#include "cloud/planes.h"
#include "cloud/sample.h"
#include "geometry/quantile.h"
#include "image/depth_kernels.h"
#include "image/lens.h"
#include "mesh/unit.h"

#define PROBES 1000
#define MAX_RAYS 2500000 /* more than depth cameras have pixels */
#define MAX_SIDE 4096
#define MAX_PLAUSIBLE_METRES 100

/* Of x / z and y / z: the widest depth cameras see 120 degrees. */
#define MAX_SLOPE 1.8

/* A view may have these shares of its points outside that, and facing away. */
#define MAX_ASTRAY 0.02
#define MAX_BACKWARDS 0.1

/*
 * The closest rays show the two sides of a thin wall best. Of a whole object, half of such pairs
 * are on different sides. In a view, noise and edges make few of them as steep.
 */
#define CLOSEST 0.25
#define STEEPEST 3
#define MAX_HIDDEN 0.3

/* Rays form a lattice if the second nearest to one is within this many times the nearest. */
#define EVEN 1.08

/*
 * For scattered rays, a pixel's width over the distance to the fourth nearest. The wide ones hold
 * three rays on average. The narrow ones gave thinned scans the vectors nearest to their images'.
 */
#define WIDE_PIXEL 1.6
#define NARROW_PIXEL 0.4

Cloud
cloud_from_depth(const DepthImage *depth)
{
	const Image *image = &depth->distance;
	size_t count = Kernel(count_filled)(image->pixels, image_area(image));

	if (count == 0)
		fail(BAD_DATA, "depth image is empty: no pixel holds a distance");
	if (depth->projection == PROJECTION_UNKNOWN)
		fail_hint(BAD_DATA, "Give depth_read() the camera's fx, fy, cx and cy.",
				  "depth image has no intrinsics, so its points are not known");
	cloud_check_count(count);

	float *points = mem_alloc(count, sizeof(float[3]));
	uint32_t *cells = mem_alloc(count, sizeof(uint32_t));
	Lens lens = depth_lens(depth);
	Cloud cloud = {.points = points,
				   .unit = depth->projection == PROJECTION_PERSPECTIVE ? unit_text(1) : "",
				   .coverage = COVERAGE_VIEW,
				   .cells = cells,
				   .grid = *depth};

	for (int v = 0; v < image->height; v++, check_interrupts())
		for (int u = 0; u < image->width; u++)
		{
			float z = image_row(image, v)[u];

			if (z == 0)
				continue;

			Vec3 point = lens_point(&lens, u, v, z);

			if (!(fabs(point.x) + fabs(point.y) <= MAX_COORDINATE / 2))
				fail(PAST_LIMIT, "the camera puts a point past the limit of %g",
					 MAX_COORDINATE / 2);
			vec3_store(points + 3 * (size_t) cloud.count, point);
			cells[cloud.count++] = (uint32_t) (v * image->width + u);
		}
	cloud.grid.distance.pixels = NULL;
	return cloud;
}

/* The cloud as a camera at the origin sees it. */
typedef struct Rays
{
	Cloud slopes; /* x / z, y / z and 0 */
	float *distances;
	double astray;    /* the share of the points that are not among them */
	double backwards; /* the share whose normals point the way that fewer do */
} Rays;

/* Right, down and ahead, for a camera that looks along an axis: optical, OpenGL's, or a robot's. */
static Mat3
camera_axes(Vec3 towards)
{
	Vec3 size = {fabs(towards.x), fabs(towards.y), fabs(towards.z)};
	Vec3 ahead = size.z >= size.x && size.z >= size.y ? vec3(0, 0, copysign(1, towards.z))
				 : size.x >= size.y                   ? vec3(copysign(1, towards.x), 0, 0)
													  : vec3(0, copysign(1, towards.y), 0);
	Vec3 down = ahead.z != 0 ? vec3(0, ahead.z, 0) : vec3(0, 0, -1);

	return (Mat3){{vec3_cross(down, ahead), down, ahead}};
}

/* Returns scratch memory. */
static Rays
cast_rays(const Cloud *cloud)
{
	Cloud sample = cloud_distinct_sample(cloud, MAX_RAYS);
	Mat3 axes = cloud_camera_axes(cloud);
	float *slopes = scratch_alloc(sample.count, sizeof(float[3]));
	Rays rays = {{.points = slopes}, scratch_alloc(sample.count, sizeof(float))};
	double facing = 0, averted = 0;

	for (uint32_t i = 0; i < sample.count; i++)
	{
		Surfel surfel = cloud_surfel(&sample, i);
		Vec3 p = mat3_apply(&axes, surfel.point);

		facing += vec3_dot(surfel.point, surfel.normal) < 0;
		averted += vec3_dot(surfel.point, surfel.normal) > 0;
		if (p.z < MIN_DISTANCE || p.z > MAX_DISTANCE ||
			fmax(fabs(p.x), fabs(p.y)) > MAX_SLOPE * p.z)
			continue;
		vec3_store(slopes + 3 * (size_t) rays.slopes.count, vec3(p.x / p.z, p.y / p.z, 0));
		rays.distances[rays.slopes.count++] = (float) p.z;
	}
	rays.astray = 1 - (double) rays.slopes.count / sample.count;
	rays.backwards = fmin(facing, averted) / sample.count;
	return rays;
}

/* A pixel's width and height, as slopes. They are 0 if the rays are too few or coincide. */
static void
find_pitch(const Cloud *slopes, double scattered_pixel, double pitch[2])
{
	ScratchMark mark = scratch_mark();
	const KdTree *tree = kd_tree_build(slopes->points, slopes->count);
	size_t probes = MIN(slopes->count, PROBES), counts[2] = {0};
	float unevenness[PROBES], fourth[PROBES], steps[2][4 * PROBES];

	for (size_t i = 0; i < probes; i++)
	{
		const float *ray = slopes->points + 3 * i;
		Neighbour near[5] = {0};

		(void) kd_tree_nearest(tree, ray, 5, near);
		fourth[i] = (float) sqrt(near[4].squared_distance);
		unevenness[i] =
			(float) sqrt(near[2].squared_distance / fmax(near[1].squared_distance, 1e-30));
		for (int k = 1; k < 5; k++)
		{
			float step[2] = {fabsf(near[k].point[0] - ray[0]), fabsf(near[k].point[1] - ray[1])};
			int axis = step[1] > step[0];

			if (step[!axis] < 0.25F * step[axis])
				steps[axis][counts[axis]++] = step[axis];
		}
	}

	bool lattice = quantile(unevenness, probes, 0.5) < EVEN && counts[0] + counts[1] > 3 * probes &&
				   MIN(counts[0], counts[1]) > 0;

	for (int axis = 0; axis < 2; axis++)
		pitch[axis] = lattice ? quantile(steps[axis], counts[axis], 0.5)
							  : scattered_pixel * quantile(fourth, probes, 0.5);
	scratch_release(mark);
}

/* Places the pixels along one axis, with their centres near the rays. Returns their number. */
static int
place_pixels(const Cloud *slopes, size_t axis, double pitch, float *focal_length, float *centre)
{
	double low = INFINITY, high = -INFINITY, cosines = 0, sines = 0;

	for (size_t i = 0; i < slopes->count; i++)
	{
		low = MIN(low, slopes->points[3 * i + axis]);
		high = MAX(high, slopes->points[3 * i + axis]);
	}
	pitch = CLAMP(fmax(pitch, (high - low) / (MAX_SIDE - 4)), 1 / MAX_DISTANCE, 1);
	for (size_t i = 0; i < MIN(slopes->count, PROBES); i++)
	{
		double angle = 2 * M_PI * (slopes->points[3 * i + axis] - low) / pitch;

		cosines += cos(angle);
		sines += sin(angle);
	}
	*focal_length = (float) (1 / pitch);
	*centre = (float) (1 - low / pitch - atan2(sines, cosines) / (2 * M_PI));
	return (int) ((high - low) / pitch) + 4;
}

static float *
pixel_of(const DepthImage *depth, const float *slope)
{
	int u = (int) lround((double) depth->fx * slope[0] + depth->cx);
	int v = (int) lround((double) depth->fy * slope[1] + depth->cy);

	return image_row_clamped(&depth->distance, v) + CLAMP(u, 0, depth->distance.width - 1);
}

/* The nearest point in each pixel, in scratch memory. There are rays. */
static DepthImage
project(const Rays *rays, double scattered_pixel)
{
	DepthImage depth = {.projection = PROJECTION_PERSPECTIVE};
	Image *image = &depth.distance;
	double pitch[2];

	find_pitch(&rays->slopes, scattered_pixel, pitch);
	image->width = place_pixels(&rays->slopes, 0, pitch[0], &depth.fx, &depth.cx);
	image->height = place_pixels(&rays->slopes, 1, pitch[1], &depth.fy, &depth.cy);
	image->pixels = scratch_zero(image_area(image), sizeof(float));
	check_interrupts();
	for (size_t i = 0; i < rays->slopes.count; i++)
	{
		float *pixel = pixel_of(&depth, rays->slopes.points + 3 * i);

		if (*pixel == 0 || rays->distances[i] < *pixel)
			*pixel = rays->distances[i];
	}
	return depth;
}

/* Of the closest pairs of rays, the share whose points lie one behind the other. There are rays. */
static double
hidden_share(const Rays *rays)
{
	const KdTree *tree = kd_tree_build(rays->slopes.points, rays->slopes.count);
	size_t probes = MIN(rays->slopes.count, PROBES);
	float apart[PROBES], behind[PROBES];
	double close = 0, hidden = 0;

	for (size_t i = 0; i < probes; i++)
	{
		Neighbour near[2] = {0};

		(void) kd_tree_nearest(tree, rays->slopes.points + 3 * i, 2, near);
		apart[i] = (float) sqrt(near[1].squared_distance);
		behind[i] = fabsf(rays->distances[near[1].number] / rays->distances[near[0].number] - 1);
	}

	float limit = quantile(apart, probes, CLOSEST);

	for (size_t i = 0; i < probes; i++)
	{
		close += apart[i] <= limit;
		hidden += apart[i] <= limit && behind[i] > STEEPEST * apart[i];
	}
	return hidden / close;
}

bool
cloud_is_view(const Cloud *cloud)
{
	if (cloud->coverage != COVERAGE_UNKNOWN)
		return cloud->coverage == COVERAGE_VIEW;

	ScratchMark mark = scratch_mark();
	Rays rays = cast_rays(cloud);
	bool is_view = rays.astray <= MAX_ASTRAY && rays.backwards <= MAX_BACKWARDS &&
				   hidden_share(&rays) <= MAX_HIDDEN;

	scratch_release(mark);
	return is_view;
}

static DepthImage
fill_grid(const Cloud *cloud)
{
	DepthImage depth = cloud->grid;

	depth.distance.pixels = scratch_zero(image_area(&depth.distance), sizeof(float));
	for (size_t i = 0; i < cloud->count; i++)
	{
		double distance = fabs(cloud_point(cloud, i).z);

		if (distance >= MIN_DISTANCE && distance <= MAX_DISTANCE)
			depth.distance.pixels[cloud->cells[i]] = (float) distance;
	}
	return depth;
}

/* A camera's distances are in metres, as are those of a cloud with no unit. */
static DepthImage
in_metres(DepthImage depth, const char *unit)
{
	double metres = unit_find(unit);

	if (depth.projection != PROJECTION_PERSPECTIVE || metres == 1)
		return depth;
	if (metres == 0)
	{
		for (size_t i = 0; i < image_area(&depth.distance); i++)
			if (depth.distance.pixels[i] > 0 && depth.distance.pixels[i] <= MAX_PLAUSIBLE_METRES)
				return depth;
		fail_hint(BAD_DATA,
				  "Read it with the option \"unit\", or with \"view\": false if no camera took it.",
				  "point cloud has no unit, and all its distances are past %d, which is unlikely "
				  "for metres",
				  MAX_PLAUSIBLE_METRES);
	}
	for (size_t i = 0; i < image_area(&depth.distance); i++)
	{
		float distance = (float) (depth.distance.pixels[i] * metres);

		depth.distance.pixels[i] =
			distance >= MIN_DISTANCE && distance <= MAX_DISTANCE ? distance : 0;
	}
	return depth;
}

static DepthImage
view_of(const Cloud *cloud, double scattered_pixel)
{
	if (cloud->grid.projection != PROJECTION_UNKNOWN)
		return in_metres(fill_grid(cloud), cloud->unit);

	ScratchMark mark = scratch_mark();
	Cloud sample = cloud_sample(cloud, PROBES, 0);

	(void) require_surface(&sample);
	scratch_release(mark);

	Rays rays = cast_rays(cloud);

	if (rays.astray > 0.5)
		fail_hint(BAD_DATA, "Move it into the camera's frame with cloud_transform().",
				  "point cloud does not lie in front of a camera at the origin");

	DepthImage depth = project(&rays, scattered_pixel);

	depth.isolated = cloud->grid.isolated;
	return in_metres(depth, cloud->unit);
}

DepthImage
cloud_to_depth(const Cloud *cloud)
{
	return view_of(cloud, WIDE_PIXEL);
}

DepthImage
cloud_to_sparse_depth(const Cloud *cloud)
{
	return view_of(cloud, NARROW_PIXEL);
}

Mat3
cloud_camera_axes(const Cloud *cloud)
{
	if (cloud->grid.projection == PROJECTION_UNKNOWN)
	{
		ScratchMark mark = scratch_mark();
		Cloud sample = cloud_sample(cloud, PROBES, 0);
		Vec3 towards = sample_ball(&sample).centre;

		scratch_release(mark);
		return camera_axes(towards);
	}

	Lens lens = depth_lens(&cloud->grid);
	uint32_t width = (uint32_t) cloud->grid.distance.width;
	Vec3 agreement = {0};

	for (size_t i = 0; i < cloud->count; i += 1 + cloud->count / PROBES)
	{
		Vec3 own = cloud_point(cloud, i);
		Vec3 seen =
			lens_point(&lens, (int) (cloud->cells[i] % width), (int) (cloud->cells[i] / width), 1);

		agreement = vec3_add(agreement, vec3(own.x * seen.x, own.y * seen.y, own.z));
	}
	return mat3_reverse_rows(&MAT3_IDENTITY,
							 (agreement.x < 0) | (agreement.y < 0) << 1 | (agreement.z < 0) << 2);
}
