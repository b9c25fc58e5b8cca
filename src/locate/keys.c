#include "locate/keys.h"

#include "cloud/sample.h"

#define MOST_KEYS 20000

/* The offsets of the cells beyond a straight outline add up to 15. */
#define CLEAR_OUTLINE 9

static int
cell_of(const Terrain *terrain, Vec3 point)
{
	Point2 pixel = lens_pixel(&terrain->lens, point);

	return (int) CLAMP(pixel.y + 0.5, 0, terrain->height - 1) * terrain->width +
		   (int) CLAMP(pixel.x + 0.5, 0, terrain->width - 1);
}

/* Out of the outline, if the cell is on the near side of a jump, and else zero. */
static Vec3
outline_normal(const Terrain *terrain, int x, int y, Vec3 point)
{
	double jump = terrain_jump(terrain) * pixel_width(&terrain->lens, (float) point.z);
	Vec3 sum = {0};

	for (int dy = -2; dy <= 2; dy++)
		for (int dx = -2; dx <= 2; dx++)
		{
			const Cell *cell = terrain_cell(terrain, x + dx, y + dy);

			if (cell && (cell->z == 0 || cell->z > point.z + 1.5 * jump))
				sum = vec3_add(sum, vec3(dx, dy, 0));
		}
	return vec3_length(sum) < CLEAR_OUTLINE
			   ? vec3(0, 0, 0)
			   : vec3_unit(vec3_reject(sum, lens_ray(&terrain->lens, point)));
}

/* Behind an outline lies a face that the camera sees edge-on, and it votes like any other. */
static bool
is_outline(const Terrain *terrain, Surfel key)
{
	return vec3_dot(key.normal, lens_ray(&terrain->lens, key.point)) > -1e-6;
}

/* That of an outline is a little inside it. */
static int
key_cell(const Terrain *terrain, Surfel key)
{
	double inwards =
		is_outline(terrain, key) ? 2 * pixel_width(&terrain->lens, (float) key.point.z) : 0;

	return cell_of(terrain, vec3_step(key.point, key.normal, -inwards));
}

Keys
choose_keys(const Terrain *terrain, double spacing, Rng *rng)
{
	int area = terrain->width * terrain->height;
	Keys out = {0, scratch_alloc(MOST_KEYS, sizeof(Key))};
	ScratchMark mark = scratch_mark();
	uint32_t *cells = scratch_alloc((size_t) area, sizeof(uint32_t));
	size_t count = 0, kept = 0;

	for (int i = 0; i < area; i++)
	{
		const Cell *cell = &terrain->cells[i];

		if (cell_has_normal(cell) ? cell->blob >= 0 && rng_next(rng) % 2 : cell->z > 0)
			cells[count++] = (uint32_t) i;
	}
	rng_shuffle(rng, cells, count);
	count = MIN(count, 4 * (size_t) MOST_KEYS);

	Surfel *surfels = scratch_alloc(count, sizeof(Surfel));

	for (size_t i = 0; i < count; i++)
	{
		const Cell *cell = &terrain->cells[cells[i]];
		int x = (int) cells[i] % terrain->width, y = (int) cells[i] / terrain->width;
		Surfel key = {lens_point(&terrain->lens, x, y, cell->z), vec3_load(cell->normal)};

		key.normal = cell_has_normal(cell) ? key.normal : outline_normal(terrain, x, y, key.point);
		surfels[kept] = unit_surfel(key);
		kept += terrain->cells[key_cell(terrain, key)].blob >= 0;
	}
	out.count = (int) thin_surfels(surfels, kept, spacing, surfels, MOST_KEYS);
	for (int i = 0; i < out.count; i++)
	{
		/* Thinning keeps the rarer points for last, so the order is drawn again. */
		Key *key = &out.keys[rng_below(rng, (size_t) i + 1)];
		int number = key_cell(terrain, surfels[i]);
		const Cell *cell = &terrain->cells[number];

		out.keys[i] = *key;
		*key = (Key){
			.span = cell->span, number, cell->patch, cell->blob, is_outline(terrain, surfels[i])};
		vec3_store(key->point, surfels[i].point);
		vec3_store(key->normal, surfels[i].normal);
	}
	scratch_release(mark);
	return out;
}
