#include "match/gauge.h"

#include "mesh/measure.h"

/*
 * The point may lie on a flat face whose edge a curved one cuts short, so the slack is that of all
 * facets within this many times the gap.
 */
#define AROUND 1.5

/*
 * Vertices where two faceted solids cut each other are off the true curves. So their own slack
 * counts up to this many times the other mesh's, which is that of facets three times as wide.
 */
#define COARSER 9

static Gauge
one_way(Target *own, Target *other, Motion there, double extra)
{
	const Faceting *mine = target_faceting(own), *theirs = target_faceting(other);
	double least = mine->rounding * there.scale + theirs->rounding + extra;

	return (Gauge){own,         other,
				   mine->slack, theirs->slack,
				   there,       motion_inverse(&there),
				   least,       least + fmax(mine->largest * there.scale, theirs->largest)};
}

void
gauges_create(Gauge gauges[2], Target *first, Target *second, Motion motion, double extra)
{
	gauges[0] = one_way(first, second, motion, extra);
	gauges[1] = one_way(second, first, gauges[0].back, extra / motion.scale);
}

/* Rounding turns the motion a little, and that shows at a speck far from the rest. */
static double
least_at(const Gauge *gauge, Vec3 point)
{
	Ball ball = gauge->other->ball;
	Vec3 offset = vec3_sub(point, ball.centre);
	double remoteness = vec3_dot(offset, offset) / (4 * ball.radius * ball.radius);

	return remoteness > 1 ? gauge->least * sqrt(remoteness) : gauge->least;
}

static double
other_slack_around(const Gauge *gauge, Vec3 point, double gap)
{
	return surface_largest_near(gauge->other->tree, point, AROUND * gap, gauge->other_slack);
}

static double
own_slack_around(const Gauge *gauge, Vec3 point, double gap)
{
	return gauge->there.scale *
		   surface_largest_near(gauge->own->tree, motion_apply(&gauge->back, point),
								AROUND * gap * gauge->back.scale, gauge->own_slack);
}

double
gauge_allowance(const Gauge *gauge, Vec3 point, const Nearest *nearest, float own_slack)
{
	double least = least_at(gauge, point), gap = nearest->distance;
	double slack = MAX(own_slack * gauge->there.scale, gauge->other_slack[nearest->triangle]);

	if (gap > least + slack && gap <= gauge->most)
		slack = fmax(slack, other_slack_around(gauge, point, gap));
	if (gap > least + slack && gap <= gauge->most)
		slack = fmax(slack, own_slack_around(gauge, point, gap));
	return least + slack;
}

double
vertex_excess(const Gauge *gauge, size_t vertex)
{
	const Mesh *mesh = &gauge->own->mesh;
	Vec3 point = motion_apply(&gauge->there,
							  vec3_add(mesh_origin(mesh), vec3_load(mesh->vertices + 3 * vertex)));
	Nearest nearest = surface_nearest(gauge->other->tree, point, INFINITY);
	double excess = nearest.distance - least_at(gauge, point);
	double slack = gauge->other_slack[nearest.triangle];

	check_interrupts();
	if (excess > slack && nearest.distance <= gauge->most)
		slack = other_slack_around(gauge, point, nearest.distance);
	if (excess > slack && excess <= COARSER * slack)
		slack = fmin(own_slack_around(gauge, point, nearest.distance), COARSER * slack);
	return excess - slack;
}

/* Returns scratch memory. */
static const float *
true_slack(const Gauge *gauge)
{
	const Mesh *mesh = &gauge->own->mesh;
	float *slack = scratch_alloc(mesh->triangle_count, sizeof(float));
	int8_t *off = scratch_zero(mesh->vertex_count, 1); /* 1 if it is, -1 if it is not, or unknown */

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		slack[t] = gauge->own_slack[t];
		for (const uint32_t *v = mesh->triangles + 3 * t;
			 v < mesh->triangles + 3 * t + 3 && slack[t] > 0; v++)
		{
			if (!off[*v])
				off[*v] = vertex_excess(gauge, *v) > 0 ? 1 : -1;
			slack[t] = off[*v] > 0 ? 0 : slack[t];
		}
	}
	return slack;
}

void
withdraw_false_slack(Gauge gauges[2])
{
	const float *slack[2] = {true_slack(&gauges[0]), true_slack(&gauges[1])};

	for (int side = 0; side < 2; side++)
		gauges[side].own_slack = gauges[!side].other_slack = slack[side];
}
