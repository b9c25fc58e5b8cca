/* Printed and moulded parts, and the components that they hold. */
#include "generate/families.h"

static const Point2 centre = {0};

/* Holes on a grid that fills a rectangle, each there with some chance. */
static void
drill(Kit *kit, Sketch *sketch, Point2 size, int columns, int rows, double chance)
{
	double x = size.x / columns, z = size.y / rows, radius = fmin(x, z) * BETWEEN(0.25, 0.75);

	for (int column = 0; column < columns; column++)
		for (int row = 0; row < rows; row++)
			if (CHANCE(chance))
				sketch_polygon(sketch,
							   (Point2){x * (2 * column + 1) - size.x, z * (2 * row + 1) - size.y},
							   radius, 16);
}

static void
drilled_plate(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.3, 1);

	sketch_rectangle(&sketch, centre, 1, z, CHANCE(0.5) ? z * BETWEEN(0.05, 0.25) : 0);
	drill(kit, &sketch, (Point2){0.95, z * 0.95}, COUNT(2, 6), COUNT(1, 4), 0.8);
	add_extruded(kit, &sketch, 0, BETWEEN(0.03, 0.15));
}

/* Holes run some way into a block. */
static void
manifold(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.3, 0.8), y = BETWEEN(0.3, 0.9), floor = y * BETWEEN(0.1, 0.6);

	sketch_rectangle(&sketch, centre, 1, z, 0);
	drill(kit, &sketch, (Point2){0.9, z * 0.9}, COUNT(1, 4), COUNT(1, 2), 1);
	add_extruded(kit, &sketch, floor, y);
	add_slab(kit, 0, floor, 1, z, 1);
}

static void
enclosure(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.5, 1), y = BETWEEN(0.15, 0.9), wall = BETWEEN(0.03, 0.08);
	double rounding = wall + BETWEEN(0.02, 0.2);

	sketch_rectangle(&sketch, centre, 1, z, rounding);
	sketch_rectangle(&sketch, centre, 1 - wall, z - wall, rounding - wall);
	add_extruded(kit, &sketch, wall, y);
	sketch_rectangle(&sketch, centre, 1, z, rounding);
	drill(kit, &sketch, (Point2){0.6, z * 0.6}, 3, 2, 0.3);
	add_extruded(kit, &sketch, 0, wall);
	if (CHANCE(0.6))
		part_corners(kit, part_move(kit, add_sleeve(kit, 0.03, 0.07, wall, y * BETWEEN(0.5, 1)),
									vec3(0.82, 0, z - 0.18)));
}

static void
grille(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.5, 1), open = BETWEEN(0.4, 0.8);
	int slots = COUNT(4, 14);

	sketch_rectangle(&sketch, centre, 1, z, 0);
	for (int i = 0; i < slots; i++)
		sketch_rectangle(&sketch, (Point2){0.9 * ((2.0 * i + 1) / slots - 1), 0},
						 0.9 * open / slots, z - 0.1, 0);
	add_extruded(kit, &sketch, 0, BETWEEN(0.03, 0.12));
}

/* A frame of a few panes, which may be glazed. */
static void
frame(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.4, 1), bar = BETWEEN(0.03, 0.1), half = BETWEEN(0.02, 0.08);
	int columns = COUNT(1, 3), rows = COUNT(1, 2);
	double across = 1.0 / columns, down = z / rows;

	sketch_rectangle(&sketch, centre, 1 + bar, z + bar, 0);
	for (int column = 0; column < columns; column++)
		for (int row = 0; row < rows; row++)
			sketch_rectangle(&sketch,
							 (Point2){across * (2 * column + 1) - 1, down * (2 * row + 1) - z},
							 across - bar / 2, down - bar / 2, 0);
	add_extruded(kit, &sketch, -half, half);
	if (CHANCE(0.5))
		add_slab(kit, -0.005, 0.005, 1, z, 1);
}

static void
heat_sink(Kit *kit)
{
	double z = BETWEEN(0.5, 1.3), y = BETWEEN(0.15, 0.5);
	int fins = COUNT(5, 14);

	add_slab(kit, -ABOUT(0.12), 0, 1, z, 1);
	part_repeat(kit, add_box(kit, vec3(-0.97, y, 0), vec3(0.03, y, z)), fins,
				vec3(1.94 / (fins - 1), 0, 0));
}

static void
clamp(Kit *kit)
{
	Sketch sketch = {0};
	double bore = BETWEEN(0.35, 0.6), wall = BETWEEN(0.06, 0.18), ear = ABOUT(1.1) + wall;

	sketch_points(&sketch, POINTS({ear, 0}, {ear, wall}));
	sketch_arc(&sketch, (Point2){0, wall}, bore + wall, 0, 180);
	sketch_points(&sketch, POINTS({-ear, wall}, {-ear, 0}, {-bore, 0}));
	sketch_arc(&sketch, (Point2){0, wall}, bore, 180, 0);
	sketch_points(&sketch, POINTS({bore, 0}));
	sketch_close(&sketch);
	add_extruded(kit, &sketch, 0, BETWEEN(0.25, 0.9));
}

