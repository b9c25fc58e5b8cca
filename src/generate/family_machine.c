/* Machine parts. */
#include "generate/families.h"

#define MAX_OUTLINE 192

/* A disc with a hole, whose rim takes these radii in turn, `repeats` times around. */
static Part
toothed_disc(Kit *kit, double hole, double height, int repeats, const double *radii, int count)
{
	Point2 outline[MAX_OUTLINE];
	int points = repeats * count;

	for (int i = 0; i < points; i++)
	{
		Point2 p = on_circle(360.0 * i / points);

		outline[i] = (Point2){p.x * radii[i % count], p.y * radii[i % count]};
	}
	return add_pierced(kit, hole, height, outline, points);
}

static Part
collar(Kit *kit, double hole, double radius, double height)
{
	return add_ring(kit, (hole + radius) / 2, (radius - hole) / 2, height, 1);
}

static Part
hexagon(Kit *kit, double hole, double radius, double height)
{
	return toothed_disc(
		kit, hole, height, 6,
		LIST(double, radius, radius * 0.896575, radius * 0.866025, radius * 0.896575));
}

static void
gear(Kit *kit)
{
	int teeth = COUNT(8, 40);
	double root = 1 - ABOUT(2.6) / (teeth + 4), height = BETWEEN(0.05, 0.3),
		   bore = BETWEEN(0.08, 0.25);
	bool spoked = CHANCE(0.4);

	toothed_disc(kit, spoked ? root * 0.8 : bore, height, teeth, LIST(double, root, root, 1, 1));
	if (spoked)
		part_around(kit,
					add_bar(kit, vec3(0, 0, bore * 1.2), vec3(0, 0, root * 0.85), ABOUT(0.07),
							height * 0.6),
					Y_AXIS, COUNT(3, 7));
	if (spoked || CHANCE(0.6))
		part_move(kit, collar(kit, bore, bore + ABOUT(0.12), height * 1.6),
				  vec3(0, height / 2 * CHANCE(0.5), 0));
}

static void
bolt(Kit *kit)
{
	Point2 profile[64];
	int count = COUNT(16, 64);
	double radius = BETWEEN(0.1, 0.3), thread = BETWEEN(0.8, 2), point = CHANCE(0.3) ? 0.15 : 1;

	for (int i = 0; i < count; i++)
		profile[i] =
			(Point2){radius * (i % 2 ? 1 : 0.8) * fmin(1, point + 0.12 * i), thread * i / count};
	add_lathe(kit, ANGULAR, 16, profile, count);
	add_slab(kit, thread * 0.9, 2, radius * 0.9, radius * 0.9, 0);
	add_lathe(kit, ANGULAR, CHANCE(0.5) ? 6 : kit->sides,
			  POINTS({radius * BETWEEN(1, 2), 1.95}, {radius * 1.9, 2},
					 {radius * BETWEEN(1.2, 1.9), 2 + ABOUT(radius)}));
}

static void
nut(Kit *kit)
{
	double hole = BETWEEN(0.35, 0.65), height = BETWEEN(0.2, 0.6);

	hexagon(kit, hole, 1, height);
	if (CHANCE(0.5))
		part_move(kit, collar(kit, hole, BETWEEN(0.75, 1.3), ABOUT(0.1)), vec3(0, -height, 0));
}

static void
flange(Kit *kit)
{
	double bore = BETWEEN(0.15, 0.5), neck = BETWEEN(0.15, 0.7), thick = ABOUT(0.07);

	collar(kit, bore, 0.72, thick);
	part_move(kit, collar(kit, bore, bore + ABOUT(0.1), neck), vec3(0, neck, 0));

	Part lug = part_move(kit, collar(kit, 0.1, 0.22, thick), vec3(0, 0, 0.85));

	if (CHANCE(0.4))
		add_prism(kit, 0.03, POINTS({bore + 0.02, 0}, {0.7, 0}, {bore + 0.02, neck * 1.5}));
	part_around(kit, lug, Y_AXIS, COUNT(2, 8));
}

/* A strip of square cells along z, each with a hole. */
static Part
drilled_strip(Kit *kit, double width, double thick, int cells)
{
	double edge = width * 1.0823922, hole = width * BETWEEN(0.2, 0.6);
	Part part = toothed_disc(kit, hole, thick, 4, LIST(double, width, edge, width *M_SQRT2, edge));

	return part_repeat(kit, part_move(kit, part, vec3(0, 0, width)), cells, vec3(0, 0, 2 * width));
}

