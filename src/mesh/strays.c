/*
 * The bulk is the smallest ball, around the middle of the surface, outside which the area is
 * negligible. Strays are the triangles that reach well past that ball. The farther a piece is,
 * the more it would shrink the rest, and so the larger it may be and still be negligible.
 */
#include "mesh/strays.h"

#include "base/sort_keys.h"
#include "mesh/measure.h"

/* In radii of the bulk. What lies nearer costs a view at most a third of its resolution. */
#define STRAY_DISTANCE 1.5

/*
 * The negligible share of the bulk's area at STRAY_DISTANCE, less than a small screw has beside a
 * large plate. It grows with the square of the distance, and stops where the bulk would be a few
 * pixels wide.
 */
#define NEAR_SHARE 1e-4
#define FAR_SHARE 0.1

/* Leaving them out must shrink the mesh by this much, or it would only trim a thin aerial. */
#define LEAST_GAIN 1.2

/* A lone vertex far from all others is seldom meant, so a spike is negligible so much sooner. */
#define SPIKE_ALLOWANCE 30

/* The tip of a spike is so many times as far out as its other corners. */
#define SPIKE_RATIO 2

/* A survey of a few triangles clears most meshes. It may hit a stray or two, but hardly so many. */
#define SURVEY_TRIANGLES 256
#define SURVEY_WITNESSES 8

/* The middle is found from so many points, less an eighth at each end: more than FAR_SHARE. */
#define MIDDLE_POINTS 64
#define TRIMMED_POINTS 8

/* Distances are binned into rings by the exponent of their square, so two rings to an octave. */
#define RINGS_PER_OCTAVE 2
#define RINGS 400
#define UNIT_RING 260

/* The triangles whose farthest corner lies in one ring. */
typedef struct Ring
{
	double area;
	double spike_area; /* the part of it in triangles that are long, thin and point outwards */
	double farthest;   /* a squared distance */
	int count;
} Ring;

typedef struct Ball
{
	Vec3 centre;
	double radius;
} Ball;

static double
squared_distance(Vec3 a, Vec3 b)
{
	return vec3_dot(vec3_sub(a, b), vec3_sub(a, b));
}

/*
 * Writes the middle of a triangle's shortest edge, and returns its weight: twice the area, but at
 * most the square of that edge, so that a spike gains nothing from its length.
 */
static double
blunt_end(const Mat3 *corners, Vec3 *end)
{
	double weight = INFINITY;

	for (int k = 0; k < 3; k++)
	{
		Vec3 a = corners->row[k], b = corners->row[(k + 1) % 3];

		if (squared_distance(a, b) < weight)
		{
			weight = squared_distance(a, b);
			*end = vec3_mix(a, 0.5, b, 0.5);
		}
	}
	return fmin(weight, vec3_length(triangle_normal(corners)));
}

/* Halfway between the least and the greatest of the values that are left after trimming. */
static double
trimmed_middle(const float *values)
{
	uint64_t keys[MIDDLE_POINTS];

	for (uint32_t i = 0; i < MIDDLE_POINTS; i++)
		keys[i] = falling_key(values[i]) << 32 | i;
	sort_keys(keys, MIDDLE_POINTS);
	return ((double) values[(uint32_t) keys[TRIMMED_POINTS]] +
			values[(uint32_t) keys[MIDDLE_POINTS - 1 - TRIMMED_POINTS]]) /
		   2;
}

/* Of points spread evenly over the surface. Strays cannot move it, as they would the mean. */
static Vec3
surface_middle(const Mesh *mesh, size_t stride)
{
	float x[MIDDLE_POINTS] = {0}, y[MIDDLE_POINTS] = {0}, z[MIDDLE_POINTS] = {0};
	Vec3 end = {0};
	double total = 0, passed = 0;
	int count = 0;

	for (int picking = 0; picking < 2; picking++)
		for (size_t t = 0; t < mesh->triangle_count; t += stride)
		{
			Mat3 corners = mesh_corners(mesh, t);

			allow_cancel(t);
			*(picking ? &passed : &total) += blunt_end(&corners, &end);
			for (; count < MIDDLE_POINTS && passed * MIDDLE_POINTS > (count + 0.5) * total; count++)
			{
				x[count] = (float) end.x;
				y[count] = (float) end.y;
				z[count] = (float) end.z;
			}
		}
	return vec3(trimmed_middle(x), trimmed_middle(y), trimmed_middle(z));
}

