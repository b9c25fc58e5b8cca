/* Turned parts, and the parts of drives. Several differ only inside. */
#include "generate/families.h"

static const Point2 centre = {0};

static void
shaft(Kit *kit)
{
	Point2 profile[12];
	int steps = COUNT(2, 6);
	double radius = BETWEEN(0.06, 0.3), height = 0;

	for (Point2 *step = profile; step < profile + (ptrdiff_t) 2 * steps; step += 2)
	{
		step[0] = (Point2){radius * BETWEEN(0.55, 1.4), height};
		height += ABOUT(2.0) / steps;
		step[1] = (Point2){step->x, height};
	}
	add_lathe(kit, ANGULAR, kit->sides + 8, profile, 2 * steps);
}

static void
bushing(Kit *kit)
{
	double bore = BETWEEN(0.35, 0.6), wall = bore + BETWEEN(0.08, 0.25), lip = BETWEEN(0.08, 0.25);
	double length = BETWEEN(0.6, 2.2);

	add_revolved(kit,
				 POINTS({bore, 0}, {1, 0}, {1, lip}, {wall, lip}, {wall, length}, {bore, length}));
}

/* A rod with a blind hole. */
static void
plug(Kit *kit)
{
	double radius = BETWEEN(0.25, 0.9), bore = radius * BETWEEN(0.25, 0.7), end = BETWEEN(0.3, 1.4);

	add_lathe(kit, ANGULAR, kit->sides + 8,
			  POINTS({radius, 0}, {radius, 2}, {bore, 2}, {bore, end}));
}

/* A rod with a through hole. */
static void
spacer(Kit *kit)
{
	double radius = BETWEEN(0.25, 0.9);

	add_sleeve(kit, radius * BETWEEN(0.25, 0.7), radius, 0, 2);
}

/* A tube with closed ends. */
static void
canister(Kit *kit)
{
	double radius = BETWEEN(0.15, 1), wall = radius * BETWEEN(0.05, 0.45);

	add_lathe(kit, ANGULAR, kit->sides + 8, POINTS({radius, -1}, {radius, 1}));
	part_reverse(kit, add_lathe(kit, ANGULAR, kit->sides + 8,
								POINTS({radius - wall, wall - 1}, {radius - wall, 1 - wall})));
}

static void
hollow_block(Kit *kit)
{
	Vec3 size = {1, BETWEEN(0.2, 1), BETWEEN(0.3, 1)};
	double wall = fmin(size.y, size.z) * BETWEEN(0.06, 0.6);

	add_box(kit, vec3(0, 0, 0), size);
	part_reverse(kit, add_box(kit, vec3(0, 0, 0), vec3_sub(size, vec3(wall, wall, wall))));
}

static void
pulley(Kit *kit)
{
	double bore = BETWEEN(0.1, 0.3), half = BETWEEN(0.12, 0.5), root = BETWEEN(0.65, 0.88);
	double floor = half * (CHANCE(0.5) ? 0.75 : 0.2), rim = half * 0.8;

	add_revolved(kit, POINTS({bore, -half}, {1, -half}, {1, -rim}, {root, -floor}, {root, floor},
							 {1, rim}, {1, half}, {bore, half}));
	if (CHANCE(0.6))
		add_sleeve(kit, bore, BETWEEN(0.45, 0.9), half, half + ABOUT(0.5));
}

static void
bearing(Kit *kit)
{
	double bore = BETWEEN(0.3, 0.65), race = (1 - bore) * 0.27, half = BETWEEN(0.15, 0.4);
	double pitch = (1 + bore) / 2;

	add_sleeve(kit, bore, bore + race, -half, half);
	add_sleeve(kit, 1 - race, 1, -half, half);
	part_around(kit, add_ball(kit, vec3(pitch, 0, 0), fmin(race, half)), Y_AXIS, COUNT(7, 12));
	if (CHANCE(0.5))
		part_mirror(kit, add_sleeve(kit, bore + race, 1 - race, half * 0.8, half * 0.9), Y_AXIS);
}

