#include "support/kinect.h"

#define WIDTH 640
#define HEIGHT 480
#define FOCAL_LENGTH 525.0
#define BASELINE 0.075

DepthImage
kinect_blank(void)
{
	return (DepthImage){{WIDTH, HEIGHT, mem_zero((size_t) WIDTH * HEIGHT, sizeof(float))},
						PROJECTION_PERSPECTIVE,
						.fx = FOCAL_LENGTH,
						.fy = FOCAL_LENGTH,
						.cx = (WIDTH - 1) / 2.0,
						.cy = (HEIGHT - 1) / 2.0};
}

/* The corners hold a column, a row and an inverse distance, which is linear in the other two. */
static void
draw_triangle(Image *image, Vec3 a, Vec3 b, Vec3 c)
{
	double area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
	int left = (int) fmax(ceil(MIN(a.x, MIN(b.x, c.x))), 0);
	int right = (int) fmin(floor(MAX(a.x, MAX(b.x, c.x))), WIDTH - 1);
	int top = (int) fmax(ceil(MIN(a.y, MIN(b.y, c.y))), 0);
	int bottom = (int) fmin(floor(MAX(a.y, MAX(b.y, c.y))), HEIGHT - 1);

	for (int y = top; y <= bottom && area != 0; y++)
		for (int x = left; x <= right; x++)
		{
			double p = ((b.x - x) * (c.y - y) - (c.x - x) * (b.y - y)) / area;
			double q = ((c.x - x) * (a.y - y) - (a.x - x) * (c.y - y)) / area;
			float *pixel = image_row(image, y) + x;

			if (p < -1e-9 || q < -1e-9 || p + q > 1 + 1e-9)
				continue;

			float z = (float) (1 / (p * a.z + q * b.z + (1 - p - q) * c.z));

			*pixel = *pixel == 0 ? z : MIN(*pixel, z);
		}
}

static void
find_bounds(const Mesh *mesh, Vec3 *middle, Vec3 *half)
{
	float low[3] = {INFINITY, INFINITY, INFINITY};
	float high[3] = {-INFINITY, -INFINITY, -INFINITY};

	for (size_t i = 0; i < 3 * (size_t) mesh->vertex_count; i++)
	{
		low[i % 3] = MIN(low[i % 3], mesh->vertices[i]);
		high[i % 3] = MAX(high[i % 3], mesh->vertices[i]);
	}
	*middle = vec3_mix(vec3_load(low), 0.5, vec3_load(high), 0.5);
	*half = vec3_sub(vec3_load(high), *middle);
}

void
kinect_draw(DepthImage *frame, const Mesh *mesh, const Mat3 *turn, Vec3 centre, double radius)
{
	Vec3 *seen = mem_alloc(mesh->vertex_count, sizeof(Vec3));
	Vec3 middle, half;

	find_bounds(mesh, &middle, &half);
	for (size_t i = 0; i < mesh->vertex_count; i++)
	{
		Vec3 turned = mat3_apply(turn, vec3_sub(vec3_load(mesh->vertices + 3 * i), middle));
		Vec3 point = vec3_step(centre, turned, radius / vec3_length(half));

		seen[i] = vec3(frame->cx + FOCAL_LENGTH * point.x / point.z,
					   frame->cy + FOCAL_LENGTH * point.y / point.z, 1 / point.z);
	}
	for (size_t i = 0; i < 3 * (size_t) mesh->triangle_count; i += 3)
		draw_triangle(&frame->distance, seen[mesh->triangles[i]], seen[mesh->triangles[i + 1]],
					  seen[mesh->triangles[i + 2]]);
	mem_free(seen);
}

void
kinect_draw_anywhere(DepthImage *frame, const Mesh *mesh, Rng *rng)
{
	Mat3 turn = mat3_random_rotation(rng);
	double radius = rng_between(rng, 0.125, 0.225);
	double z = rng_between(rng, 0.7, 1.5);
	double x = rng_between(rng, -1, 1) * (z * frame->cx / FOCAL_LENGTH - 1.2 * radius);
	double y = rng_between(rng, -1, 1) * (z * frame->cy / FOCAL_LENGTH - 1.2 * radius);

	kinect_draw(frame, mesh, &turn, vec3(x, y, z), radius);
}

Mesh
cuboid(double width, double height, double length)
{
	static const uint32_t triangles[] = {0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5,
										 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7};
	double corners[8][3];

	for (int i = 0; i < 8; i++)
		memcpy(corners[i], (double[]){width * (i & 1), height * (i >> 1 & 1), length * (i >> 2)},
			   sizeof(corners[i]));
	return mesh_from_arrays(corners[0], 8, triangles, 12);
}

