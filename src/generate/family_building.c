/* Buildings and their parts. */
#include "generate/families.h"

/* Walls with rows of windows, standing on the origin. */
static Part
storeys(Kit *kit, Vec3 size, int rows)
{
	Part part = add_box(kit, vec3(0, size.y, 0), size);
	int columns = COUNT(2, 5);
	double x = size.x / columns, z = size.z / columns, y = size.y / rows;

	if (CHANCE(0.3))
		return part;

	Part windows = add_box(kit, vec3(x - size.x, y, 0), vec3(x / 2, y / 2, size.z + 0.015));

	part_repeat(kit, windows, columns, vec3(2 * x, 0, 0));
	part_repeat(kit, add_box(kit, vec3(0, y, z - size.z), vec3(size.x + 0.015, y / 2, z / 2)),
				columns, vec3(0, 0, 2 * z));
	part_repeat(kit, windows, rows, vec3(0, 2 * y, 0));
	return part;
}

static Part
gabled_wing(Kit *kit, Vec3 size, double pitch)
{
	Part part = storeys(kit, size, COUNT(1, 2));
	double eave = size.z + BETWEEN(0, 0.1), top = 2 * size.y;

	add_prism(kit, size.x + 0.04, POINTS({-eave, top}, {eave, top}, {0, top + pitch * eave}));
	return part;
}

static Part
turret(Kit *kit, double radius, double height, int sides)
{
	Part part = add_lathe(kit, ANGULAR, sides,
						  POINTS({radius, 0}, {radius * 0.9, height}, {radius * 1.2, height},
								 {radius * 1.2, height + 0.05}));

	if (CHANCE(0.65))
		add_lathe(kit, SMOOTH, sides,
				  POINTS({radius * 1.1, height}, {radius * BETWEEN(0.5, 1), height + radius},
						 {0.005, height + radius * BETWEEN(1.6, 4)}));
	return part;
}

static void
house(Kit *kit)
{
	Vec3 size = vec3(ABOUT(0.8), BETWEEN(0.2, 0.5), ABOUT(0.45));
	double pitch = BETWEEN(0.35, 1.1);

	gabled_wing(kit, size, pitch);
	for (int i = COUNT(0, 2); i > 0; i--)
	{
		Part wing =
			gabled_wing(kit, vec3(ABOUT(0.45), size.y * BETWEEN(0.5, 1), ABOUT(0.27)), pitch);

		part_move(kit, part_turn(kit, wing, Y_AXIS, 90),
				  vec3(EITHER_WAY(size.x), 0, EITHER_WAY(0.5)));
	}
	if (CHANCE(0.2))
		part_move(kit, turret(kit, ABOUT(0.25), 2 * size.y + ABOUT(0.7), 4), vec3(size.x, 0, 0));
	else if (CHANCE(0.5))
		add_box(kit, vec3(EITHER_WAY(0.5), 2 * size.y + 0.2, 0.15), vec3(0.06, 0.3, 0.06));
	if (CHANCE(0.25))
		add_slab(kit, -0.02, 0, size.x + ABOUT(0.5), size.z + ABOUT(0.6), 1);
}

static void
tower(Kit *kit)
{
	Vec3 size = vec3(BETWEEN(0.2, 0.55), 0, BETWEEN(0.2, 0.45));
	int tiers = COUNT(1, 4);
	double y = 0;

	for (int i = 0; i < tiers; i++)
	{
		size.y = ABOUT(1.0) / tiers;
		part_move(kit, storeys(kit, size, COUNT(2, 10) / tiers + 1), vec3(0, y, 0));
		y += 2 * size.y;
		size = vec3_scale(size, BETWEEN(0.6, 0.9));
	}
	if (CHANCE(0.5))
		add_rod(kit, vec3(0, y, 0), vec3(0, y + ABOUT(0.4), 0), size.z * BETWEEN(0.1, 1), 0.005);
}

static void
castle(Kit *kit)
{
	double x = ABOUT(0.8), z = ABOUT(0.7), wall = ABOUT(0.22);
	int sides = CHANCE(0.6) ? 12 : 4;
	Part corner =
		part_move(kit, turret(kit, ABOUT(0.17), wall * BETWEEN(2.4, 4), sides), vec3(x, 0, z));

	add_box(kit, vec3(x / 2, wall, z), vec3(x / 2, wall, 0.04));
	add_box(kit, vec3(x, wall, z / 2), vec3(0.04, wall, z / 2));
	part_corners(kit, corner);
	for (int i = COUNT(0, 3); i > 0; i--)
		part_move(kit, turret(kit, ABOUT(0.28), ABOUT(0.9), sides),
				  vec3(EITHER_WAY(x / 2), 0, EITHER_WAY(z / 2)));
}

