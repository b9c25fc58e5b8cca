/* Things that fly or float. */
#include "generate/families.h"

Part
add_rotor(Kit *kit, double radius, double chord, int blades)
{
	Part part = add_tube(kit, SMOOTH, 0,
						 KNOTS({{0, 0, 0}, chord / 3, radius / 50},
							   {{0, 0, radius * 0.6}, chord, radius / 80},
							   {{0, 0, radius}, chord * BETWEEN(0.3, 1), radius / 100}));

	part_around(kit, part_turn(kit, part, Z_AXIS, BETWEEN(5, 35)), Y_AXIS, blades);
	add_ball(kit, vec3(0, 0, 0), fmax(chord * 0.7, radius / 14));
	return part;
}

static Part
pod(Kit *kit, Vec3 centre, double radius, double length)
{
	return part_move(kit,
					 add_tube(kit, ANGULAR, 0,
							  KNOTS({{0, 0, -length}, radius * BETWEEN(0.3, 1)},
									{{0, 0, 0}, radius}, {{0, 0, length * 0.7}, radius},
									{{0, 0, length}, radius * BETWEEN(0.1, 0.9)})),
					 centre);
}

static void
tailplane(Kit *kit, double size, double sweep)
{
	Vec3 root = {0, 0.02, size * 0.45 - 1};
	double cant = CHANCE(0.25) ? BETWEEN(0.08, 0.2) : 0;
	Part fin = add_fin(kit, vec3(cant / 2, 0, root.z), vec3(cant, size, root.z - size * sweep),
					   size * 0.5, size * 0.22, 0.015);

	if (cant > 0)
		part_mirror(kit, fin, X_AXIS);
	if (CHANCE(0.85))
		part_mirror(kit,
					add_fin(kit, root, vec3(ABOUT(size), 0.04, root.z - size * sweep), size * 0.4,
							size * 0.18, 0.015),
					X_AXIS);
}

/* From a straight-winged propeller plane, through airliners, to a delta-winged jet. */
static void
airplane(Kit *kit)
{
	double speed = BETWEEN(0, 1), body = BETWEEN(0.07, 0.14), tall = body * BETWEEN(0.85, 1.3);
	double span = ABOUT(1.25 - 0.7 * speed), chord = ABOUT(0.16 + 0.3 * speed * speed);
	Vec3 root = {0, EITHER_WAY(tall * 0.7), 0.4 - 0.6 * speed};
	Vec3 tip = vec3_add(root, vec3(span, BETWEEN(0, 0.12), -0.45 * speed * ABOUT(1)));

	add_tube(kit, SMOOTH, BETWEEN(0, 0.4),
			 KNOTS({{0, tall / 3, -1}, body * BETWEEN(0.2, 0.7)},
				   {{0, 0, -0.45}, body * 0.9, tall * 0.9}, {{0, 0, 0.2}, body, tall},
				   {{0, 0, 0.75}, body * (1 - speed / 3), tall * 0.85},
				   {{0, -tall / 4, 1}, body * 0.5 * (1 - speed)}));

	Part wing = add_fin(kit, root, tip, chord, ABOUT(0.13 - 0.08 * speed), 0.025);

	if (speed < 0.25 && CHANCE(0.5))
	{
		part_repeat(kit, wing, 2, vec3(0, 0.28, 0.04));
		part_move(kit, add_slab(kit, 0, 0.28, 0.008, 0.02, 1), vec3_mix(root, 0.3, tip, 0.7));
	}
	else
		for (int i = COUNT(0, 2); i > 0; i--)
			pod(kit, vec3_add(vec3_mix(root, 1 - 0.3 * i, tip, 0.3 * i), vec3(0, -0.06, chord / 2)),
				ABOUT(0.045), 0.14);
	part_mirror(kit, wing, X_AXIS);
	tailplane(kit, ABOUT(0.35), speed * 0.6 + 0.1);
	if (CHANCE(0.5))
		add_blob(kit, vec3(0, tall * 0.8, BETWEEN(0.2, 0.6)), vec3(body * 0.6, 0.07, 0.2), 0);
	if (speed < 0.35)
		part_move(kit, part_turn(kit, add_rotor(kit, ABOUT(0.27), 0.025, COUNT(2, 4)), X_AXIS, 90),
				  vec3(0, -tall / 4, 1));
	if (CHANCE(0.3))
	{
		Vec3 hub = {0.22, -tall - 0.17, root.z};
		Part gear = add_rod(kit, vec3(0.08, 0, root.z), hub, 0.012, 0.012);

		add_blob(kit, hub, vec3(0.02, 0.06, 0.06), 0);
		part_mirror(kit, gear, X_AXIS);
	}
}

