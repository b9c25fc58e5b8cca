#include "cloud/sample.h"

#include "geometry/quantile.h"
#include "mesh/measure.h"

#define BALL_POINTS 1000

/* Points within STRAY times the distance that holds BULK of them belong to the object. */
#define BULK 0.75
#define STRAY 3

#define SAME_FACE 0.866 /* the cosine of 30 degrees */

/*
 * Samples are drawn one from each of `count` strata, and stratum i goes to place i * step modulo
 * count. Successive places then hold strata that are a golden section apart, so that every prefix
 * is spread evenly.
 */
static uint32_t
scatter_step(uint32_t count)
{
	for (int64_t stride = (int64_t) (0.6180339887 * count);; stride++)
	{
		/* Euclid's algorithm gives the stride's inverse, if it has one. */
		int64_t a = count, b = stride, inverse = 0, next = 1;

		while (b > 0)
		{
			int64_t rest = a % b, after = inverse - a / b * next;

			a = b;
			b = rest;
			inverse = next;
			next = after;
		}
		if (a == 1)
			return (uint32_t) ((inverse + count) % count);
	}
}

static double
twice_area(const Mesh *mesh, size_t triangle)
{
	Mat3 corners = mesh_corners(mesh, triangle);

	allow_cancel(triangle);
	return vec3_length(triangle_normal(&corners));
}

Cloud
mesh_sample(const Mesh *mesh, uint32_t count, uint64_t seed, uint32_t *triangles)
{
	cloud_check_count(count);

	float *points = scratch_alloc(count, sizeof(float[3]));
	float *normals = scratch_alloc(count, sizeof(float[3]));
	uint32_t step = scatter_step(count), triangle = (uint32_t) first_visible_triangle(mesh);
	uint32_t last = triangle;
	double total = 0, reached = twice_area(mesh, triangle);
	Rng rng = {seed};

	for (uint32_t t = triangle; t < mesh->triangle_count; t++)
	{
		double area = twice_area(mesh, t);

		total += area;
		last = area > 0 ? t : last;
	}
	for (size_t i = 0, place = 0; i < count; i++, place = (place + step) % count)
	{
		double wanted = total * ((double) i + rng_uniform(&rng)) / count;

		allow_cancel(i);
		while (reached < wanted && triangle < last)
			reached += twice_area(mesh, ++triangle);

		Mat3 corners = mesh_corners(mesh, triangle);

		vec3_store(points + 3 * place, random_point_in(&corners, &rng));
		vec3_store(normals + 3 * place, vec3_unit(triangle_normal(&corners)));
		if (triangles)
			triangles[place] = triangle;
	}
	return (Cloud){count,      {mesh->origin[0], mesh->origin[1], mesh->origin[2]},
				   points,     normals,
				   mesh->unit, COVERAGE_WHOLE};
}

Cloud
cloud_sample(const Cloud *cloud, uint32_t count, uint64_t seed)
{
	count = MIN(count, cloud->count);

	Cloud sample = *cloud;
	float *points = scratch_alloc(count, sizeof(float[3]));
	float *normals = cloud->normals ? scratch_alloc(count, sizeof(float[3])) : NULL;
	uint32_t step = scatter_step(count);
	Rng rng = {seed};

	for (size_t i = 0, place = 0; i < count; i++, place = (place + step) % count)
	{
		size_t first = i * cloud->count / count, end = (i + 1) * cloud->count / count;
		size_t chosen = first + rng_below(&rng, end - first);

		allow_cancel(i);
		memcpy(points + 3 * place, cloud->points + 3 * chosen, sizeof(float[3]));
		if (normals)
			memcpy(normals + 3 * place, cloud->normals + 3 * chosen, sizeof(float[3]));
	}
	sample.count = count;
	sample.points = points;
	sample.normals = normals;
	sample.cells = NULL;
	sample.grid = (DepthImage){.isolated = cloud->grid.isolated};
	return sample;
}

static uint64_t
point_hash(const float point[3])
{
	uint32_t bits[3];

	memcpy(bits, point, sizeof(bits));
	return rng_next(&(Rng){rng_next(&(Rng){(uint64_t) bits[0] << 32 | bits[1]}) + bits[2]});
}

