/* Trees and smaller plants. */
#include "generate/families.h"

typedef struct Habit
{
	double spread, shrink;
	double foliage; /* the size of a clump of leaves; 0 in winter */
	int leaves;     /* in a clump; 0 makes it one mass */
} Habit;

static void
foliage(Kit *kit, const Habit *habit, Vec3 at)
{
	double size = habit->foliage;

	if (size > 0 && habit->leaves == 0)
		part_move(
			kit,
			add_lathe(kit, ANGULAR, 7,
					  POINTS({size / 2, -size * 0.7}, {ABOUT(size), 0}, {size / 2, size * 0.7})),
			at);
	for (int i = 0; size > 0 && i < habit->leaves; i++)
	{
		Part leaf = add_prism(kit, 0.002, POINTS({-0.07, 0}, {0.06, 0.05}, {0.06, -0.05}));

		part_map(kit, leaf, mat3_from_quaternion(EITHER_WAY(1), OFFSET(1)));
		part_move(kit, leaf, vec3_add(at, OFFSET(size)));
	}
}

static void
branch(Kit *kit, const Habit *habit, Vec3 from, Vec3 growth, double radius, int levels)
{
	Vec3 to = vec3_add(from, growth);
	double length = vec3_length(growth);

	add_tube(kit, ANGULAR, radius < 0.02, KNOTS({from, radius}, {to, radius * 0.7}));
	if (levels == 0)
		foliage(kit, habit, to);
	for (int i = levels ? COUNT(2, 4) : 0; i > 0; i--)
	{
		Vec3 heading = vec3_unit(vec3_step(growth, OFFSET(habit->spread), length));

		branch(kit, habit, i == 1 ? to : vec3_step(from, growth, BETWEEN(0.6, 1)),
			   vec3_scale(heading, length * habit->shrink * ABOUT(1)), radius * 0.6, levels - 1);
	}
}

static void
tree(Kit *kit)
{
	Habit habit = {BETWEEN(0.6, 1.3), BETWEEN(0.6, 0.8), CHANCE(0.65) ? BETWEEN(0.12, 0.3) : 0,
				   CHANCE(0.6) ? COUNT(5, 12) : 0};

	branch(kit, &habit, vec3(0, 0, 0), vec3(0, ABOUT(0.75), 0), ABOUT(0.07),
		   habit.foliage > 0 ? 3 : COUNT(3, 4));
}

static void
conifer(Kit *kit)
{
	int tiers = COUNT(3, 10);
	double base = BETWEEN(0.4, 0.85), trunk = BETWEEN(0.15, 0.6), step = (2 - trunk) / tiers;
	bool solid = CHANCE(0.4);

	add_rod(kit, vec3(0, 0, 0), vec3(0, 2, 0), ABOUT(0.06), 0.01);
	for (int i = 0; i < tiers; i++)
	{
		double reach = base * (tiers - i) / tiers, y = trunk + i * step;

		if (solid)
			add_lathe(kit, ANGULAR, 12, POINTS({reach, y}, {0.01, y + 1.8 * step}));
		else
			for (int bough = COUNT(5, 9); bough > 0; bough--)
				part_turn(kit,
						  add_fin(kit, vec3(0, y + step, 0),
								  vec3(ABOUT(reach), y + EITHER_WAY(0.1), 0), reach / 4, 0.03,
								  0.04),
						  Y_AXIS, BETWEEN(0, 360));
	}
}

/* Arching blades that spring from the origin. */
static Part
fronds(Kit *kit, int count, double length, double width)
{
	Part part = part_begin(kit);
	double droop = BETWEEN(0, 0.6);

	for (int i = 0; i < count; i++)
	{
		Point2 aim = on_circle(BETWEEN(15, 85));
		Vec3 tip = vec3_scale(vec3(0, aim.y, aim.x), ABOUT(length));
		Part frond = add_tube(
			kit, SMOOTH, 1,
			KNOTS({{0, 0, 0}, 0.01}, {vec3_scale(tip, 0.55), width, 0.004},
				  {vec3_add(tip, vec3(0, -droop * tip.z, droop * tip.z / 3)), 0.005, 0.003}));

		part_turn(kit, frond, Y_AXIS, 137.5 * i + EITHER_WAY(20));
	}
	return part;
}