static void
helicopter(Kit *kit)
{
	double x = ABOUT(0.15), y = ABOUT(0.18), boom = ABOUT(1.1);
	Part rotor = add_rotor(kit, ABOUT(0.95), ABOUT(0.04), COUNT(2, 5));

	part_move(kit, part_turn(kit, rotor, Y_AXIS, BETWEEN(0, 90)), vec3(0, y + 0.14, 0));
	add_blob(kit, vec3(0, 0, 0.1), vec3(x, y, ABOUT(0.48)), BETWEEN(0, 0.5));
	add_rod(kit, vec3(0, 0, 0), vec3(0, y + 0.14, 0), 0.09, 0.02);
	add_rod(kit, vec3(0, 0.03, -0.1), vec3(0, 0.08, -boom), y * 0.55, 0.025);
	add_fin(kit, vec3(0, 0.05, -boom), vec3(0, 0.3, -boom - 0.1), 0.08, 0.04, 0.012);
	part_move(kit, part_turn(kit, add_rotor(kit, 0.18, 0.02, COUNT(2, 4)), Z_AXIS, 90),
			  vec3(0.04, 0.2, -boom));

	Part side = part_begin(kit);

	if (CHANCE(0.6))
	{
		part_repeat(kit,
					add_rod(kit, vec3(x / 2, 0, -0.1), vec3(x * 1.2, -y - 0.1, -0.1), 0.012, 0.012),
					2, vec3(0, 0, 0.35));
		pod(kit, vec3(x * 1.2, -y - 0.1, 0.1), 0.014, 0.4);
	}
	else
	{
		add_fin(kit, vec3(0, 0, 0), vec3(x + 0.2, -0.04, 0), 0.08, 0.06, 0.02);
		pod(kit, vec3(x + 0.17, -0.08, 0), 0.04, 0.13);
	}
	part_mirror(kit, side, X_AXIS);
}

static void
rocket(Kit *kit)
{
	double radius = BETWEEN(0.06, 0.22), fin = ABOUT(0.2);
	Part whole = add_tube(kit, SMOOTH, 0,
						  KNOTS({{0, 0, -1}, radius * BETWEEN(0.6, 1)}, {{0, 0, -0.4}, radius},
								{{0, 0, 0.4}, radius * BETWEEN(0.7, 1)},
								{{0, 0, 0.8}, radius * 0.6}, {{0, 0, 1}, 0.005}));
	Part fins = add_fin(kit, vec3(0, 0, fin - 1), vec3(radius + ABOUT(0.2), 0, ABOUT(0.1) - 1),
						fin * 1.3, fin / 3, 0.012);

	if (CHANCE(0.3))
		pod(kit, vec3(radius * 1.4, 0, -0.55), radius / 2, 0.45);
	part_around(kit, fins, Z_AXIS, COUNT(2, 4));
	part_turn(kit, whole, X_AXIS, -90);
}

static void
spacecraft(Kit *kit)
{
	double body = BETWEEN(0.1, 0.3), saucer = BETWEEN(0.4, 0.9);

	add_tube(kit, ANGULAR, BETWEEN(0, 1),
			 KNOTS({{0, 0, -0.8}, ABOUT(body), body * 0.6},
				   {{0, 0, 0}, ABOUT(body), ABOUT(body * 0.6)},
				   {{0, 0, 0.8}, body * BETWEEN(0.1, 0.8), body / 4}));
	if (CHANCE(0.4))
		add_blob(kit, vec3(0, body * 0.6, BETWEEN(0, 0.8)), vec3(saucer, ABOUT(0.1), saucer), 0);
	for (int i = COUNT(1, 2); i > 0; i--)
	{
		Vec3 tip = vec3(BETWEEN(0.3, 1), EITHER_WAY(0.4), BETWEEN(-0.8, 0));
		Part wing = add_fin(kit, vec3(0, 0, -0.3), tip, BETWEEN(0.1, 0.5), ABOUT(0.1), 0.03);

		if (CHANCE(0.75))
			pod(kit, tip, BETWEEN(0.02, 0.1), BETWEEN(0.2, 0.6));
		else
			add_box(kit, tip, vec3(0.015, ABOUT(0.4), ABOUT(0.4)));
		part_mirror(kit, wing, X_AXIS);
	}
}