Cloud
cloud_distinct_sample(const Cloud *cloud, uint32_t count)
{
	Cloud sample = cloud_sample(cloud, count, 0);
	float *points = (float *) sample.points, *normals = (float *) sample.normals;
	ScratchMark mark = scratch_mark();
	size_t mask = ((size_t) 4 << (31 - __builtin_clz(sample.count))) - 1, kept = 0;
	uint32_t *slots = scratch_zero(mask + 1, sizeof(uint32_t)); /* kept points, each plus one */

	for (size_t i = 0; i < sample.count; i++)
	{
		const float *point = points + 3 * i;
		size_t slot = point_hash(point) & mask;

		allow_cancel(i);
		for (; slots[slot]; slot = (slot + 1) & mask)
		{
			const float *other = points + 3 * (size_t) (slots[slot] - 1);

			if (other[0] == point[0] && other[1] == point[1] && other[2] == point[2])
				break;
		}
		if (slots[slot])
			continue;
		memmove(points + 3 * kept, point, sizeof(float[3]));
		if (normals)
			memmove(normals + 3 * kept, normals + 3 * i, sizeof(float[3]));
		slots[slot] = (uint32_t) ++kept;
	}
	scratch_release(mark);
	sample.count = (uint32_t) kept;
	return sample;
}

Ball
sample_ball(const Cloud *sample)
{
	size_t count = MIN(sample->count, BALL_POINTS);
	float values[BALL_POINTS], median[3];
	Vec3 sum = {0};
	double inside = 0, radius = 0;

	for (size_t axis = 0; axis < 3; axis++)
	{
		for (size_t i = 0; i < count; i++)
			values[i] = sample->points[3 * i + axis];
		median[axis] = quantile(values, count, 0.5);
	}
	for (size_t i = 0; i < count; i++)
		values[i] =
			(float) vec3_length(vec3_sub(vec3_load(sample->points + 3 * i), vec3_load(median)));

	float limit = STRAY * quantile(values, count, BULK);

	for (size_t i = 0; i < count; i++)
		if (values[i] <= limit)
		{
			sum = vec3_add(sum, cloud_point(sample, i));
			inside++;
		}

	Vec3 centre = vec3(sum.x / inside, sum.y / inside, sum.z / inside);

	for (size_t i = 0; i < count; i++)
		if (values[i] <= limit)
			radius = fmax(radius, vec3_length(vec3_sub(cloud_point(sample, i), centre)));
	return (Ball){centre, radius};
}

/* The surfels that stay, chained by the hash of their cell. A cell is two spacings wide. */
typedef struct Grid
{
	uint32_t *heads, *next; /* numbers of surfels, each plus one */
	int bits;
} Grid;

static uint32_t *
cell_head(const Grid *grid, int64_t x, int64_t y, int64_t z)
{
	uint64_t hash = (uint64_t) x * 0x9e3779b97f4a7c15 + (uint64_t) y * 0xc2b2ae3d27d4eb4f +
					(uint64_t) z * 0x165667b19e3779f9;

	return grid->heads + (hash >> (64 - grid->bits));
}

/* The half cell that holds a coordinate. Far-off ones share a few, which is only slower. */
static int64_t
half_cell(double offset, double spacing)
{
	double place = offset / spacing;

	return (int64_t) (CLAMP(place, -0x1p40, 0x1p40) + 0x1p40);
}

static bool
is_crowded(const Grid *grid, const int64_t half[3], Surfel surfel, const Surfel *kept,
		   double spacing)
{
	/* Its own cell comes first, and then those on the sides to which it is nearest. */
	for (int side = 0; side < 8; side++)
	{
		int64_t cell[3];

		for (int axis = 0; axis < 3; axis++)
			cell[axis] = half[axis] / 2 + (side >> axis & 1) * (half[axis] % 2 * 2 - 1);
		for (uint32_t i = *cell_head(grid, cell[0], cell[1], cell[2]); i; i = grid->next[i - 1])
		{
			Vec3 gap = vec3_sub(kept[i - 1].point, surfel.point);

			if (vec3_dot(gap, gap) < spacing * spacing &&
				fabs(vec3_dot(kept[i - 1].normal, surfel.normal)) > SAME_FACE)
				return true;
		}
	}
	return false;
}

size_t
thin_surfels(const Surfel *surfels, size_t count, double spacing, Surfel *out, size_t room)
{
	ScratchMark mark = scratch_mark();
	int bits = 65 - __builtin_clzll(MIN(count, room) | 1);
	Grid grid = {scratch_zero((size_t) 1 << bits, sizeof(uint32_t)),
				 scratch_alloc(room, sizeof(uint32_t)), bits};
	size_t kept = 0;

	for (size_t i = 0; i < count && kept < room; i++)
	{
		Vec3 offset = vec3_sub(surfels[i].point, surfels[0].point);
		int64_t half[3] = {half_cell(offset.x, spacing), half_cell(offset.y, spacing),
						   half_cell(offset.z, spacing)};

		allow_cancel(i);
		if (vec3_dot(surfels[i].normal, surfels[i].normal) == 0 ||
			is_crowded(&grid, half, surfels[i], out, spacing))
			continue;

		uint32_t *head = cell_head(&grid, half[0] / 2, half[1] / 2, half[2] / 2);

		out[kept] = surfels[i];
		grid.next[kept] = *head;
		*head = (uint32_t) ++kept;
	}
	scratch_release(mark);
	return kept;
}
