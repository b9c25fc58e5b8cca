#include "segment/support.h"

#define GRID_SIDE 56

/* Of the points with data. */
#define MIN_PLANE_SHARE 0.08

#define LEVEL 0.97 /* the cosine of 14 degrees, which allows for a sensor's warp far away */

/* The camera is at least this many times as high over the floor as over a table. */
#define TABLE_RISE 1.4

#define MIN_STANDING 0.02 /* of a table's points */

double
off_centre(const PointGrid *grid, const GridPoint *cell)
{
	return fmax(fabs((2 * cell->column + 1.0) / grid->columns - 1),
				fabs((2 * cell->row + 1.0) / grid->rows - 1));
}

double
centrality(const PointGrid *grid, const GridPoint *cell)
{
	double off = off_centre(grid, cell);

	return 1.05 - off * (2 - off);
}

/*
 * Prefers a plane that fills the middle of the image, and whose normal points up in it. For a
 * camera that is not rolled, a floor's does and a wall's does not. Straight up counts 7 times, and
 * straight down a quarter, so that a small table beats a large wall.
 */
static double
support_score(const PointGrid *grid, const Plane *plane, int number)
{
	double up = -plane->normal.y;
	double weight = 0;

	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
		if (cell->plane == number)
			weight += centrality(grid, cell);
	return weight * (up > 0 ? 1 + 6 * up * up : 1 / (1 - 3 * up));
}

/*
 * A wall is within 20 degrees of upright. Unlike the side of a box, it has little behind it, and a
 * part of it lies in the outer fifth of the image.
 */
static bool
is_wall(const PointGrid *grid, const Plane *plane, int number, const Plane *support)
{
	int behind = 0;
	int outer = 0;

	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
	{
		behind += plane_height(plane, cell->point) < -3 * grid->tolerance * cell->width;
		outer += cell->plane == number && off_centre(grid, cell) > 0.8;
	}
	return fabs(vec3_dot(plane->normal, support->normal)) < 0.35 && behind < 0.25 * plane->points &&
		   outer > 0.15 * plane->points;
}

/*
 * The outline of the plane's points. One counts only if the grid point above it is on the plane
 * too, which leaves out the line where a wall or an object cuts the plane.
 */
static void
trace_outline(const PointGrid *grid, Support *support)
{
	int last_row[GRID_SIDE] = {0};
	double widths = 0;
	double total = 0;

	support->outline = outline_empty();
	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
		if (fabs(plane_height(&support->plane, cell->point)) <= grid->tolerance * cell->width)
		{
			if (last_row[cell->column] == cell->row)
				outline_add(&support->outline, support_place(support, cell->point));
			last_row[cell->column] = cell->row + 1;
			widths += centrality(grid, cell) * cell->width;
			total += centrality(grid, cell);
		}
	support->pixel_width = (float) (widths / total);
}

Support
support_on(const PointGrid *grid, const Plane *plane)
{
	Vec3 across = vec3_perpendicular(plane->normal);
	Support support = {*plane, {{across, vec3_cross(plane->normal, across), plane->normal}}};

	trace_outline(grid, &support);
	return support;
}

/*
 * A table is level with the floor, well above it, and has something on it. Unlike the lid of a box
 * with something on it, it runs out of the image or fills much of it.
 */
static bool
is_table_over(const PointGrid *grid, const Plane *plane, int number, const Plane *floor)
{
	if (vec3_dot(plane->normal, floor->normal) < LEVEL ||
		floor->offset < TABLE_RISE * plane->offset)
		return false;

	Support table = support_on(grid, plane);
	int standing = 0, at_edge = 0;

	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
	{
		Vec3 place = support_place(&table, cell->point);

		standing +=
			place.z > 2 * grid->tolerance * cell->width && outline_holds(&table.outline, place, 0);
		at_edge += cell->plane == number && off_centre(grid, cell) > 0.9;
	}
	return standing > MIN_STANDING * plane->points &&
		   (at_edge > 0.03 * plane->points || plane->points > 0.25 * grid->count);
}

bool
find_support(const Image *image, const Lens *lens, float noise, Support *support)
{
	ScratchMark mark = scratch_mark();
	PointGrid grid = point_grid(image, lens, GRID_SIDE, noise);
	Plane planes[MAX_PLANES];
	int count = 0;
	int best = NO_PLANE;
	double best_score = 0;

	for (int left = grid.count; count < MAX_PLANES && left > MIN_PLANE_SHARE * grid.count; count++)
	{
		planes[count] = take_plane(&grid, count);
		left -= planes[count].points;
		if (planes[count].points < MAX(MIN_PLANE_SHARE * grid.count, 16))
			break;

		double score = support_score(&grid, &planes[count], count);

		if (score > best_score)
		{
			best = count;
			best_score = score;
		}
	}
	if (best != NO_PLANE)
	{
		for (int i = 0; i < count; i++)
			if (is_table_over(&grid, &planes[i], i, &planes[best]))
				best = i;
		*support = support_on(&grid, &planes[best]);
		for (int i = 0; i < count; i++)
			if (is_wall(&grid, &planes[i], i, &support->plane))
				support->walls[support->wall_count++] = planes[i];
	}
	scratch_release(mark);
	return best != NO_PLANE && support->outline.low[0] < support->outline.high[0];
}
