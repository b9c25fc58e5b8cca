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

	while (at < ray->count && ray->depths[at] < depth - SAME_DEPTH)
		at++;
	if (at < ray->count && ray->depths[at] < depth + SAME_DEPTH)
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
	{
		ray->depths[vacant] = ray->depths[vacant + step];
		ray->triangles[vacant] = ray->triangles[vacant + step];
	}
	ray->depths[at] = depth;
	ray->triangles[at] = triangle;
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

const Ray *
cast_rays(const Mesh *mesh, Vec3 centre, const Mat3 *camera)
{
	Ray *rays = scratch_alloc((size_t) RAY_GRID * RAY_GRID, sizeof(Ray));
	ScratchMark mark = scratch_mark();
	Projected *vertices = scratch_alloc(mesh->vertex_count, sizeof(Projected));

	for (int i = 0; i < RAY_GRID * RAY_GRID; i++)
		rays[i].count = 0;
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		Vec3 at = mat3_apply(camera, vec3_sub(vec3_load(mesh->vertices + 3 * v), centre));
		float x = (float) ((at.x + 1) * RAY_GRID / 2 - 0.5);
		float y = (float) ((at.y + 1) * RAY_GRID / 2 - 0.5);

		allow_cancel(v);
		vertices[v] = (Projected){x, y, (float) at.z, first_ray_from(x), first_ray_from(y)};
	}
	for (uint32_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *corner = mesh->triangles + 3 * (size_t) t;
		const Projected *a = &vertices[corner[0]], *b = &vertices[corner[1]],
						*c = &vertices[corner[2]];

		if (t % CANCEL_INTERVAL == 0)
			check_interrupts();

		/* Most triangles of a fine mesh lie between two rows or two columns. */
		if (((a->row ^ b->row) | (a->row ^ c->row)) &&
			((a->column ^ b->column) | (a->column ^ c->column)))
			cross_triangle(rays, a, b, c, t);
	}
	scratch_release(mark);
	return rays;
}
