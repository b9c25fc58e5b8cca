/* Things on wheels. */
#include "generate/families.h"

Part
add_wheel(Kit *kit, double radius, double width, int spokes)
{
	double tyre = spokes ? fmin(width, radius / 5) : radius / 4;
	Part part = add_ring(kit, radius - tyre, tyre, width, spokes ? 0 : 0.7);

	if (spokes)
	{
		part_around(kit,
					add_bar(kit, vec3(0, 0, 0), vec3(0, 0, radius - tyre), tyre / 4, width / 4),
					Y_AXIS, spokes);
		add_slab(kit, -width * 1.3, width * 1.3, radius / 7, radius / 7, 0);
	}
	else
		add_slab(kit, -width * 0.6, width * 0.6, radius - tyre, radius - tyre, 0);
	return part_turn(kit, part, Z_AXIS, 90);
}

static void
axles(Kit *kit, Vec3 first, double radius, int count, double spacing)
{
	Part wheel = part_move(kit, add_wheel(kit, radius, radius * BETWEEN(0.25, 0.45), 0), first);

	part_repeat(kit, part_mirror(kit, wheel, X_AXIS), count, vec3(0, 0, spacing));
}

static void
car(Kit *kit)
{
	double x = BETWEEN(0.35, 0.47), y = BETWEEN(0.1, 0.17), radius = BETWEEN(0.13, 0.2);
	double roof = BETWEEN(0.15, 0.28), square = BETWEEN(0.55, 0.95), level = radius + y * 0.6;
	double rear = BETWEEN(-0.97, -0.5), front = BETWEEN(0.3, 0.6), base = BETWEEN(0.55, 0.7);
	Curve curve = CHANCE(0.6) ? SMOOTH : ANGULAR;

	add_tube(kit, curve, square,
			 KNOTS({{0, level, -1}, x * 0.85, y * 0.7}, {{0, level, -0.75}, x, y},
				   {{0, level, 0.45}, x, y}, {{0, level - y / 5, 0.85}, x * 0.95, y * 0.75},
				   {{0, level - y / 3, 1}, x * BETWEEN(0.5, 0.9), y * 0.45}));
	if (CHANCE(0.88))
		add_tube(kit, curve, square,
				 KNOTS({{0, level + y / 2, rear}, x * 0.85, y / 2},
					   {{0, level + y / 2, rear + BETWEEN(0.08, 0.35)}, x * 0.88, roof + y / 2},
					   {{0, level + y / 2, front - 0.3}, x * 0.88, roof + y / 2},
					   {{0, level + y / 2, front}, x * 0.85, y / 2}));
	if (CHANCE(0.2))
		add_box(kit, vec3(0, level + y + 0.05, -0.92), vec3(x, 0.015, 0.08));
	axles(kit, vec3(x * BETWEEN(0.88, 1.15), radius, -base), radius, 2, 2 * base);
}

static void
truck(Kit *kit)
{
	double x = BETWEEN(0.25, 0.42), radius = BETWEEN(0.11, 0.18), cab = BETWEEN(0.2, 0.55);
	double floor = 1.6 * radius, roof = floor + ABOUT(0.45), nose = BETWEEN(0, 0.3);
	double load = BETWEEN(0.06, 0.38), waist = (floor + roof) / 2;

	add_box(kit, vec3(0, floor, 0), vec3(x * 0.8, 0.04, 1));
	add_prism(kit, x,
			  POINTS({cab, radius}, {1, radius}, {1, waist}, {0.98 - nose, waist + 0.02},
					 {0.9 - nose, roof}, {cab, roof}));
	if (CHANCE(0.3))
		add_rod(kit, vec3(0, floor + x, -1), vec3(0, floor + x, cab), x, x);
	else
		add_box(kit, vec3(0, floor + load, (cab - 1.04) / 2), vec3(x, load, (cab + 1) / 2));
	axles(kit, vec3(x * 0.9, radius, 0.7), radius, 1, 0);
	axles(kit, vec3(x * 0.9, radius, -0.75), radius, COUNT(1, 3), 2.2 * radius);
}

