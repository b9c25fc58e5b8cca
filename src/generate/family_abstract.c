/* Plain solids, and free compositions of the kit's parts. */
#include "generate/families.h"

#define MAX_POINTS 16

static void
box(Kit *kit)
{
	add_box(kit, vec3(0, 0, 0), vec3(BETWEEN(0.3, 1), BETWEEN(0.3, 1), BETWEEN(0.3, 1)));
}

static void
sphere(Kit *kit)
{
	kit->sides = 8 * COUNT(4, 7);
	add_ball(kit, vec3(0, 0, 0), BETWEEN(0.5, 1));
}

static void
torus(Kit *kit)
{
	double tube = BETWEEN(0.12, 0.45);

	kit->sides += 16;
	add_ring(kit, 1, tube, tube * BETWEEN(0.85, 1.2), 0);
}

Part
add_baluster(Kit *kit, double radius, double height)
{
	Point2 profile[MAX_POINTS];
	int count = COUNT(4, 9);

	for (int i = 0; i < count; i++)
		profile[i] = (Point2){radius * BETWEEN(0.35, 1.2),
							  height * (i + (i % (count - 1) ? EITHER_WAY(0.4) : 0)) / (count - 1)};
	return add_lathe(kit, CHANCE(0.6) ? SMOOTH : ANGULAR, radius < 0.1 ? 8 : kit->sides, profile,
					 count);
}

static Part
random_worm(Kit *kit, Vec3 size)
{
	Knot knots[MAX_POINTS];
	int count = COUNT(3, 6);
	double radius = size.x * BETWEEN(0.1, 0.6), flatness = CHANCE(0.3) ? BETWEEN(0.15, 1) : 1;
	Vec3 at = vec3(0, -size.y, 0), heading = vec3(0, 1, 0);

	for (int i = 0; i < count; i++)
	{
		knots[i] = (Knot){at, radius, radius * flatness};
		heading = vec3_unit(vec3_add(heading, OFFSET(0.6)));
		at = vec3_step(at, heading, 3 * size.y / count);
		radius *= BETWEEN(0.55, 1.25);
	}
	return add_tube(kit, SMOOTH, CHANCE(0.2), knots, count);
}

static Part
random_prism(Kit *kit, Vec3 size)
{
	Point2 outline[MAX_POINTS];
	int count = COUNT(3, 12);
	double jitter = BETWEEN(0, 0.6);

	for (int i = 0; i < count; i++)
	{
		Point2 p = on_circle(360.0 * i / count);
		double reach = 1 - BETWEEN(0, jitter);

		outline[i] = (Point2){p.x * size.z * reach, p.y * size.y * reach};
	}
	return add_prism(kit, size.x * BETWEEN(0.1, 1), outline, count);
}

static Part
random_solid(Kit *kit, Vec3 size)
{
	Vec3 centre = {0}, top = vec3(0, size.y, 0);

	switch (COUNT(0, 9))
	{
		case 0:
			return add_box(kit, centre, size);
		case 1:
			return add_box(kit, centre, vec3(size.x, size.y, size.z / 12));
		case 2:
			return add_blob(kit, centre, size, 0);
		case 3:
			return add_blob(kit, centre, size, BETWEEN(0.2, 0.9));
		case 4:
			return add_rod(kit, vec3_scale(top, -1), top, size.x, size.x * CHANCE(0.7));
		case 5:
			return add_rod(kit, centre, vec3_scale(top, 2.5), size.x / 8, ABOUT(size.x / 8));
		case 6:
			return part_move(kit, add_baluster(kit, size.x, 2 * size.y), vec3_scale(top, -1));
		case 7:
			return add_ring(kit, size.x, size.x * BETWEEN(0.05, 0.4), size.y * BETWEEN(0.05, 0.5),
							CHANCE(0.5));
		case 8:
			return random_prism(kit, size);
		default:
			return random_worm(kit, size);
	}
}

/* Each new solid sits on a vertex of those before it, so the whole holds together. */
static void
composition(Kit *kit)
{
	bool square_set = CHANCE(0.6), bilateral = CHANCE(0.6);
	Part whole = part_begin(kit);

	for (int i = COUNT(2, 8); i > 0; i--)
	{
		double scale = kit->vertex_count ? BETWEEN(0.2, 0.7) : 1;
		Vec3 anchor = kit->vertex_count
						  ? kit->vertices[(size_t) BETWEEN(0, (double) kit->vertex_count)]
						  : vec3(0, 0, 0);
		Part part = random_solid(
			kit, vec3_scale(vec3(BETWEEN(0.15, 0.8), BETWEEN(0.2, 1), BETWEEN(0.15, 0.8)), scale));

		for (Axis axis = X_AXIS; axis <= Z_AXIS; axis++)
			part_turn(kit, part, axis,
					  square_set || scale == 1 ? 90.0 * COUNT(0, 3) : BETWEEN(0, 360));
		part_move(kit, part, vec3_scale(anchor, BETWEEN(0.7, 1)));
		if (scale < 0.4 && CHANCE(0.3))
			part_repeat(kit, part, COUNT(2, 5), vec3(0, 0, -anchor.z * BETWEEN(0.3, 0.6) - 0.05));
		else if (scale < 1 && !bilateral && CHANCE(0.35))
			part_around(kit, part, Y_AXIS, COUNT(2, 6));
		if (scale < 1 && bilateral)
			part_mirror(kit, part, X_AXIS);
	}
	part_stretch(kit, whole, vec3(ABOUT(1), ABOUT(1), ABOUT(1)));
}

/* A ball pushed in and out by random bumps. */
static void
rock(Kit *kit)
{
	kit->sides = 8 * COUNT(2, 6);

	Part whole = add_blob(kit, vec3(0, 0, 0), vec3(1, 1, 1), BETWEEN(0, 0.6));

	for (int bump = COUNT(4, 24); bump > 0; bump--)
	{
		Vec3 centre = vec3_unit(OFFSET(1));
		double height = BETWEEN(-0.3, 0.45), sharpness = BETWEEN(1, 14);

		for (size_t v = 0; v < kit->vertex_count; v++)
		{
			double fall = 1 + sharpness * (1 - vec3_dot(vec3_unit(kit->vertices[v]), centre));

			kit->vertices[v] = vec3_scale(kit->vertices[v], 1 + height / (fall * fall));
		}
	}
	part_stretch(kit, whole, vec3(BETWEEN(0.5, 1), BETWEEN(0.3, 1), 1));
}

static void
chessman(Kit *kit)
{
	double height = BETWEEN(1, 2.2), base = ABOUT(0.45);

	add_lathe(kit, SMOOTH, kit->sides, POINTS({base, 0}, {base, 0.1}, {base / 2, 0.3}, {0.1, 0.5}));
	add_baluster(kit, base * 0.6, height);
	if (CHANCE(0.6))
		add_blob(kit, vec3(0, height, 0), vec3(0.22, ABOUT(0.26), 0.22), 0);
	else
		part_around(kit, add_box(kit, vec3(0.2, height, 0), vec3(0.07, ABOUT(0.12), 0.07)), Y_AXIS,
					COUNT(4, 8));
}

const Family abstract_families[] = {{"box", box, -0.5},
									{"sphere", sphere, -0.95},
									{"torus", torus, -0.7},
									{"composition", composition, 9},
									{"rock", rock},
									{"chessman", chessman},
									{0}};
