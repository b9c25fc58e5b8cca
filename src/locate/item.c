#include "locate/item.h"

#include "cloud/sample.h"
#include "mesh/measure.h"

#define LOOK_PIXELS 96   /* across the ball */
#define LOOK_DISTANCE 10 /* in radii */

/* The table has about this many surfels. Its memory grows with their square. */
#define TABLE_SURFELS 260

static void
measure_item(Sought *item)
{
	const Mesh *mesh = &item->mesh;
	Vec3 low, high;

	mesh_extents(mesh, &MAT3_IDENTITY, &low, &high);

	Vec3 middle = vec3_mix(low, 0.5, high, 0.5), farthest = middle;

	item->ball = (Ball){vec3_add(middle, mesh_origin(mesh)), 0};
	for (size_t i = 0; i < mesh->vertex_count; i++)
	{
		Vec3 vertex = vec3_load(mesh->vertices + 3 * i);
		double distance = vec3_length(vec3_sub(vertex, middle));

		if (distance > item->ball.radius)
		{
			item->ball.radius = distance;
			farthest = vertex;
		}
	}
	item->diameter = 0;
	for (size_t i = 0; i < mesh->vertex_count; i++)
		item->diameter = fmax(item->diameter,
							  vec3_length(vec3_sub(vec3_load(mesh->vertices + 3 * i), farthest)));
}

static void
find_extremes(Sought *item)
{
	const Mesh *mesh = &item->mesh;

	for (int k = 0; k < ITEM_EXTREMES; k++)
	{
		Vec3 direction = spiral_direction(k, ITEM_EXTREMES), best = vec3_load(mesh->vertices);

		for (size_t i = 0; i < mesh->vertex_count; i++)
			if (vec3_dot(vec3_sub(vec3_load(mesh->vertices + 3 * i), best), direction) > 0)
				best = vec3_load(mesh->vertices + 3 * i);
		item->extremes[k] = vec3_add(best, mesh_origin(mesh));
	}
}

static void
take_looks(Sought *item)
{
	Lens lens = {0, 0, 0, 2.0F / (LOOK_PIXELS * LOOK_DISTANCE), 1};
	PixelBox window = {-LOOK_PIXELS, -LOOK_PIXELS, LOOK_PIXELS, LOOK_PIXELS};

	for (int i = 0; i < ITEM_LOOKS; i++)
	{
		ScratchMark mark = scratch_mark();
		Vec3 ahead = vec3_scale(spiral_direction(i, ITEM_LOOKS), -1);
		Vec3 right = vec3_perpendicular(ahead);
		Motion pose =
			motion_taking((Mat3){{right, vec3_cross(ahead, right), ahead}}, 1, item->ball.centre,
						  vec3(0, 0, LOOK_DISTANCE * item->ball.radius));
		Sprite sprite = sprite_draw(&item->mesh, &pose, &lens, window);

		item->directions[i] = vec3_scale(ahead, -1);
		look_of_sprite(&item->looks[i], &sprite, &pose, &lens);
		scratch_release(mark);
	}
}

/*
 * Thinning takes a normal and its opposite for one face, and would keep only one side of a thin
 * wall. So the surfels are thinned in two halves, by the side of a slanted plane that they face.
 */
static size_t
thin_faces(const Sought *item, double spacing, Surfel *out)
{
	size_t kept = 0;

	for (int side = 0; side < 2; side++)
	{
		size_t count = 0;

		for (int i = 0; i < LOOK_FACES; i++)
			for (const Look *look = item->looks; look < item->looks + ITEM_LOOKS; look++)
				if (i < look->face_count &&
					(vec3_dot(look_surfel(look, i).normal, vec3(3, 5, 7)) > 0) == side)
					out[kept + count++] = unit_surfel(look_surfel(look, i));
		kept += thin_surfels(out + kept, count, spacing, out + kept, TABLE_SURFELS);
	}
	return kept;
}

void
item_prepare(Sought *item, const Mesh *mesh)
{
	item->mesh = *mesh;
	measure_item(item);
	find_extremes(item);
	take_looks(item);

	ScratchMark mark = scratch_mark();
	Surfel *surfels = scratch_alloc((size_t) ITEM_LOOKS * LOOK_FACES, sizeof(Surfel));
	size_t count = 0;

	/* Their number goes about with the inverse square of the spacing. */
	item->spacing = item->diameter / 12;
	for (int round = 0; round < 3; round++)
	{
		item->spacing *= round > 0 ? sqrt((double) count / TABLE_SURFELS) : 1;
		item->spacing = fmax(item->spacing, item->diameter / 24);
		count = thin_faces(item, item->spacing, surfels);
	}
	item->table = count > 0 ? pair_table_create(surfels, count, item->spacing) : NULL;
	scratch_release(mark);
}

const Look *
item_look(const Sought *item, const Motion *pose, const Lens *lens)
{
	Vec3 ray =
		mat3_apply_transposed(&pose->turn, lens_ray(lens, motion_apply(pose, item->ball.centre)));
	double least = INFINITY;
	int best = 0;

	for (int i = 0; i < ITEM_LOOKS; i++)
	{
		double along = vec3_dot(item->directions[i], ray);

		best = along < least ? i : best;
		least = MIN(along, least);
	}
	return &item->looks[best];
}