static void
balloon(Kit *kit)
{
	if (CHANCE(0.35))
	{
		double radius = ABOUT(0.27);

		add_blob(kit, vec3(0, 0, 0), vec3(radius, radius, 1), BETWEEN(0, 0.3));
		part_around(kit, add_fin(kit, vec3(0, 0, -0.72), vec3(radius, 0, -0.85), 0.2, 0.1, 0.015),
					Z_AXIS, 4);
		add_blob(kit, vec3(0, -radius, 0.15), vec3(0.06, ABOUT(0.08), ABOUT(0.18)), 0.7);
		return;
	}

	double radius = ABOUT(0.75), drop = ABOUT(0.3);

	add_lathe(
		kit, SMOOTH, kit->sides,
		POINTS({0.15, 0}, {radius * 0.7, 0.5}, {radius, 1.1}, {radius * 0.7, 1.6}, {0.02, 1.8}));
	part_corners(kit, add_rod(kit, vec3(0.1, 0, 0.1), vec3(0.09, -drop, 0.09), 0.006, 0.006));
	add_slab(kit, -drop - ABOUT(0.16), -drop, 0.11, 0.11, CHANCE(0.5));
}

static void
masts(Kit *kit, double deck)
{
	int count = COUNT(1, 3);
	bool square_rig = CHANCE(0.5);

	for (int i = 0; i < count; i++)
	{
		double z = 1.1 * (i + 0.5) / count - 0.45, top = ABOUT(1.9 - 0.25 * count);
		double boom = 0.9 / count;

		add_rod(kit, vec3(0, deck, z), vec3(0, top, z), 0.018, 0.01);
		if (square_rig)
			part_repeat(kit,
						add_blob(kit, vec3(0, top * 0.4, z + 0.04), vec3(0.33, top / 6, 0.03), 0.8),
						2, vec3(0, top * 0.37, 0));
		else
			add_prism(kit, 0.004, POINTS({z, deck + 0.1}, {z, top}, {z - boom, deck + 0.12}));
	}
}

static void
ship(Kit *kit)
{
	double beam = BETWEEN(0.11, 0.32), deck = BETWEEN(0.07, 0.16);

	add_tube(kit, SMOOTH, BETWEEN(0.4, 0.8),
			 KNOTS({{0, deck / 3, -1}, beam * BETWEEN(0.4, 0.9), deck * 0.7},
				   {{0, 0, -0.4}, beam, deck}, {{0, 0, 0.45}, beam * 0.9, deck},
				   {{0, deck * 0.7, 1}, 0.01, deck / 2}));
	if (CHANCE(0.4))
	{
		masts(kit, deck);
		return;
	}
	for (int level = COUNT(1, 4); level > 0; level--)
		add_box(kit, vec3(0, deck + 0.07 * level - 0.04, BETWEEN(-0.3, 0.1)),
				vec3(beam * (0.85 - 0.12 * level), 0.04, ABOUT(0.45) / level));
	part_repeat(
		kit,
		add_rod(kit, vec3(0, deck, -0.3), vec3(0, deck + ABOUT(0.35), -0.33), 0.04, ABOUT(0.025)),
		COUNT(1, 3), vec3(0, 0, 0.2));
}

const Family craft_families[] = {{"airplane", airplane, 4},
								 {"helicopter", helicopter},
								 {"rocket", rocket, -0.3},
								 {"spacecraft", spacecraft},
								 {"balloon", balloon, -0.3},
								 {"ship", ship, 0.5},
								 {0}};
