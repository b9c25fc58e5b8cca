/* The kit's bookkeeping: vertices, triangles, and moving and copying parts. */
#include "generate/kit.h"

/* How far a relative's draw may lie from its design's, as a share of the range. */
#define RELATIVE_REACH 0.5

static uint64_t
next_place(Kit *kit, int site)
{
	return (uint64_t) site << 32 | kit->draws[site % KIT_SITES]++;
}

double
kit_choice(Kit *kit, int site)
{
	return rng_uniform(&(Rng){kit->seed ^ next_place(kit, site)});
}

double
kit_draw(Kit *kit, int site, double low, double high)
{
	uint64_t place = next_place(kit, site);
	double share = rng_uniform(&(Rng){kit->seed ^ place});

	if (kit->relative)
		share = rng_between(&(Rng){kit->relative ^ place}, fmax(share - RELATIVE_REACH, 0),
							fmin(share + RELATIVE_REACH, 1));
	return low + (high - low) * share;
}

/* Taylor's series within an eighth of a turn, then exact quarter turns. */
Point2
on_circle(double degrees)
{
	double quarters = floor(degrees / 90 + 0.5), angle = (degrees - 90 * quarters) * (M_PI / 180);
	double a = angle * angle;
	Point2 p = {1 - a / 2 * (1 - a / 12 * (1 - a / 30 * (1 - a / 56 * (1 - a / 90)))),
				angle * (1 - a / 6 * (1 - a / 20 * (1 - a / 42 * (1 - a / 72 * (1 - a / 110)))))};

	for (int turn = (int) quarters & 3; turn > 0; turn--)
		p = (Point2){-p.y, p.x};
	return p;
}

void
kit_vertex(Kit *kit, Vec3 vertex)
{
	if (kit->vertex_count == kit->vertex_capacity)
		kit->vertices =
			mem_grow(kit->vertices, &kit->vertex_capacity, kit->vertex_count + 4096, sizeof(Vec3));
	kit->vertices[kit->vertex_count++] = vertex;
}

void
kit_triangle(Kit *kit, size_t a, size_t b, size_t c)
{
	if (kit->triangle_count == kit->triangle_capacity)
		kit->triangles = mem_grow(kit->triangles, &kit->triangle_capacity,
								  kit->triangle_count + 8192, sizeof(uint32_t[3]));

	uint32_t *triangle = kit->triangles + 3 * kit->triangle_count++;

	triangle[0] = (uint32_t) a;
	triangle[1] = (uint32_t) b;
	triangle[2] = (uint32_t) c;
}

void
part_reverse(Kit *kit, Part part)
{
	for (size_t t = part.first_triangle; t < kit->triangle_count; t++)
	{
		uint32_t *triangle = kit->triangles + 3 * t, first = triangle[0];

		triangle[0] = triangle[1];
		triangle[1] = first;
	}
}

static double
signed_volume(const Kit *kit, Part part)
{
	double volume = 0;

	for (size_t t = part.first_triangle; t < kit->triangle_count; t++)
	{
		const uint32_t *corner = kit->triangles + 3 * t;

		volume += mat3_determinant(&(Mat3){
			{kit->vertices[corner[0]], kit->vertices[corner[1]], kit->vertices[corner[2]]}});
	}
	return volume / 6;
}

static void
add_cap(Kit *kit, size_t ring, size_t sides, bool last)
{
	Vec3 sum = {0};

	for (size_t i = 0; i < sides; i++)
	{
		sum = vec3_add(sum, kit->vertices[ring + i]);
		kit_triangle(kit, kit->vertex_count, ring + (i + !last) % sides, ring + (i + last) % sides);
	}
	kit_vertex(kit, vec3_scale(sum, 1 / (double) sides));
}

Part
kit_skin(Kit *kit, Part part, int sides, bool loop)
{
	size_t first = part.first_vertex, last = kit->vertex_count - sides;

	for (size_t ring = first; ring < last + loop; ring += sides)
		for (int i = 0; i < sides; i++)
		{
			size_t next = ring == last ? first : ring + sides, j = i + 1 < sides ? i + 1 : 0;

			kit_triangle(kit, ring + i, ring + j, next + j);
			kit_triangle(kit, ring + i, next + j, next + i);
		}
	if (!loop)
	{
		add_cap(kit, first, sides, false);
		add_cap(kit, last, sides, true);
	}
	if (signed_volume(kit, part) < 0)
		part_reverse(kit, part);
	return part;
}

Part
part_move(Kit *kit, Part part, Vec3 by)
{
	for (size_t v = part.first_vertex; v < kit->vertex_count; v++)
		kit->vertices[v] = vec3_add(kit->vertices[v], by);
	return part;
}

Part
part_map(Kit *kit, Part part, Mat3 map)
{
	for (size_t v = part.first_vertex; v < kit->vertex_count; v++)
		kit->vertices[v] = mat3_apply(&map, kit->vertices[v]);
	if (mat3_determinant(&map) < 0)
		part_reverse(kit, part);
	return part;
}

Part
part_turn(Kit *kit, Part part, Axis axis, double degrees)
{
	Point2 half = on_circle(degrees / 2);

	return part_map(kit, part,
					mat3_from_quaternion(half.x, vec3_scale(MAT3_IDENTITY.row[axis], half.y)));
}

Part
part_stretch(Kit *kit, Part part, Vec3 factors)
{
	return part_map(kit, part, (Mat3){{{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}}});
}

/* Adds a copy of a part, and returns the copy. */
static Part
part_copy(Kit *kit, Part part)
{
	Part copy = part_begin(kit);
	size_t shift = copy.first_vertex - part.first_vertex;

	for (size_t v = part.first_vertex; v < copy.first_vertex; v++)
		kit_vertex(kit, kit->vertices[v]);
	for (size_t t = part.first_triangle; t < copy.first_triangle; t++)
	{
		const uint32_t *corner = kit->triangles + 3 * t;

		kit_triangle(kit, corner[0] + shift, corner[1] + shift, corner[2] + shift);
	}
	return copy;
}

Part
part_mirror(Kit *kit, Part part, Axis axis)
{
	part_stretch(kit, part_copy(kit, part), vec3_step(vec3(1, 1, 1), MAT3_IDENTITY.row[axis], -2));
	return part;
}

Part
part_repeat(Kit *kit, Part part, int count, Vec3 step)
{
	for (Part last = part; count > 1; count--)
		last = part_move(kit, part_copy(kit, last), step);
	return part;
}

Part
part_around(Kit *kit, Part part, Axis axis, int count)
{
	Part last = part;

	for (int i = 1; i < count; i++)
		last = part_turn(kit, part_copy(kit, last), axis, 360.0 / count);
	return part;
}

Part
part_corners(Kit *kit, Part part)
{
	return part_mirror(kit, part_mirror(kit, part, X_AXIS), Z_AXIS);
}
