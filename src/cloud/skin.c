#include "cloud/skin.h"

#include "base/sort_keys.h"
#include "cloud/planes.h"
#include "cloud/sample.h"
#include "geometry/quantile.h"

#define MAX_VERTICES_USED 30000
#define NEIGHBOURS 24
#define PLANE_NEIGHBOURS 12
#define INDEX_BITS 16

/* A point whose neighbours are this many times as far off as usual is a stray. */
#define LONELY 2

/* A point moves towards its plane by up to this many times the roughness of the flattest tenth. */
#define SMOOTHING 4

/* Given normals that are more than 120 degrees apart are on the two sides of a wall. */
#define OPPOSITE (-0.5)

typedef struct Patch
{
	LocalPlane plane;
	uint16_t neighbours[NEIGHBOURS - 1];
	int count;
} Patch;

static Patch *
find_patches(const Cloud *sample)
{
	Patch *patches = scratch_alloc(sample->count, sizeof(Patch));
	const KdTree *tree = kd_tree_build(sample->points, sample->count);

	for (uint32_t i = 0; i < sample->count; i++)
	{
		size_t number = kd_tree_point(tree, i);
		Neighbour near[NEIGHBOURS];
		int found = kd_tree_nearest(tree, sample->points + 3 * number, NEIGHBOURS, near);
		Patch *patch = &patches[number];

		check_interrupts();
		*patch = (Patch){plane_through(near, MIN(found, PLANE_NEIGHBOURS))};
		patch->plane.radius = sqrt(near[found - 1].squared_distance);
		for (int k = 1; k < found; k++)
			patch->neighbours[patch->count++] = (uint16_t) near[k].number;
	}
	return patches;
}

/* The same number for a triangle, whichever corner it was found from. */
static uint64_t
triangle_key(uint64_t a, uint64_t b, uint64_t c)
{
	uint64_t low = MIN(MIN(a, b), c), high = MAX(MAX(a, b), c);

	return (low << INDEX_BITS | (a + b + c - low - high)) << INDEX_BITS | high;
}

/*
 * The neighbour, on one side of the edge from the centre to places[from], whose circle through
 * those two holds no other. Returns -1 at the rim, where no such circle has at most this radius.
 */
static int
next_in_fan(const Point2 *places, int count, int from, int side, double radius)
{
	Point2 a = places[from];
	double least = sqrt(fmax(4 * radius * radius / (a.x * a.x + a.y * a.y) - 1, 0));
	int next = -1;

	for (int k = 0; k < count; k++)
	{
		Point2 b = places[k];
		double across = side * (a.x * b.y - a.y * b.x);
		double along = b.x * (b.x - a.x) + b.y * (b.y - a.y);

		/* along / across is the cotangent of the angle at b. */
		if (across > 0 && along < least * across)
		{
			least = along / across;
			next = k;
		}
	}
	return next;
}

/* Adds up to NEIGHBOURS triangles, and returns their number. */
static size_t
add_fan(const Cloud *sample, const Patch *patches, uint32_t centre, double widest, uint64_t *out)
{
	const Patch *patch = &patches[centre];
	Surfel own = cloud_surfel(sample, centre);
	Vec3 normal = vec3_length(own.normal) > 0 ? own.normal : patch->plane.normal;
	Vec3 across = vec3_perpendicular(normal), along = vec3_cross(normal, across);
	Point2 places[NEIGHBOURS];
	uint16_t numbers[NEIGHBOURS];
	int count = 0, nearest = 0;
	size_t added = 0;

	for (int k = 0; k < patch->count; k++)
	{
		Surfel other = cloud_surfel(sample, patch->neighbours[k]);
		Vec3 offset = vec3_sub(other.point, own.point);
		Point2 place = {vec3_dot(offset, across), vec3_dot(offset, along)};
		double flat = sqrt(place.x * place.x + place.y * place.y);

		if (flat == 0 || vec3_dot(other.normal, own.normal) < OPPOSITE ||
			patches[patch->neighbours[k]].plane.radius > widest)
			continue;

		/* Each keeps its distance, as if the surface were unfolded. */
		flat = vec3_length(offset) / flat;
		places[count] = (Point2){place.x * flat, place.y * flat};
		numbers[count++] = patch->neighbours[k];
	}
	for (int side = 1; side >= -1 && count > 0; side -= 2)
		for (int from = nearest, next;
			 (next = next_in_fan(places, count, from, side, patch->plane.radius)) >= 0; from = next)
		{
			out[added++] = triangle_key(centre, numbers[from], numbers[next]);
			if (next == nearest || added == NEIGHBOURS)
				return added;
		}
	return added;
}

Mesh
cloud_skin(const Cloud *cloud)
{
	ScratchMark mark = scratch_mark();
	Cloud sample = cloud_distinct_sample(cloud, MAX_VERTICES_USED);

	(void) require_surface(&sample);

	const Patch *patches = find_patches(&sample);
	float *radii = scratch_alloc(sample.count, sizeof(float));
	float *roughness = scratch_alloc(sample.count, sizeof(float));
	Vec3 *vertices = scratch_alloc(sample.count, sizeof(Vec3));
	uint64_t *keys = scratch_alloc(sample.count, NEIGHBOURS * sizeof(uint64_t));
	size_t found = 0, count = 0;

	for (uint32_t i = 0; i < sample.count; i++)
	{
		radii[i] = (float) patches[i].plane.radius;
		roughness[i] = (float) patches[i].plane.roughness;
	}

	double widest = LONELY * quantile(radii, sample.count, 0.5);
	double noise = SMOOTHING * quantile(roughness, sample.count, 0.1);

	for (uint32_t i = 0; i < sample.count; i++)
	{
		const LocalPlane *plane = &patches[i].plane;
		double height = vec3_dot(vec3_sub(vec3_load(sample.points + 3 * (size_t) i), plane->centre),
								 plane->normal);

		check_interrupts();
		vertices[i] =
			vec3_step(cloud_point(&sample, i), plane->normal, -CLAMP(height, -noise, noise));
		if (plane->radius <= widest && vec3_length(plane->normal) > 0)
			found += add_fan(&sample, patches, i, widest, keys + found);
	}
	sort_keys(keys, found);

	uint32_t *triangles = mem_alloc(found, sizeof(uint32_t[3]));

	for (size_t i = 0; i < found; i++)
		for (int c = 0; c < 3 && (i == 0 || keys[i] != keys[i - 1]); c++)
			triangles[count++] = (uint16_t) (keys[i] >> c * INDEX_BITS);
	if (count == 0)
		fail(BAD_DATA, "point cloud is not a surface: its points lie on lines");

	Mesh skin = mesh_adopting((const double *) vertices, sample.count, triangles, count / 3);

	scratch_release(mark);
	skin.unit = cloud->unit;
	return skin;
}
