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

/* The deflection is this many times the largest gap within a sample's own slack, but for a few. */
#define DEFLECTIONS 2
#define OUTVOTED 3
#define CENTRES 2000 /* of triangles, that are samples too */

/* Past this many deflections, and the usual slack, a facet is a slope that was meant. */
#define COARSEST 3

/* Faceting makes the motion itself unsure, by this share of the deflection. */
#define UNSURE 0.05

static Gauge
one_way(Target *own, Target *other, Motion there, double extra)
{
	const Faceting *mine = target_faceting(own), *theirs = target_faceting(other);
	double rounding = mine->rounding * there.scale + theirs->rounding, least = rounding + extra;

	return (Gauge){
		own,           other, mine->slack,
		theirs->slack, there, motion_inverse(&there),
		rounding,      least, .most = least + fmax(mine->usual * there.scale, theirs->usual)};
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

/* A slack that is far below the rounding comes from that, and shows no curve. */
static bool
shows_curve(const Gauge *gauge, double slack)
{
	return slack > gauge->rounding / 8;
}

/* What a facet's slack is worth, given what the two meshes show elsewhere. */
static double
with_deflection(const Gauge *gauge, double slack)
{
	return shows_curve(gauge, slack) ? CLAMP(slack, gauge->deflection, gauge->most - gauge->least)
									 : 0;
}

double
gauge_allowance(const Gauge *gauge, Vec3 point, const Nearest *nearest, float own_slack)
{
	double least = least_at(gauge, point), gap = nearest->distance;
	double slack = with_deflection(
		gauge, MAX(own_slack * gauge->there.scale, gauge->other_slack[nearest->triangle]));

	if (gap > least + slack && gap <= gauge->most)
		slack = fmax(slack, with_deflection(gauge, other_slack_around(gauge, point, gap)));
	if (gap > least + slack && gap <= gauge->most)
		slack = fmax(slack, with_deflection(gauge, own_slack_around(gauge, point, gap)));
	return least + slack;
}

double
vertex_excess(const Gauge *gauge, size_t vertex, Nearest *latest)
{
	const Mesh *mesh = &gauge->own->mesh;
	Vec3 point = motion_apply(&gauge->there,
							  vec3_add(mesh_origin(mesh), vec3_load(mesh->vertices + 3 * vertex)));
	Nearest nearest = *latest = surface_nearest_after(gauge->other->tree, point, INFINITY, latest);
	double gap = nearest.distance, excess = gap - least_at(gauge, point);
	double slack = with_deflection(gauge, gauge->other_slack[nearest.triangle]);

	check_interrupts();
	if (excess > slack && gap <= gauge->most)
		slack = with_deflection(gauge, other_slack_around(gauge, point, gap));

	double credible = fmax(COARSER * slack, gauge->deflection);

	if (excess > slack && excess <= credible)
		slack = fmin(with_deflection(gauge, own_slack_around(gauge, point, gap)), credible);
	return excess - slack;
}

/* The largest gaps that faceting explains, falling, each from another triangle. */
typedef struct Explained
{
	double gaps[OUTVOTED + 1];
	uint32_t triangles[OUTVOTED + 1];
} Explained;

/* The point is in its own mesh's frame. Both meshes must be curved there. */
static void
note_gap(Explained *list, const Gauge *gauge, Vec3 point, float slack)
{
	if (slack == 0)
		return;

	Nearest nearest = surface_nearest(gauge->other->tree, motion_apply(&gauge->there, point),
									  slack * gauge->there.scale);
	int place = 0;

	check_interrupts();
	if (isinf(nearest.distance) || !shows_curve(gauge, gauge->other_slack[nearest.triangle]))
		return;
	while (place < OUTVOTED && list->triangles[place] != nearest.triangle)
		place++;
	if (nearest.distance <= list->gaps[place])
		return;
	for (; place > 0 && nearest.distance > list->gaps[place - 1]; place--)
	{
		list->gaps[place] = list->gaps[place - 1];
		list->triangles[place] = list->triangles[place - 1];
	}
	list->gaps[place] = nearest.distance;
	list->triangles[place] = nearest.triangle;
}

/* The coarsest facets may be too small to be sampled, as those of a rounded corner are. */
static void
note_centres(Explained *list, const Gauge *gauge)
{
	const Mesh *mesh = &gauge->own->mesh;

	for (size_t t = 0; t < mesh->triangle_count; t += 1 + mesh->triangle_count / CENTRES)
		note_gap(list, gauge, triangle_centre(mesh, t), gauge->own_slack[t]);
}

double
measure_deflection(const Gauge gauges[2], const Probes samples[2])
{
	Explained lists[2] = {0};
	bool differ = false;

	for (int side = 0; side < 2; side++)
		for (int i = 0; i < samples[side].count; i++)
			note_gap(&lists[side], &gauges[side], samples[side].points[i], samples[side].slack[i]);
	for (int side = 0; side < 2; side++)
		differ |= lists[side].gaps[OUTVOTED] > gauges[side].rounding;
	if (!differ)
		return 0;
	for (int side = 0; side < 2; side++)
		note_centres(&lists[side], &gauges[side]);
	return DEFLECTIONS *
		   fmax(lists[0].gaps[OUTVOTED], lists[1].gaps[OUTVOTED] * gauges[0].there.scale);
}

void
allow_deflection(Gauge gauges[2], double deflection)
{
	for (int side = 0; side < 2; side++)
	{
		Gauge *gauge = &gauges[side];
		double usual = gauge->most - gauge->least;

		gauge->deflection = deflection * (side == 0 ? 1 : gauge->there.scale);
		gauge->least += UNSURE * gauge->deflection;
		gauge->most = gauge->least + fmax(usual, COARSEST * gauge->deflection);
	}
}

static bool
several_facets_are_off(const Gauge *gauge)
{
	const Mesh *mesh = &gauge->own->mesh;
	Nearest latest = {0};
	int off = 0;

	for (size_t t = 0; t < mesh->triangle_count && off < 2; t++)
	{
		Vec3 centre = motion_apply(&gauge->there, triangle_centre(mesh, t));

		check_interrupts();
		latest = surface_nearest_after(gauge->other->tree, centre, gauge->least, &latest);
		off += isinf(latest.distance);
	}
	return off >= 2;
}

bool
are_faceted_alike(const Gauge gauges[2])
{
	return !several_facets_are_off(&gauges[0]) || !several_facets_are_off(&gauges[1]);
}

/* Returns scratch memory. */
static const float *
true_slack(const Gauge *gauge)
{
	const Mesh *mesh = &gauge->own->mesh;
	float *slack = scratch_alloc(mesh->triangle_count, sizeof(float));
	int8_t *off = scratch_zero(mesh->vertex_count, 1); /* 1 if it is, -1 if it is not, or unknown */
	Nearest latest = {0};

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		slack[t] = gauge->own_slack[t];
		for (const uint32_t *v = mesh->triangles + 3 * t;
			 v < mesh->triangles + 3 * t + 3 && slack[t] > 0; v++)
		{
			if (!off[*v])
				off[*v] = vertex_excess(gauge, *v, &latest) > 0 ? 1 : -1;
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