static void
rack(Kit *kit)
{
	Sketch sketch = {0};
	int teeth = COUNT(8, 36);
	double pitch = 2.0 / teeth, back = -pitch * BETWEEN(0.8, 2.5);

	sketch_points(&sketch, POINTS({2, 0}, {2, back}, {0, back}));
	for (int i = 0; i < teeth; i++)
		sketch_points(&sketch, POINTS({pitch * i, 0}, {pitch * (i + 0.25), pitch * 0.6},
									  {pitch * (i + 0.5), pitch * 0.6}, {pitch * (i + 0.75), 0}));
	sketch_close(&sketch);
	add_extruded(kit, &sketch, 0, pitch * BETWEEN(1, 3));
}

static void
connecting_link(Kit *kit)
{
	Sketch sketch = {0};
	double large = BETWEEN(0.15, 0.5), small = large * BETWEEN(0.5, 1), hole = BETWEEN(0.35, 0.7);

	sketch_arc(&sketch, (Point2){1, 0}, small, -90, 90);
	sketch_arc(&sketch, (Point2){-1, 0}, large, 90, 270);
	sketch_close(&sketch);
	sketch_polygon(&sketch, (Point2){1, 0}, small * hole, kit->sides);
	sketch_polygon(&sketch, (Point2){-1, 0}, large * hole, kit->sides);
	if (CHANCE(0.4))
		sketch_rectangle(&sketch, centre, 0.45, small * 0.4, small * 0.3);
	add_extruded(kit, &sketch, 0, BETWEEN(0.05, 0.3));
}

static void
knob(Kit *kit)
{
	double height = BETWEEN(0.3, 0.9), grip = BETWEEN(0.08, 0.25), stem = BETWEEN(0.25, 0.5);

	part_around(kit, add_rod(kit, vec3(0.85, 0, 0), vec3(0.85, height, 0), grip, grip), Y_AXIS,
				COUNT(5, 14));
	add_slab(kit, 0, height, 0.85, 0.85, 0);
	add_sleeve(kit, stem * 0.55, stem, -ABOUT(0.5), 0);
}

static void
nozzle(Kit *kit)
{
	double bore = BETWEEN(0.12, 0.25), tip = ABOUT(0.6);

	add_revolved(kit, POINTS({0.03, -tip}, {0.1, -tip}, {0.45, 0}, {bore, 0}));
	add_pierced(
		kit, bore, 0.2,
		POINTS({0.7, 0}, {0.35, 0.6}, {-0.35, 0.6}, {-0.7, 0}, {-0.35, -0.6}, {0.35, -0.6}));
	add_sleeve(kit, bore, ABOUT(0.42), 0.2, ABOUT(1.3));
}

static void
motor(Kit *kit)
{
	Sketch sketch = {0};
	double length = BETWEEN(0.6, 1.8);

	sketch_rectangle(&sketch, centre, 0.6, 0.6, CHANCE(0.5) ? 0.59 : ABOUT(0.12));
	for (int i = 0; i < 4; i++)
		sketch_polygon(&sketch, (Point2){i & 1 ? 0.35 : -0.35, i & 2 ? 0.35 : -0.35}, 0.04, 8);
	add_extruded(kit, &sketch, -length, 0);
	add_slab(kit, 0, ABOUT(0.06), 0.28, 0.28, 0);
	add_slab(kit, 0, ABOUT(0.6), 0.07, 0.07, 0);
}

static void
pillow_block(Kit *kit)
{
	Sketch sketch = {0};
	double radius = BETWEEN(0.35, 0.6), foot = BETWEEN(0.1, 0.25), half = BETWEEN(0.15, 0.45);
	Point2 axis = {0, foot + radius * BETWEEN(0.6, 1.3)};

	sketch_points(&sketch,
				  POINTS({-radius, foot}, {-1, foot}, {-1, 0}, {1, 0}, {1, foot}, {radius, foot}));
	sketch_arc(&sketch, axis, radius, 0, 180);
	sketch_close(&sketch);
	sketch_polygon(&sketch, axis, radius * BETWEEN(0.35, 0.7), kit->sides + 8);
	add_extruded(kit, &sketch, -half, half);
}

const Family drive_families[] = {{"shaft", shaft},
								 {"bushing", bushing},
								 {"plug", plug},
								 {"spacer", spacer},
								 {"canister", canister},
								 {"hollow-block", hollow_block},
								 {"pulley", pulley},
								 {"bearing", bearing},
								 {"rack", rack},
								 {"link", connecting_link},
								 {"knob", knob},
								 {"nozzle", nozzle},
								 {"motor", motor},
								 {"pillow-block", pillow_block},
								 {0}};