static void
temple(Kit *kit)
{
	int columns = COUNT(2, 8);
	double z = ABOUT(0.5), height = ABOUT(0.7), radius = ABOUT(0.05);
	Part column = add_rod(kit, vec3(-0.9, 0, z), vec3(-0.9, height, z), radius, radius * 0.8);

	if (CHANCE(0.4))
	{
		part_around(kit, column, Y_AXIS, columns + 3);
		add_lathe(
			kit, SMOOTH, kit->sides,
			POINTS({1.2, height}, {BETWEEN(0.5, 1), height + 0.3}, {0.02, height + ABOUT(0.6)}));
		add_slab(kit, -0.08, 0, 1.2, 1.2, 0);
		return;
	}
	part_mirror(kit, part_repeat(kit, column, columns, vec3(1.8 / (columns - 1), 0, 0)), Z_AXIS);
	add_prism(kit, 1, POINTS({-z - 0.1, height}, {z + 0.1, height}, {0, height + ABOUT(0.25)}));
	add_slab(kit, -0.08, 0, 1.05, z + 0.15, 1);
}

static void
bridge(Kit *kit)
{
	int posts = COUNT(5, 13);
	double x = BETWEEN(0.08, 0.3), arch = BETWEEN(0.12, 0.5), pier = BETWEEN(0.05, 0.4);
	Knot knots[13];
	Part side = part_begin(kit);

	for (int i = 0; i < posts; i++)
	{
		double z = 2.0 * i / (posts - 1) - 1;

		knots[i] = (Knot){{x, 0.03 + arch * (1 - z * z), z}, 0.02};
		add_bar(kit, vec3(x, 0, z), knots[i].at, 0.01, 0.01);
	}
	add_tube(kit, ANGULAR, 1, knots, posts);
	part_mirror(kit, side, X_AXIS);
	add_slab(kit, -0.04, 0, x, ABOUT(1.3), 1);
	part_mirror(kit, add_box(kit, vec3(0, -pier, 0.9), vec3(x, pier, 0.06)), Z_AXIS);
}

static void
stairs(Kit *kit)
{
	int steps = COUNT(5, 18);
	double x = BETWEEN(0.25, 0.7), rise = ABOUT(1.5) / steps, run = 1.7 / steps;
	double twist = CHANCE(0.35) ? BETWEEN(15, 35) : 0, rail = CHANCE(0.5) ? 0.45 : 0;
	bool solid = twist == 0 && CHANCE(0.5);

	for (int i = 1; i <= steps; i++)
	{
		Part step = add_slab(kit, solid ? 0 : rise * (i - 0.5), rise * i, x, run * 0.6, 1);

		if (rail > 0)
			add_bar(kit, vec3(x, rise * i, 0), vec3(x, rise * i + rail, 0), 0.012, 0.012);
		part_turn(kit, part_move(kit, step, twist > 0 ? vec3(x, 0, 0) : vec3(0, 0, -run * i)),
				  Y_AXIS, twist * i);
	}
	if (twist > 0)
		add_slab(kit, 0, rise * steps, 0.06, 0.06, 0);
}

/* On end, it is a ladder. */
static void
fence(Kit *kit)
{
	int pales = COUNT(4, 16), rails = COUNT(2, 3);
	double height = BETWEEN(0.2, 0.7), width = BETWEEN(0.15, 0.7) / pales;
	Part whole = add_box(kit, vec3(-1, 0, 0), vec3(width, height, 0.015));

	part_repeat(kit, whole, pales, vec3(2.0 / (pales - 1), 0, 0));
	part_repeat(kit, add_box(kit, vec3(0, -height * 0.8, 0.02), vec3(1.05, 0.03, 0.02)), rails,
				vec3(0, 1.6 * height / (rails - 1), 0));
	part_turn(kit, whole, Z_AXIS, 90.0 * CHANCE(0.3));
}

/* Also a window, a picture or a sign. */
static void
door(Kit *kit)
{
	double x = BETWEEN(0.35, 1), frame = BETWEEN(0.03, 0.09);
	int rows = COUNT(1, 4), columns = COUNT(1, 3);

	part_repeat(kit, add_box(kit, vec3(-x, 0, 0), vec3(frame, 1 + frame, 0.04)), columns + 1,
				vec3(2 * x / columns, 0, 0));
	part_repeat(kit, add_box(kit, vec3(0, -1, 0), vec3(x, frame, 0.04)), rows + 1,
				vec3(0, 2.0 / rows, 0));
	if (CHANCE(0.75))
		add_box(kit, vec3(0, 0, 0), vec3(x, 1, 0.02));
	if (CHANCE(0.25))
		add_rod(kit, vec3(0, -1, 0), vec3(0, -BETWEEN(2, 5), 0), 0.06, 0.06);
	else
		add_blob(kit, vec3(x * 0.85, 0, 0), vec3(0.04, 0.04, 0.12), 0.4);
}

const Family building_families[] = {
	{"house", house, 1},      {"tower", tower},         {"castle", castle, -0.5},
	{"temple", temple, -0.5}, {"bridge", bridge, -0.5}, {"stairs", stairs, -0.3},
	{"fence", fence, -0.3},   {"door", door},           {0}};
