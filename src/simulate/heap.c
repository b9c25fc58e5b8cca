#include "simulate/heap.h"

#include "cloud/sample.h"

#define MAP_SIDE 192
#define BODY_POINTS 6000
#define FEW_POINTS 600 /* enough to compare tries */

#define STOOD_SHARE 0.7 /* of the objects on a table */
#define ROCKINGS 80
#define STANDING_TRIES 40
#define TUMBLED_TRIES 12

Heap
heap_create(double reach)
{
	return (Heap){reach, scratch_zero((size_t) MAP_SIDE * MAP_SIDE, sizeof(float))};
}

Body
body_create(const Mesh *mesh, double metres)
{
	Body body = {scratch_alloc(BODY_POINTS, sizeof(Vec3))};
	ScratchMark mark = scratch_mark();
	Cloud sample = mesh_sample(mesh, BODY_POINTS, 0, NULL);
	Ball ball = sample_ball(&sample);

	body.centring = motion_taking(MAT3_IDENTITY, metres, ball.centre, vec3(0, 0, 0));
	body.radius = ball.radius * metres;
	for (size_t i = 0; i < BODY_POINTS; i++)
		body.points[i] = motion_apply(&body.centring, cloud_point(&sample, i));
	scratch_release(mark);
	return body;
}

static float *
height_under(const Heap *heap, Vec3 point)
{
	double per_metre = MAP_SIDE / (2 * heap->reach);
	int x = (int) CLAMP((point.x + heap->reach) * per_metre, 1, MAP_SIDE - 2);
	int y = (int) CLAMP((point.y + heap->reach) * per_metre, 1, MAP_SIDE - 2);

	return &heap->heights[y * MAP_SIDE + x];
}

/* Lowers it until one of its first points touches the heap, or the floor if there is no heap. */
static Motion
lowered(const Heap *heap, const Body *body, Motion motion, int count)
{
	double lift = -INFINITY;

	for (int i = 0; i < count; i++)
	{
		Vec3 point = motion_apply(&motion, body->points[i]);

		lift = MAX(lift, (heap ? *height_under(heap, point) : 0) - point.z);
	}
	motion.shift.z += lift;
	return motion;
}

/* Tilts it at random, by less and less, and keeps each tilt that lowers its centre. */
static Motion
settled(const Heap *heap, const Body *body, Motion motion, Rng *rng)
{
	motion = lowered(heap, body, motion, FEW_POINTS);
	for (int i = 0; i < ROCKINGS; i++)
	{
		double most = 0.25 * pow(0.02, (double) i / ROCKINGS);
		double about_x = rng_between(rng, -most, most), about_y = rng_between(rng, -most, most);
		Mat3 tilt = mat3_from_quaternion(1, vec3(about_x, about_y, 0));
		Motion tilted = {mat3_product(&tilt, &motion.turn), motion.shift, 1};

		tilted = lowered(heap, body, tilted, FEW_POINTS);
		if (tilted.shift.z < motion.shift.z)
			motion = tilted;
	}
	return motion;
}

/* Thrown things mostly lie flat. One that is stood has an axis of its mesh upright. */
static Motion
resting_pose(const Body *body, bool stood, Rng *rng)
{
	if (!stood)
		return settled(NULL, body, (Motion){mat3_random_rotation(rng), .scale = 1}, rng);

	size_t axis = rng_below(rng, 3);
	Mat3 axes = MAT3_IDENTITY;

	return (Motion){{{axes.row[(axis + 1) % 3], axes.row[(axis + 2) % 3], axes.row[axis]}},
					.scale = 1};
}

static Motion
within_walls(const Body *body, Motion motion, double wall)
{
	Vec3 low = motion.shift, high = low;

	for (int i = 0; i < FEW_POINTS; i++)
	{
		Vec3 point = motion_apply(&motion, body->points[i]);

		low = vec3_min(low, point);
		high = vec3_max(high, point);
	}
	motion.shift.x += fmax(-wall - low.x, 0) - fmax(high.x - wall, 0);
	motion.shift.y += fmax(-wall - low.y, 0) - fmax(high.y - wall, 0);
	return motion;
}

Motion
heap_drop(Heap *heap, const Body *body, Drop drop, Rng *rng)
{
	Motion resting = resting_pose(body, !drop.tumbled && rng_uniform(rng) < STOOD_SHARE, rng);
	Motion best = resting;

	check_interrupts();
	for (int i = 0; i < (drop.tumbled ? TUMBLED_TRIES : STANDING_TRIES); i++)
	{
		double angle = rng_between(rng, 0, M_PI), x = rng_between(rng, -drop.spread, drop.spread);
		Mat3 spin = mat3_from_quaternion(cos(angle), vec3(0, 0, sin(angle)));
		Motion tried = {mat3_product(&spin, &resting.turn),
						vec3(x, rng_between(rng, -drop.spread, drop.spread), 0), 1};

		tried = drop.walled ? within_walls(body, tried, drop.spread) : tried;
		tried = lowered(heap, body, tried, FEW_POINTS);
		if (i == 0 || tried.shift.z < best.shift.z - 1e-3 * body->radius)
			best = tried;
	}
	best = drop.tumbled ? settled(heap, body, best, rng) : best;
	best = drop.walled ? within_walls(body, best, drop.spread) : best;
	best = lowered(heap, body, best, BODY_POINTS);
	for (int i = 0; i < BODY_POINTS; i++)
	{
		Vec3 point = motion_apply(&best, body->points[i]);
		float *height = height_under(heap, point);

		*height = MAX(*height, (float) point.z);
	}
	return motion_product(&best, &body->centring);
}
