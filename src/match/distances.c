#include "match/distances.h"

#include "cloud/sample.h"
#include "match/align.h"
#include "mesh/measure.h"

#define BALL_POINTS 256
#define MOST_BITS 7 /* of a cell's place along each axis */

typedef struct Entry
{
	float point[3];
	uint32_t number;
} Entry;

/* Puts two zeros after each of ten bits. */
static uint32_t
spread_bits(uint32_t bits)
{
	bits = (bits | bits << 16) & 0x030000ff;
	bits = (bits | bits << 8) & 0x0300f00f;
	bits = (bits | bits << 4) & 0x030c30c3;
	return (bits | bits << 2) & 0x09249249;
}

/*
 * The points by cells in Z-order, in scratch memory. Each search then takes much the same way as
 * the one before, through nodes that are in the cache.
 */
static const Entry *
in_z_order(const Cloud *cloud)
{
	Entry *entries = scratch_alloc(cloud->count, sizeof(Entry));
	ScratchMark mark = scratch_mark();
	Cloud sample = cloud_sample(cloud, BALL_POINTS, 0);
	Ball ball = sample_ball(&sample);
	int bits = MIN((34 - __builtin_clz(cloud->count)) / 3, MOST_BITS);
	double half = 1 << (bits - 1), per_cell = ball.radius > 0 ? half / ball.radius : 0;
	uint32_t *cells = scratch_alloc(cloud->count, sizeof(uint32_t));
	uint32_t *starts = scratch_zero(((size_t) 1 << 3 * bits) + 1, sizeof(uint32_t));

	for (size_t i = 0; i < cloud->count; i++)
	{
		Vec3 offset = vec3_scale(vec3_sub(cloud_point(cloud, i), ball.centre), per_cell);
		double place[3] = {offset.x + half, offset.y + half, offset.z + half};

		allow_cancel(i);
		cells[i] = 0;
		for (int axis = 0; axis < 3; axis++)
			cells[i] |= spread_bits((uint32_t) CLAMP(place[axis], 0, 2 * half - 1)) << axis;
		starts[cells[i] + 1]++;
	}
	for (size_t cell = 1; cell < (size_t) 1 << 3 * bits; cell++)
		starts[cell] += starts[cell - 1];
	for (uint32_t i = 0; i < cloud->count; i++)
	{
		const float *point = cloud->points + 3 * (size_t) i;

		allow_cancel(i);
		entries[starts[cells[i]]++] = (Entry){{point[0], point[1], point[2]}, i};
	}
	scratch_release(mark);
	return entries;
}

void
cloud_distances(const Cloud *cloud, const Mesh *mesh, double *out)
{
	ScratchMark mark = scratch_mark();
	SurfaceTree *tree = surface_tree_create(mesh);
	double factor = unit_factor(cloud->unit, mesh->unit, &(Settings){0});
	Vec3 origin = {cloud->origin[0], cloud->origin[1], cloud->origin[2]};
	const Entry *entries = in_z_order(cloud);
	Nearest nearest = {0};

	for (const Entry *entry = entries; entry < entries + cloud->count; entry++)
	{
		Vec3 point = vec3_scale(vec3_add(origin, vec3_load(entry->point)), factor);

		check_interrupts();
		nearest = surface_nearest_after(tree, point, INFINITY, &nearest);
		out[entry->number] = nearest.distance;
	}
	surface_tree_free(tree);
	scratch_release(mark);
}