static void
hook(Kit *kit)
{
	Sketch sketch = {0};
	double bore = BETWEEN(0.25, 0.55), outer = bore + BETWEEN(0.08, 0.22), end = BETWEEN(-50, 20);
	double stem = BETWEEN(0.7, 1.8);

	sketch_arc(&sketch, centre, outer, end, 180);
	sketch_points(&sketch, POINTS({-outer, -stem}, {-bore, -stem}));
	sketch_arc(&sketch, centre, bore, 180, end);
	sketch_close(&sketch);
	add_extruded(kit, &sketch, 0, BETWEEN(0.1, 0.6));
}

static void
hinge(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.25, 0.6), pin = BETWEEN(0.06, 0.14);

	for (int leaf = 0; leaf < 2; leaf++)
	{
		sketch_rectangle(&sketch, centre, 1, z, 0);
		drill(kit, &sketch, (Point2){0.9, z * 0.4}, 3, 1, 1);
		part_turn(
			kit,
			part_move(kit, add_extruded(kit, &sketch, -pin / 3, pin / 3), vec3(0, 0, z + pin / 2)),
			X_AXIS, leaf * BETWEEN(60, 180));
	}
	part_turn(kit, add_sleeve(kit, pin / 2, pin, -1, 1), Z_AXIS, 90);
}

static void
funnel(Kit *kit)
{
	double neck = BETWEEN(0.1, 0.4), wall = BETWEEN(0.02, 0.06), top = ABOUT(1), end = -ABOUT(0.7);

	add_revolved(kit, POINTS({neck, end}, {neck + wall, end}, {neck + wall, 0}, {1, top},
							 {1 - wall, top}, {neck, 0}));
}

/* Blocks and bosses, each drilled along an axis of its own, as in a printer's carriage. */
static void
mount(Kit *kit)
{
	Sketch sketch = {0};

	for (int i = 0; i < 6; i++)
	{
		Point2 size = {BETWEEN(0.25, 0.9), BETWEEN(0.2, 0.6)};
		double half = CHANCE(0.5) ? ABOUT(0.06) : ABOUT(0.3);

		if (i > 1 && CHANCE(0.5))
			continue;
		sketch_rectangle(&sketch, centre, size.x, size.y, CHANCE(0.5) ? 0.15 : 0);
		drill(kit, &sketch, size, CHANCE(0.5) ? 1 : 2, 1, 0.8);

		Part block = add_extruded(kit, &sketch, -half, half);

		part_turn(kit, block, CHANCE(0.5) ? X_AXIS : Z_AXIS, CHANCE(0.6) ? 90 : 0);
		part_move(kit, block, OFFSET(0.35));
	}
}

static void
chip(Kit *kit)
{
	int pins = COUNT(3, 14);
	double pitch = 2.0 / pins, x = pitch * BETWEEN(1.1, 2.8), y = pitch * BETWEEN(0.4, 0.7);
	double drop = y * (CHANCE(0.5) ? 3 : 1.2), z = pitch / 2 - 1;
	Part leg = add_box(kit, vec3(x + y / 4, 0, z), vec3(y / 4, y / 10, pitch / 4));

	add_box(kit, vec3(x + y / 2, -drop / 2, z), vec3(y / 10, drop / 2, pitch / 6));
	part_mirror(kit, part_repeat(kit, leg, pins, vec3(0, 0, pitch)), X_AXIS);
	add_box(kit, vec3(0, 0, 0), vec3(x, y, 1));
}

static void
connector(Kit *kit)
{
	int pins = COUNT(2, 16), rows = CHANCE(0.5) ? 1 : 2;
	double pitch = 2.0 / (pins + 2), body = pitch * (CHANCE(0.5) ? 0.5 : 1.6);
	Part cell = add_box(kit, vec3(0, 0, 0), vec3(pitch / 2, body, pitch / 2));

	add_slab(kit, -body - ABOUT(pitch * 1.2), body < pitch ? ABOUT(pitch * 2.8) : 0, pitch / 8,
			 pitch / 8, 1);
	part_repeat(kit, part_repeat(kit, cell, pins, vec3(pitch, 0, 0)), rows, vec3(0, 0, pitch));
}

static void
capacitor(Kit *kit)
{
	double radius = BETWEEN(0.25, 0.55), lead = BETWEEN(0.3, 1.5);

	part_mirror(kit, add_rod(kit, vec3(radius / 2, 0, 0), vec3(radius / 2, -lead, 0), 0.03, 0.03),
				X_AXIS);
	if (CHANCE(0.6))
		add_slab(kit, 0, BETWEEN(0.7, 1.5), radius, radius, 0);
	else
		add_blob(kit, vec3(0, radius * 0.7, 0), vec3(radius, radius, radius / 3), BETWEEN(0, 0.8));
}

const Family printed_families[] = {{"drilled-plate", drilled_plate},
								   {"manifold", manifold},
								   {"enclosure", enclosure},
								   {"grille", grille},
								   {"frame", frame},
								   {"heat-sink", heat_sink},
								   {"clamp", clamp},
								   {"hook", hook},
								   {"hinge", hinge},
								   {"funnel", funnel},
								   {"mount", mount},
								   {"chip", chip},
								   {"connector", connector},
								   {"capacitor", capacitor},
								   {0}};
