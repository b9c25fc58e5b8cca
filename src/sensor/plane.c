#include "sensor/plane.h"

#define TRIALS 96
#define REFITS 3

/* The free points, axis by axis, with the height within which each is on a plane. */
typedef struct Voters
{
	int count;
	float *x, *y, *z, *tolerance;
} Voters;

PointGrid
point_grid(const Image *image, const Lens *lens, int side, float noise)
{
	PointGrid grid = {MIN(side, image->width), MIN(side, image->height),
					  .tolerance = 2 + 2 * noise};

	grid.points = scratch_alloc((size_t) grid.columns * (size_t) grid.rows, sizeof(GridPoint));
	for (int row = 0; row < grid.rows; row++)
		for (int column = 0; column < grid.columns; column++)
		{
			int x = (2 * column + 1) * image->width / (2 * grid.columns);
			int y = (2 * row + 1) * image->height / (2 * grid.rows);
			float z = image_row(image, y)[x];

			if (z > 0)
				grid.points[grid.count++] = (GridPoint){
					lens_point(lens, x, y, z), pixel_width(lens, z), column, row, NO_PLANE};
		}
	return grid;
}

static Voters
free_points(const PointGrid *grid)
{
	size_t room = (size_t) grid->count;
	float *all = scratch_alloc(4 * room, sizeof(float));
	Voters voters = {0, all, all + room, all + 2 * room, all + 3 * room};

	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
		if (cell->plane == NO_PLANE)
		{
			voters.x[voters.count] = (float) cell->point.x;
			voters.y[voters.count] = (float) cell->point.y;
			voters.z[voters.count] = (float) cell->point.z;
			voters.tolerance[voters.count++] = grid->tolerance * cell->width;
		}
	return voters;
}

static Plane
plane_through(Vec3 point, Vec3 normal)
{
	double offset = -vec3_dot(normal, point);

	return offset < 0 ? (Plane){vec3_scale(normal, -1), -offset} : (Plane){normal, offset};
}

static int
count_votes(const Voters *voters, const Plane *plane)
{
	float normal[3];
	float offset = (float) plane->offset;
	int votes = 0;

	vec3_store(normal, plane->normal);
	for (int i = 0; i < voters->count; i++)
		votes += fabsf(normal[0] * voters->x[i] + normal[1] * voters->y[i] +
					   normal[2] * voters->z[i] + offset) <= voters->tolerance[i];
	return votes;
}

static Vec3
voter_near(const Voters *voters, int index, int reach, Rng *rng)
{
	int i = index + (int) rng_below(rng, 2 * (size_t) reach + 1) - reach;

	i = CLAMP(i, 0, voters->count - 1);
	return vec3(voters->x[i], voters->y[i], voters->z[i]);
}

/* Points that are near in reading order are likelier to share a plane than any three. */
static Plane
best_trial(const Voters *voters)
{
	Rng rng = {1};
	Plane best = {0};

	for (int trial = 0; trial < TRIALS && voters->count >= 3; trial++)
	{
		int first = (int) rng_below(&rng, (size_t) voters->count);
		Vec3 a = voter_near(voters, first, 0, &rng);
		Vec3 b = voter_near(voters, first, 12, &rng);
		Vec3 c = voter_near(voters, first, 2 + voters->count / 6, &rng);
		Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));

		if (vec3_length(normal) == 0)
			continue;

		Plane plane = plane_through(a, vec3_unit(normal));

		plane.points = count_votes(voters, &plane);
		if (plane.points > best.points)
			best = plane;
	}
	return best;
}

static bool
is_free_on(const PointGrid *grid, const GridPoint *cell, const Plane *plane)
{
	return cell->plane == NO_PLANE &&
		   fabs(plane_height(plane, cell->point)) <= grid->tolerance * cell->width;
}

/* Least squares, with each height in pixel widths. */
static Plane
refit(const PointGrid *grid, const Plane *plane)
{
	Vec3 sum = {0};
	Mat3 scatter = {0};
	double total = 0;
	double variances[3];
	int points = 0;

	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
		if (is_free_on(grid, cell, plane))
		{
			double weight = 1 / ((double) cell->width * cell->width);

			sum = vec3_step(sum, cell->point, weight);
			mat3_add_square(&scatter, cell->point, weight);
			total += weight;
			points++;
		}
	if (points < 3)
		return (Plane){0};
	mat3_add_square(&scatter, sum, -1 / total);

	Vec3 normal = mat3_eigenvectors(&scatter, variances).row[2];
	Plane fitted = plane_through(vec3_scale(sum, 1 / total), normal);

	fitted.roughness = (float) sqrt(fmax(variances[2], 0) / points);
	fitted.points = points;
	return fitted;
}

Plane
take_plane(PointGrid *grid, int number)
{
	ScratchMark mark = scratch_mark();
	Voters voters = free_points(grid);
	Plane plane = best_trial(&voters);

	scratch_release(mark);
	for (int round = 0; round < REFITS && plane.points > 0; round++)
		plane = refit(grid, &plane);
	if (plane.points > 0)
		for (GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
			if (is_free_on(grid, cell, &plane))
				cell->plane = number;
	return plane;
}
