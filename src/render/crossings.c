#include "render/crossings.h"

#include "mesh/measure.h"

/* Crossings nearer to each other than this are one. */
#define SAME_DEPTH 1e-4F

/* In triangles, each of which may cross every ray. */
#define CANCEL_INTERVAL 1024

/* x and y count rays, which lie at whole numbers. */
typedef struct Projected
{
	float x, y, depth;
	int column, row; /* the first at or past it */
} Projected;

static int
first_ray_from(float place)
{
	float within = place > 0 ? MIN(place, RAY_GRID) : 0;
	int ray = (int) within;

	return ray + ((float) ray < within);
}

static void
add_crossing(Ray *ray, float depth, uint32_t triangle)
{
	int at = 0, vacant = ray->count;

	while (at < ray->count && ray->crossings[at].depth < depth - SAME_DEPTH)
		at++;
	if (at < ray->count && ray->crossings[at].depth < depth + SAME_DEPTH)
		return;
	if (ray->count < MOST_CROSSINGS)
		ray->count++;
	else if (at == MOST_CROSSINGS / 2)
		return;
	else if (at < MOST_CROSSINGS / 2)
		vacant = MOST_CROSSINGS / 2 - 1;
	else
	{
		vacant = MOST_CROSSINGS / 2;
		at--;
	}
	for (int step = at < vacant ? -1 : 1; vacant != at; vacant += step)
		ray->crossings[vacant] = ray->crossings[vacant + step];
	ray->crossings[at] = (Crossing){depth, triangle};
}

/* Always from the upper end, so that the two triangles of an edge agree on it to the bit. */
static Projected
edge_at_row(const Projected *upper, const Projected *lower, int row)
{
	float share = ((float) row - upper->y) / (lower->y - upper->y);
	float x = upper->x + share * (lower->x - upper->x);

	return (Projected){x, (float) row, upper->depth + share * (lower->depth - upper->depth),
					   first_ray_from(x), row};
}

static void
order_by_height(const Projected **upper, const Projected **lower)
{
	const Projected *first = *upper, *second = *lower;

	*upper = first->y > second->y ? second : first;
	*lower = first->y > second->y ? first : second;
}

static void
cross_triangle(Ray *rays, const Projected *top, const Projected *middle, const Projected *bottom,
			   uint32_t triangle)
{
	order_by_height(&top, &middle);
	order_by_height(&middle, &bottom);
	order_by_height(&top, &middle);
	for (int row = top->row; row < bottom->row; row++)
	{
		Projected a = edge_at_row(top, bottom, row);
		Projected b =
			row < middle->row ? edge_at_row(top, middle, row) : edge_at_row(middle, bottom, row);

		for (int column = MIN(a.column, b.column); column < MAX(a.column, b.column); column++)
			add_crossing(&rays[row * RAY_GRID + column],
						 a.depth + ((float) column - a.x) / (b.x - a.x) * (b.depth - a.depth),
						 triangle);
	}
}

/* Lanes 2c and 2c + 1 count the columns and rows of camera c, and `depth` is its third row. */
#define GRID_LANES (2 * RAY_CAMERAS)

typedef struct Projection
{
	float centre[3];
	float grid[3][GRID_LANES];
	float depth[RAY_CAMERAS][3];
} Projection;

/* The first ray at or past a vertex, in each lane. */
typedef union Cell
{
	uint8_t rays[GRID_LANES];
	uint64_t all;
} Cell;

static Projection
projection_of(Vec3 centre, const Mat3 *cameras)
{
	Projection projection;

	vec3_store(projection.centre, centre);
	for (int lane = 0; lane < GRID_LANES; lane++)
	{
		float row[3];

		vec3_store(row, vec3_scale(cameras[lane / 2].row[lane % 2], RAY_GRID / 2.0));
		for (int axis = 0; axis < 3; axis++)
			projection.grid[axis][lane] = row[axis];
	}
	for (int c = 0; c < RAY_CAMERAS; c++)
		vec3_store(projection.depth[c], cameras[c].row[2]);
	return projection;
}

static inline float
grid_place(const Projection *projection, const float *vertex, int lane)
{
	return projection->grid[0][lane] * (vertex[0] - projection->centre[0]) +
		   projection->grid[1][lane] * (vertex[1] - projection->centre[1]) +
		   projection->grid[2][lane] * (vertex[2] - projection->centre[2]) + (RAY_GRID - 1) / 2.0F;
}

static const Cell *
find_cells(const Mesh *mesh, Projection projection)
{
	Cell *restrict cells = scratch_alloc(mesh->vertex_count, sizeof(Cell));

	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		const float *at = mesh->vertices + 3 * v, vertex[3] = {at[0], at[1], at[2]};

		allow_cancel(v);
#pragma GCC unroll 1 /* or it is unrolled before it can be vectorised */
		for (int lane = 0; lane < GRID_LANES; lane++)
			cells[v].rays[lane] = (uint8_t) first_ray_from(grid_place(&projection, vertex, lane));
	}
	return cells;
}

static Projected
project(const Projection *projection, const float *vertex, Cell cell, int camera)
{
	float depth = 0;

	for (int axis = 0; axis < 3; axis++)
		depth += projection->depth[camera][axis] * (vertex[axis] - projection->centre[axis]);
	return (Projected){grid_place(projection, vertex, 2 * camera),
					   grid_place(projection, vertex, 2 * camera + 1), depth,
					   cell.rays[(size_t) 2 * camera], cell.rays[2 * camera + 1]};
}

/*
 * Most triangles of a fine mesh lie between two rows or two columns. Has a bit in one lane of each
 * camera in which the corners differ in both. Lanes are under 128, so adding 127 carries into the
 * top bit of any but 0.
 */
static inline uint64_t
cameras_crossed(Cell a, Cell b, Cell c)
{
	uint64_t differ = ((a.all ^ b.all) | (a.all ^ c.all)) + 0x7f7f7f7f7f7f7f7f;

	return differ & differ >> 8 & 0x0080008000800080;
}

const Ray *
cast_rays(const Mesh *mesh, Vec3 centre, const Mat3 cameras[RAY_CAMERAS])
{
	const size_t each = (size_t) RAY_GRID * RAY_GRID;
	Ray *rays = scratch_alloc(RAY_CAMERAS * each, sizeof(Ray));
	ScratchMark mark = scratch_mark();
	Projection projection = projection_of(centre, cameras);
	const Cell *cells = find_cells(mesh, projection);

	for (size_t i = 0; i < RAY_CAMERAS * each; i++)
		rays[i].count = 0;
	for (uint32_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *corner = mesh->triangles + 3 * (size_t) t;
		uint64_t crossed = cameras_crossed(cells[corner[0]], cells[corner[1]], cells[corner[2]]);

		if (t % CANCEL_INTERVAL == 0)
			check_interrupts();
		for (; crossed; crossed &= crossed - 1)
		{
			int camera = __builtin_ctzll(crossed) / 16;
			Projected at[3];

			for (int i = 0; i < 3; i++)
				at[i] = project(&projection, mesh->vertices + 3 * (size_t) corner[i],
								cells[corner[i]], camera);
			cross_triangle(rays + camera * each, &at[0], &at[1], &at[2], t);
		}
	}
	scratch_release(mark);
	return rays;
}