static void
bracket(Kit *kit)
{
	double width = BETWEEN(0.2, 0.45), thick = BETWEEN(0.02, 0.1);
	int cells = COUNT(1, 4);
	Part whole = drilled_strip(kit, width, thick, cells);

	part_turn(kit, drilled_strip(kit, width, thick, COUNT(1, 3)), X_AXIS,
			  CHANCE(0.75) ? -90 : -135);
	if (CHANCE(0.4))
		part_move(kit,
				  part_turn(kit, drilled_strip(kit, width, thick, COUNT(1, 2)), X_AXIS,
							CHANCE(0.5) ? 90 : -90),
				  vec3(0, 0, 2 * width * cells));
	if (CHANCE(0.5))
		part_move(kit, add_prism(kit, thick, POINTS({0, 0}, {width * 1.8, 0}, {0, width * 1.8})),
				  vec3(width - thick, 0, 0));
	if (CHANCE(0.3))
		part_mirror(kit, part_move(kit, whole, vec3(-width, 0, 0)), X_AXIS);
}

static void
pipe_fitting(Kit *kit)
{
	double radius = BETWEEN(0.12, 0.35), lip = radius * BETWEEN(1.15, 1.9);
	double angles[] = {0, CHANCE(0.7) ? 90 : 135, 180, 270};

	add_ball(kit, vec3(0, 0, 0), radius * BETWEEN(1, 1.3));
	for (int i = COUNT(1, 3); i >= 0; i--)
	{
		double half = ABOUT(0.4);
		Part arm = part_move(kit, collar(kit, radius * 0.8, radius, half), vec3(0, half, 0));

		part_move(kit, collar(kit, radius * 0.8, lip, 0.05), vec3(0, 2 * half, 0));
		part_turn(kit, arm, i == 3 && CHANCE(0.5) ? X_AXIS : Z_AXIS, angles[i]);
	}
}

static void
spring(Kit *kit)
{
	Knot knots[MAX_OUTLINE];
	int count = COUNT(40, 150);
	double radius = BETWEEN(0.25, 0.7), wire = BETWEEN(0.02, 0.06), taper = CHANCE(0.3) ? 0.6 : 0;

	for (int i = 0; i < count; i++)
	{
		Point2 p = on_circle(24.0 * i);
		double share = (double) i / count, reach = radius * (1 - taper * share);

		knots[i] = (Knot){{p.x * reach, 1.6 * share, p.y * reach}, wire};
	}
	add_tube(kit, ANGULAR, 0, knots, count);
}

static void
propeller(Kit *kit)
{
	int blades = COUNT(2, 7);
	double chord = BETWEEN(0.08, 0.3);

	add_rotor(kit, 1, chord, blades);
	add_baluster(kit, ABOUT(0.13), BETWEEN(0.15, 0.8));
	if (CHANCE(0.25))
		collar(kit, 1.02, 1.08, chord);
}

static void
wheel(Kit *kit)
{
	kit->sides += 16;
	add_wheel(kit, 1, BETWEEN(0.05, 0.4), CHANCE(0.6) ? COUNT(3, 16) : 0);
}

/* A tray or a block, with bosses and ribs. */
static void
housing(Kit *kit)
{
	double z = BETWEEN(0.4, 1), y = BETWEEN(0.08, 0.5), wall = BETWEEN(0.025, 0.09);

	add_slab(kit, 0, CHANCE(0.3) ? 2 * y : wall, 1, z, 1);
	part_mirror(kit, add_box(kit, vec3(1, y, 0), vec3(wall, y, z + wall)), X_AXIS);
	if (CHANCE(0.75))
		part_mirror(kit, add_box(kit, vec3(0, y, z), vec3(1, y, wall)), Z_AXIS);
	if (CHANCE(0.6))
		part_corners(kit, part_move(kit, collar(kit, 0.05, 0.12, y), vec3(0.88, y, z - 0.12)));
	if (CHANCE(0.3))
		part_repeat(kit, add_box(kit, vec3(-0.7, y * 1.3, 0), vec3(0.02, y * 1.3, z)), COUNT(2, 8),
					vec3(0.2, 0, 0));
	for (int i = COUNT(0, 3); i > 0; i--)
	{
		double radius = BETWEEN(0.12, 0.35), height = y * BETWEEN(0.5, 1.6);

		part_move(kit, collar(kit, radius * 0.6, radius, height),
				  vec3(EITHER_WAY(0.6), height, EITHER_WAY(z / 2)));
	}
}

const Family machine_families[] = {{"gear", gear},
								   {"bolt", bolt},
								   {"nut", nut, -0.5},
								   {"flange", flange},
								   {"bracket", bracket},
								   {"pipe", pipe_fitting},
								   {"spring", spring, -0.5},
								   {"propeller", propeller, -0.3},
								   {"wheel", wheel},
								   {"housing", housing},
								   {0}};
