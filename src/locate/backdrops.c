/*
 * Floors, tables and walls. The tops of parts that lie side by side make a large plane too, but the
 * ground falls away all around them, while things rise from a floor.
 */
#include "locate/terrain.h"

#define GRID_SIDE 64
#define FEWEST_POINTS 40 /* of that grid */

/* The cosine by which a cell's normal must agree with the plane's. */
#define SAME_NORMAL 0.85

/* What lies around a region is read this many cells beyond it. */
#define BEYOND 5

/* A region is a top if so many times more of its surroundings fall than rise. */
#define TOP_RATIO 3

#define DIRECTIONS 4

typedef struct Region
{
	double area, low[DIRECTIONS], high[DIRECTIONS];
	int cells, rising, falling;
} Region;

/* In tolerances. */
static double
height_at(const Terrain *terrain, const Plane *plane, int x, int y, float z)
{
	return plane_height(plane, lens_point(&terrain->lens, x, y, z)) /
		   (terrain_tolerance(terrain, z, 0) + 0.5 * pixel_width(&terrain->lens, z));
}

static void
add_cell(Region *region, const Terrain *terrain, const Plane *plane, const Vec3 *axes, Vec3 point)
{
	double width = pixel_width(&terrain->lens, (float) point.z);

	for (int k = 0; k < DIRECTIONS; k++)
	{
		double along = vec3_dot(axes[k], point);

		region->low[k] = region->cells > 0 ? MIN(region->low[k], along) : along;
		region->high[k] = region->cells > 0 ? MAX(region->high[k], along) : along;
	}
	region->area += width * width;
	region->cells++;
}

/* The frame's edge counts as rising: a floor goes on beyond it. */
static void
add_surroundings(Region *region, const Terrain *terrain, const Plane *plane, const uint8_t *mask,
				 int x, int y)
{
	for (int k = 0; k < 4; k++)
	{
		int dx = (k == 0) - (k == 1), dy = (k == 2) - (k == 3);

		if (terrain_cell(terrain, x + dx, y + dy) && mask[(y + dy) * terrain->width + x + dx])
			continue;

		const Cell *cell = terrain_cell(terrain, x + BEYOND * dx, y + BEYOND * dy);
		double height = cell && cell->z > 0
							? height_at(terrain, plane, x + BEYOND * dx, y + BEYOND * dy, cell->z)
							: 0;

		region->rising += !cell || height > 1.5;
		region->falling += height < -1.5;
	}
}

static double
region_span(const Region *region)
{
	double span = 0;

	for (int k = 0; k < DIRECTIONS; k++)
		span = fmax(span, region->high[k] - region->low[k]);
	return region->falling > TOP_RATIO * region->rising ? 0 : span;
}

static void
mark_backdrop(Terrain *terrain, const Image *distance, int number)
{
	const Plane *plane = &terrain->backdrops[number];
	size_t area = image_area(distance);
	uint8_t *mask = scratch_alloc(area, 1);
	int32_t *labels = scratch_alloc(area, sizeof(int32_t));
	Vec3 u = vec3_perpendicular(plane->normal), v = vec3_cross(plane->normal, u);
	Vec3 axes[DIRECTIONS] = {u, v, vec3_unit(vec3_add(u, v)), vec3_unit(vec3_sub(u, v))};

	for (int y = 0, i = 0; y < terrain->height; y++)
		for (int x = 0; x < terrain->width; x++, i++)
			mask[i] = vec3_dot(vec3_load(terrain->cells[i].normal), plane->normal) > SAME_NORMAL &&
					  fabs(height_at(terrain, plane, x, y, distance->pixels[i])) < 1;

	int count = label_regions(mask, terrain->width, terrain->height, labels);
	Region *regions = scratch_zero((size_t) count, sizeof(Region));
	double *spans = scratch_alloc((size_t) count, sizeof(double)), widest = 0, floor_area = 0;

	for (int y = 0, i = 0; y < terrain->height; y++)
		for (int x = 0; x < terrain->width; x++, i++)
			if (mask[i])
			{
				add_cell(&regions[labels[i]], terrain, plane, axes,
						 lens_point(&terrain->lens, x, y, distance->pixels[i]));
				add_surroundings(&regions[labels[i]], terrain, plane, mask, x, y);
			}
	for (int i = 0; i < count; i++)
	{
		spans[i] = region_span(&regions[i]);
		widest = fmax(widest, spans[i]);
		floor_area += regions[i].rising > regions[i].falling ? regions[i].area : 0;
	}

	/* A floor may show only in scraps between the objects. They are as wide as a disc of them. */
	widest = fmax(widest, 2 * sqrt(floor_area / M_PI));
	for (size_t i = 0; i < area; i++)
	{
		if (!mask[i])
			continue;

		const Region *region = &regions[labels[i]];
		float span = (float) (region->rising > region->falling ? widest : spans[labels[i]]);

		if (span > terrain->cells[i].span)
		{
			terrain->cells[i].span = span;
			terrain->cells[i].backdrop = (int8_t) number;
		}
	}
}

void
find_backdrops(Terrain *terrain, const Image *distance)
{
	ScratchMark start = scratch_mark();
	PointGrid grid = point_grid(distance, &terrain->lens, GRID_SIDE, terrain->noise);
	ScratchMark mark = scratch_mark();

	grid.tolerance = 1 + 2 * terrain->noise;
	for (int i = 0; i < MAX_BACKDROPS; i++)
	{
		terrain->backdrops[i] = take_plane(&grid, i);
		if (terrain->backdrops[i].points < FEWEST_POINTS)
			break;
		mark_backdrop(terrain, distance, i);
		scratch_release(mark);
	}
	scratch_release(start);
}