/* The squared distances of a triangle's farthest corner and of the next. */
static void
corner_reach(const Mat3 *corners, Vec3 centre, double reach[2])
{
	reach[0] = reach[1] = 0;
	for (int k = 0; k < 3; k++)
	{
		double square = squared_distance(corners->row[k], centre);

		reach[1] = MAX(reach[1], MIN(reach[0], square));
		reach[0] = MAX(reach[0], square);
	}
}

/* Whether all that lies past a ring is negligible beside the area within it. */
static bool
rest_is_negligible(const Ring *rings, int last, int outermost, double area)
{
	double needed = 0; /* the area beside which the rest would be negligible */

	for (int i = last + 1; i <= outermost && needed < area; i++)
	{
		double distance = exp2((double) (i - last) / RINGS_PER_OCTAVE);
		double share = NEAR_SHARE * pow(fmax(distance / STRAY_DISTANCE, 1), 2);

		/* A spike counts by its width, as if it were no longer than the bulk. */
		needed += (rings[i].area - rings[i].spike_area) / fmin(share, FAR_SHARE) +
				  rings[i].spike_area / distance / fmin(SPIKE_ALLOWANCE * share, FAR_SHARE);
	}
	return needed < area;
}

/* Judged by every stride-th triangle. */
static Ball
find_bulk(const Mesh *mesh, size_t stride)
{
	Ball bulk = {surface_middle(mesh, stride)};
	Ring rings[RINGS] = {0};
	double area = 0;
	int outermost = 0, outside = 0;

	for (size_t t = 0; t < mesh->triangle_count; t += stride)
	{
		Mat3 corners = mesh_corners(mesh, t);
		double reach[2], weight = vec3_length(triangle_normal(&corners));

		allow_cancel(t);
		if (weight == 0)
			continue;
		corner_reach(&corners, bulk.centre, reach);

		int exponent = ilogb(reach[0]), i = CLAMP(UNIT_RING + exponent, 0, RINGS - 1);

		rings[i].area += weight;
		if (reach[0] > SPIKE_RATIO * SPIKE_RATIO * reach[1])
			rings[i].spike_area += weight;
		rings[i].farthest = MAX(rings[i].farthest, reach[0]);
		rings[i].count++;
		outside++;
		outermost = MAX(outermost, i);
	}
	for (int i = 0; i <= outermost; i++)
	{
		area += rings[i].area;
		outside -= rings[i].count;
		bulk.radius = sqrt(rings[i].farthest);
		if (rings[i].count > 0 && ((stride > 1 && outside < SURVEY_WITNESSES) ||
								   rest_is_negligible(rings, i, outermost, area)))
			break;
	}
	return bulk;
}

static bool
is_stray(const Mesh *mesh, size_t vertex, const Ball *bulk)
{
	double limit = STRAY_DISTANCE * bulk->radius;

	return squared_distance(vec3_load(mesh->vertices + 3 * vertex), bulk->centre) > limit * limit;
}

static bool
has_strays(const Mesh *mesh, const Ball *bulk)
{
	double limit = pow(STRAY_DISTANCE * bulk->radius, 2);
	double inside = 0, overall = 0; /* the farthest of the vertices that would stay, and of all */

	check_interrupts();
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		double square = squared_distance(vec3_load(mesh->vertices + 3 * v), bulk->centre);

		if (square <= inside)
			continue;
		overall = MAX(overall, square);
		if (square <= limit)
			inside = square;
	}
	return overall > LEAST_GAIN * LEAST_GAIN * inside;
}

Mesh
mesh_without_strays(const Mesh *mesh)
{
	size_t stride = mesh->triangle_count / SURVEY_TRIANGLES | 1;
	Ball bulk = find_bulk(mesh, stride);

	if (!has_strays(mesh, &bulk))
		return *mesh;
	if (stride > 1)
		bulk = find_bulk(mesh, 1);
	if (bulk.radius == 0 || !has_strays(mesh, &bulk))
		return *mesh;

	uint32_t *kept = scratch_alloc(mesh->triangle_count, sizeof(uint32_t));
	uint32_t count = 0;

	for (uint32_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *corner = mesh->triangles + 3 * (size_t) t;

		allow_cancel(t);
		if (!is_stray(mesh, corner[0], &bulk) && !is_stray(mesh, corner[1], &bulk) &&
			!is_stray(mesh, corner[2], &bulk))
			kept[count++] = t;
	}
	debug_note("left out %u stray triangles", mesh->triangle_count - count);
	return mesh_subset(mesh, kept, count, scratch_zero(mesh->vertex_count, sizeof(uint32_t)));
}
