#include "cloud/planes.h"

#include "cloud/sample.h"

/* Points whose second variance is a smaller share of their first lie on a line, as floats go. */
#define COLLINEAR 1e-11

static double
trace(const Mat3 *m)
{
	return m->row[0].x + m->row[1].y + m->row[2].z;
}

static Mat3
with_unit_trace(Mat3 m)
{
	double factor = trace(&m) > 0 ? 1 / trace(&m) : 0;

	return (Mat3){
		{vec3_scale(m.row[0], factor), vec3_scale(m.row[1], factor), vec3_scale(m.row[2], factor)}};
}

/*
 * The direction of least variance, or zero for a line. It is the adjugate's direction of greatest,
 * which repeated squaring brings out at a tenth of the cost of all the eigenvectors.
 */
static Vec3
flattest_direction(const Mat3 *covariance)
{
	Mat3 c = with_unit_trace(*covariance);
	Mat3 power = {{vec3_cross(c.row[1], c.row[2]), vec3_cross(c.row[2], c.row[0]),
				   vec3_cross(c.row[0], c.row[1])}};

	if (!(trace(&power) > COLLINEAR))
		return vec3(0, 0, 0);
	power = with_unit_trace(power);
	for (int i = 0; i < 4; i++)
		power = mat3_product(&power, &power);

	double x = power.row[0].x, y = power.row[1].y, z = power.row[2].z;

	return vec3_unit(power.row[x >= y && x >= z ? 0 : y >= z ? 1 : 2]);
}

/* The points are `stride` floats apart. */
static LocalPlane
fit_plane(const float *points, size_t stride, size_t count)
{
	Vec3 first = vec3_load(points), mean = {0};
	Mat3 squares = {0};

	for (size_t i = 1; i < count; i++)
	{
		Vec3 offset = vec3_sub(vec3_load(points + i * stride), first);

		mean = vec3_add(mean, offset);
		mat3_add_square(&squares, offset, 1);
	}
	mean = vec3_scale(mean, 1 / (double) count);
	mat3_add_square(&squares, mean, -(double) count);

	Vec3 normal = flattest_direction(&squares);
	double residual = fmax(vec3_dot(normal, mat3_apply(&squares, normal)), 0);

	/* A plane takes up three degrees of freedom. */
	return (LocalPlane){vec3_add(first, mean), normal, 0,
						sqrt(residual / fmax((double) count - 3, 1))};
}

LocalPlane
plane_through(const Neighbour *neighbours, int count)
{
	LocalPlane plane =
		fit_plane(neighbours->point, sizeof(Neighbour) / sizeof(float), (size_t) count);

	plane.radius = sqrt(neighbours[count - 1].squared_distance);
	return plane;
}

LocalPlane
local_plane(const KdTree *tree, const float place[3], int neighbours)
{
	Neighbour found[MAX_NEIGHBOURS];

	return plane_through(found, kd_tree_nearest(tree, place, neighbours, found));
}

double
require_surface(const Cloud *sample)
{
	size_t count = MIN(sample->count, SPREAD_POINTS);
	size_t kept = 0;
	Ball ball = sample_ball(sample);
	float points[SPREAD_POINTS][3];

	/* Beside one point that is far enough away, any object looks like the end of a line. */
	for (size_t i = 0; i < count; i++)
		if (vec3_length(vec3_sub(cloud_point(sample, i), ball.centre)) <= ball.radius)
			memcpy(points[kept++], sample->points + 3 * i, sizeof(float[3]));

	LocalPlane plane = kept > 0 ? fit_plane(points[0], 3, kept) : (LocalPlane){0};

	if (vec3_length(plane.normal) == 0)
		fail(BAD_DATA, "point cloud is not a surface: its points %s",
			 ball.radius > 0 ? "lie on one line" : "are all in one place");
	return plane.roughness / ball.radius;
}