Mat3
kinect_table_turn(double tilt)
{
	return (Mat3){{{1, 0, 0}, {0, -cos(tilt), sin(tilt)}, {0, -sin(tilt), -cos(tilt)}}};
}

void
kinect_draw_table(DepthImage *frame, double tilt)
{
	Mesh top = cuboid(1, 0, 1);

	kinect_stand(frame, tilt, &top, 0, 0, 0.55 * M_SQRT2);
}

void
kinect_stand(DepthImage *frame, double tilt, const Mesh *mesh, double right, double back,
			 double radius)
{
	Mat3 turn = kinect_table_turn(tilt);
	Vec3 middle, half;

	find_bounds(mesh, &middle, &half);

	Vec3 place = mat3_apply(&turn, vec3(right, radius * half.y / vec3_length(half), -back));

	kinect_draw(frame, mesh, &turn, vec3_add(place, vec3(0, 0, KINECT_TABLE_DISTANCE)), radius);
}

/* The angle between the surface and the image plane, ignoring neighbours across a jump. */
static double
incidence(const float *pixel)
{
	double across = fminf(fabsf(pixel[1] - *pixel), fabsf(pixel[-1] - *pixel));
	double down = fminf(fabsf(pixel[WIDTH] - *pixel), fabsf(pixel[-WIDTH] - *pixel));

	return atan(hypot(across < 0.1 ? across : 0, down < 0.1 ? down : 0) * FOCAL_LENGTH / *pixel);
}

static double
measure_pixel(const Image *ideal, int x, int y, Rng *rng)
{
	int u = (int) lround(x + 0.7 * rng_normal(rng));
	int v = (int) lround(y + 0.7 * rng_normal(rng));
	const float *pixel = image_row(ideal, CLAMP(v, 1, HEIGHT - 2)) + CLAMP(u, 1, WIDTH - 2);
	double z = *pixel;

	if (z == 0 || rng_uniform(rng) < 0.02)
		return 0;

	double angle = incidence(pixel);
	double grazing = angle / (M_PI_2 - angle);

	if (angle > rng_between(rng, 76, 86) * M_PI / 180)
		return 0;
	z += rng_normal(rng) *
		 (0.0012 + 0.0019 * (z - 0.4) * (z - 0.4) + 0.0001 * grazing * grazing / sqrt(z));

	double eighths = 8 * FOCAL_LENGTH * BASELINE;

	return eighths / round(eighths / z);
}

/* The projector is to the right, so a point is lit only if none to its right passes its column. */
static void
erase_shadows(const float *ideal, float *row)
{
	double edge = INFINITY;

	for (int x = WIDTH - 1; x >= 0; x--)
		if (ideal[x] > 0)
		{
			double column = x - FOCAL_LENGTH * BASELINE / ideal[x];

			row[x] = column > edge + 0.5 ? 0 : row[x];
			edge = fmin(edge, column);
		}
}

static void
add_blemishes(Image *image, PixelBox box, Rng *rng)
{
	for (int hole = 0; hole < 6; hole++)
	{
		int x = (int) rng_between(rng, box.left, box.right);
		int y = (int) rng_between(rng, box.top, box.bottom);

		/* A random walk leaves a ragged blot. */
		for (int step = (int) rng_below(rng, 120); step > 0; step--)
		{
			x += (int) rng_below(rng, 3) - 1;
			y += (int) rng_below(rng, 3) - 1;
			image_row(image, CLAMP(y, 0, HEIGHT - 1))[CLAMP(x, 0, WIDTH - 1)] = 0;
		}
	}
	for (int stray = 0; stray < 20; stray++)
		image->pixels[rng_below(rng, image_area(image))] =
			(float) (2000 + rng_below(rng, 4000)) / 1000;
}

DepthImage
kinect_measure(const DepthImage *ideal, Rng *rng)
{
	DepthImage frame = kinect_blank();
	PixelBox box = depth_data_box(ideal);

	frame.scale = 1000;
	for (int y = MAX(box.top - 2, 0); y < MIN(box.bottom + 2, HEIGHT); y++)
	{
		float *row = image_row(&frame.distance, y);

		for (int x = MAX(box.left - 2, 0); x < MIN(box.right + 2, WIDTH); x++)
			row[x] = (float) round(1000 * measure_pixel(&ideal->distance, x, y, rng)) / 1000;
		erase_shadows(image_row(&ideal->distance, y), row);
	}
	add_blemishes(&frame.distance, box, rng);
	return frame;
}