static void
tank(Kit *kit)
{
	double x = ABOUT(0.45), y = ABOUT(0.2), turret = ABOUT(0.36);

	add_prism(kit, x, POINTS({-0.9, 0.1}, {0.7, 0.1}, {1, y * 1.4}, {0.6, 2 * y}, {-0.95, 2 * y}));
	part_mirror(kit, add_blob(kit, vec3(x, y * 0.8, 0), vec3(0.13, y * 0.8, 1), 0.75), X_AXIS);
	axles(kit, vec3(x + 0.12, y * 0.7, -0.7), y * 0.6, 5, 0.35);

	Part top = add_blob(kit, vec3(0, 2 * y + 0.1, 0), vec3(turret, ABOUT(0.14), turret * 1.3),
						BETWEEN(0, 0.9));

	add_rod(kit, vec3(0, 2 * y + 0.1, 0), vec3(0, 2 * y + BETWEEN(0.1, 0.4), ABOUT(1.2)), 0.045,
			0.03);
	part_turn(kit, top, Y_AXIS, CHANCE(0.3) ? EITHER_WAY(40) : 0);
}

/* With an engine, the same frame is a motorcycle's. */
static void
bicycle(Kit *kit)
{
	bool engine = CHANCE(0.5);
	double radius = ABOUT(engine ? 0.33 : 0.38), tube = engine ? 0.035 : 0.02;
	Vec3 rear = {0, radius, -0.62}, front = {0, radius, ABOUT(0.1) + 0.55};
	Vec3 crank = {0, radius * 0.85, -0.1}, saddle = {0, radius + ABOUT(0.5), -0.3};
	Vec3 head = {0, radius + ABOUT(0.6), 0.38};
	Vec3 frame[] = {crank, rear, saddle, crank, head, saddle, head, front};

	part_repeat(kit,
				part_move(kit, add_wheel(kit, radius, engine ? 0.07 : 0.025, COUNT(5, 18)), rear),
				2, vec3_sub(front, rear));
	for (size_t i = 1; i < COUNT_OF(frame); i++)
		add_rod(kit, frame[i - 1], frame[i], tube, tube);
	part_mirror(
		kit,
		add_rod(kit, head, vec3_add(head, vec3(ABOUT(0.28), 0.08, EITHER_WAY(0.12))), tube, tube),
		X_AXIS);
	add_blob(kit, saddle, vec3_scale(vec3(0.07, 0.035, 0.14), engine ? 2.2 : 1), 0.3);
	if (!engine)
		return;
	add_blob(kit, vec3(0, radius + 0.1, 0), vec3(0.15, 0.2, ABOUT(0.26)), 0.7);
	add_blob(kit, vec3_mix(saddle, 0.4, head, 0.55), vec3(0.14, 0.12, 0.25), 0.2);
}

static void
cart(Kit *kit)
{
	double x = ABOUT(0.4), z = ABOUT(0.65), radius = BETWEEN(0.2, 0.5), side = BETWEEN(0.1, 0.6);
	int count = COUNT(1, 2);
	Part wheel = add_wheel(kit, radius, 0.035, COUNT(6, 12));

	part_move(kit, wheel, vec3(x + 0.08, radius, -0.6 * z * (count - 1)));
	part_repeat(kit, part_mirror(kit, wheel, X_AXIS), count, vec3(0, 0, 1.2 * z));
	part_stretch(kit,
				 add_lathe(kit, ANGULAR, 4,
						   POINTS({1.2, radius}, {1.4, radius + side}, {1.3, radius + side},
								  {1.1, radius + 0.04})),
				 vec3(x, 1, z));
	part_mirror(
		kit,
		add_rod(kit, vec3(x * 0.7, radius, 0), vec3(x / 2, ABOUT(radius), z + 0.8), 0.03, 0.02),
		X_AXIS);
}

const Family vehicle_families[] = {{"car", car, 2},      {"truck", truck},     {"tank", tank, -0.3},
								   {"bicycle", bicycle}, {"cart", cart, -0.5}, {0}};