static void
palm(Kit *kit)
{
	Vec3 crown = vec3(EITHER_WAY(0.35), ABOUT(1.7), 0);

	add_tube(kit, SMOOTH, 0,
			 KNOTS({{0, 0, 0}, ABOUT(0.08)}, {{0, crown.y / 2, 0}, 0.055}, {crown, 0.04}));
	part_move(kit, fronds(kit, COUNT(7, 20), 0.8, ABOUT(0.09)), crown);
}

static void
pot(Kit *kit)
{
	double radius = BETWEEN(0.2, 0.45);

	add_lathe(kit, CHANCE(0.5) ? SMOOTH : ANGULAR, CHANCE(0.2) ? 4 : kit->sides,
			  POINTS({radius * BETWEEN(0.5, 0.9), -ABOUT(0.55)}, {ABOUT(radius), -0.2},
					 {radius, 0.03}, {radius * 0.85, -0.02}));
}

static void
plant(Kit *kit)
{
	if (CHANCE(0.75))
		pot(kit);
	if (CHANCE(0.6))
	{
		fronds(kit, COUNT(6, 30), BETWEEN(0.6, 1.3), BETWEEN(0.025, 0.15));
		return;
	}

	Habit habit = {0.9, 0.8, 0.13, COUNT(4, 9)};

	for (int stem = COUNT(2, 4); stem > 0; stem--)
		branch(kit, &habit, vec3(0, 0, 0), vec3(EITHER_WAY(0.2), 0.4, EITHER_WAY(0.2)), 0.018, 2);
}

static void
flower(Kit *kit)
{
	int stems = CHANCE(0.5) ? 1 : COUNT(2, 5), petals = COUNT(4, 10);
	double size = BETWEEN(0.08, 0.149), cup = BETWEEN(0, 70);

	for (int i = 0; i < stems; i++)
	{
		Vec3 top = vec3_add(vec3(0, 1.3, 0), OFFSET(0.12 * stems));
		Part bloom =
			add_fin(kit, vec3(0, 0, 0), vec3(2 * size, 0, 0), size / 5, 3 * size / petals, 0.01);

		part_around(kit, part_turn(kit, bloom, Z_AXIS, cup), Y_AXIS, petals);
		add_ball(kit, vec3(0, 0, 0), size / 2);
		part_move(kit, part_turn(kit, bloom, X_AXIS, EITHER_WAY(50)), top);
		add_tube(kit, SMOOTH, 0,
				 KNOTS({{0, 0, 0}, 0.016}, {{top.x / 4, 0.7, top.z / 4}, 0.014}, {top, 0.012}));
	}
	fronds(kit, COUNT(1, 5), 0.6, 0.07);
	if (CHANCE(0.4))
		pot(kit);
}

/* With a thin stem it is an umbrella. */
static void
mushroom(Kit *kit)
{
	double height = BETWEEN(0.7, 1.7), dome = BETWEEN(0.2, 0.6), stem = BETWEEN(0.015, 0.25);

	add_rod(kit, vec3(0, 0, 0), vec3(0, height + dome / 2, 0), stem, stem * 0.7);
	add_lathe(kit, SMOOTH, stem < 0.06 ? 8 : kit->sides,
			  POINTS({0.02, height + dome * 0.4}, {0.8, height}, {0.55, height + dome * 0.7},
					 {0.02, height + dome}));
}

const Family plant_families[] = {{"tree", tree, 1},
								 {"conifer", conifer, -0.3},
								 {"palm", palm, -0.5},
								 {"plant", plant, 1},
								 {"flower", flower},
								 {"mushroom", mushroom, -0.5},
								 {0}};
