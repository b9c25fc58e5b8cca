/* People and animals. */
#include "generate/families.h"

/* Two tapered segments of equal length, along these directions. Returns the far end. */
static Vec3
limb(Kit *kit, Vec3 root, Vec3 upper, Vec3 lower, double length, double radius)
{
	Vec3 joint = vec3_step(root, vec3_unit(upper), length / 2);
	Vec3 end = vec3_step(joint, vec3_unit(lower), length / 2);

	add_tube(kit, SMOOTH, 0,
			 KNOTS({root, radius}, {vec3_mix(root, 0.55, joint, 0.45), radius * 0.95},
				   {joint, radius * 0.66}, {vec3_mix(joint, 0.6, end, 0.4), radius * 0.66},
				   {end, radius * 0.42}));
	return end;
}

static void
arm_and_leg(Kit *kit, double build, double raise, double stride)
{
	Vec3 upper = vec3(on_circle(raise).y, -on_circle(raise).x, -stride + EITHER_WAY(0.1));
	Vec3 lower = vec3_add(upper, vec3(0, 0, CHANCE(0.35) ? BETWEEN(0, 2) : 0.05));
	Vec3 hand = limb(kit, vec3(0.18 * build, 0.5, 0), upper, lower, 0.64, 0.058 * build);
	double apart = BETWEEN(0.02, 0.18);
	Vec3 foot = limb(kit, vec3(0.09 * build, 0.02, 0), vec3(apart, -1, stride),
					 vec3(apart, -1, stride - fabs(stride)), 0.92, 0.095 * build);

	add_blob(kit, vec3_step(hand, vec3_unit(lower), 0.05), vec3(0.04, 0.05, 0.04), 0);
	add_blob(kit, vec3_add(foot, vec3(0, -0.02, 0.06)), vec3(0.05 * build, 0.04, 0.13), 0.3);
}

static void
person(Kit *kit)
{
	double build = CHANCE(0.75) ? BETWEEN(0.85, 1.25) : BETWEEN(1.2, 1.9);
	double raise = CHANCE(0.35) ? BETWEEN(70, 95) : BETWEEN(8, 50),
		   head = BETWEEN(0.1, 0.12) * sqrt(build);
	double stride = CHANCE(0.35) ? BETWEEN(0.1, 0.6) : 0;
	Part whole = part_begin(kit);

	arm_and_leg(kit, build, raise, stride);
	if (stride == 0)
		part_mirror(kit, whole, X_AXIS);
	else
	{
		part_stretch(kit, whole, vec3(-1, 1, 1));
		arm_and_leg(kit, build, CHANCE(0.3) ? BETWEEN(10, 160) : raise, -stride);
	}
	add_tube(kit, SMOOTH, 0.2,
			 KNOTS({{0, -0.08, 0}, 0.13 * build, 0.08 * build},
				   {{0, 0.04, 0}, 0.175 * build, 0.12 * build},
				   {{0, 0.22, 0}, ABOUT(0.14) * build, 0.1 * build},
				   {{0, 0.46, 0.01}, 0.19 * build, 0.125 * build}, {{0, 0.58, 0}, 0.06},
				   {{0, 0.66, 0}, 0.05}));
	add_blob(kit, vec3(0, 0.6 + head * 1.1, 0.015), vec3(head * 0.85, head * 1.15, head), 0.1);
	if (CHANCE(0.15))
		add_rod(kit, vec3(0, 0.2, 0), vec3(0, BETWEEN(-0.85, -0.3), 0), 0.13 * build,
				ABOUT(0.28) * build);
	part_stretch(kit, whole, vec3(1, BETWEEN(0.85, 1.08), 1));
}

static void
tail(Kit *kit, Vec3 root, double length, double radius, double lift)
{
	add_tube(kit, SMOOTH, 0,
			 KNOTS({root, radius}, {vec3_step(root, vec3(0, lift / 2, -0.5), length), radius * 0.6},
				   {vec3_step(root, vec3(EITHER_WAY(0.15), lift * ABOUT(1), -1), length), 0.01}));
}

/* A neck, a head with its muzzle, and ears or horns. */
static void
neck_and_head(Kit *kit, Vec3 root, double girth)
{
	Vec3 head = vec3_step(root, vec3(0, BETWEEN(0.1, 1), BETWEEN(0.5, 0.8)), BETWEEN(0.3, 0.8));
	double size = ABOUT(0.11), ear = BETWEEN(0.06, 0.28);

	add_rod(kit, root, head, girth * 0.75, size * 0.8);
	add_ball(kit, head, size * 1.1);
	add_rod(kit, head, vec3_step(head, vec3(0, BETWEEN(-0.9, 0), 1), ABOUT(0.22)), size,
			size * 0.45);
	part_mirror(kit,
				add_rod(kit, vec3_add(head, vec3(size / 2, 0, 0)),
						vec3_add(head, vec3(ABOUT(size * 1.2), size + ear, EITHER_WAY(0.08))),
						0.039, 0.008),
				X_AXIS);
}

static void
quadruped(Kit *kit)
{
	double girth = BETWEEN(0.14, 0.32), half = ABOUT(0.45), leg = BETWEEN(0.4, 0.95);
	double thick = girth * BETWEEN(0.3, 0.5), step = CHANCE(0.4) ? 0.35 : 0.03;

	add_tube(kit, SMOOTH, 0,
			 KNOTS({{0, 0.03, -half - girth * 0.7}, girth / 4},
				   {{0, 0, -half}, girth * 0.8, girth * 0.9},
				   {{0, 0, 0}, ABOUT(girth * 0.85), ABOUT(girth)},
				   {{0, 0, half}, girth * 0.8, girth}, {{0, 0.03, half + girth * 0.7}, girth / 4}));
	for (int i = 0; i < 4; i++)
	{
		double swing = EITHER_WAY(step), bend = i < 2 ? 0.25 : 0.05;

		limb(kit, vec3(girth * (i % 2 - 0.5), -girth / 5, i < 2 ? -half : half),
			 vec3(0.1 * (i % 2 - 0.5), -1, swing - bend), vec3(0, -1, swing + bend / 3), leg,
			 thick);
	}
	neck_and_head(kit, vec3(0, girth / 5, half * 0.9), girth);
	tail(kit, vec3(0, girth / 3, -half - girth / 3), BETWEEN(0.1, 0.7), ABOUT(0.04), EITHER_WAY(1));
}

static void
dinosaur(Kit *kit)
{
	bool biped = CHANCE(0.5);
	double girth = ABOUT(0.22), rise = biped ? BETWEEN(0.1, 0.35) : 0;
	Part legs = part_begin(kit);

	limb(kit, vec3(girth * 0.6, 0, -0.15), vec3(0.1, -1, 0.4), vec3(0, -1, -0.3), 0.6,
		 girth * 0.55);
	limb(kit, vec3(girth * 0.6, rise, 0.3), vec3(0.1, -1, rise * 3), vec3(0, -1, rise * 6),
		 biped ? 0.3 : 0.55, girth * (biped ? 0.2 : 0.45));
	part_mirror(kit, legs, X_AXIS);
	add_tube(kit, SMOOTH, 0,
			 KNOTS({{EITHER_WAY(0.2), EITHER_WAY(0.3), -ABOUT(1.3)}, 0.01},
				   {{0, -0.03, -0.6}, girth * 0.45}, {{0, 0, -0.1}, girth, girth * 1.15},
				   {{0, rise, 0.3}, girth * 0.85}, {{0, rise * 1.3, 0.5}, girth * 0.4}));
	neck_and_head(kit, vec3(0, rise, 0.35), girth);
}

static void
bird(Kit *kit)
{
	double girth = ABOUT(0.17), span = BETWEEN(0.8, 1.5), chord = ABOUT(0.22);
	bool flying = CHANCE(0.6);
	Vec3 head = {0, flying ? 0.08 : BETWEEN(0.2, 0.7), ABOUT(0.5)};
	Vec3 wrist = {span / 2, BETWEEN(-0.05, 0.4), 0.15};
	Part side = part_begin(kit);

	if (flying)
	{
		add_fin(kit, vec3(0, 0.03, 0.05), wrist, chord, chord, 0.03);
		add_fin(kit, wrist, vec3(span, wrist.y + EITHER_WAY(0.25), BETWEEN(-0.3, 0.1)), chord, 0.04,
				0.015);
	}
	else
		add_blob(kit,
				 limb(kit, vec3(0.07, -0.1, 0), vec3(0, -1, -0.3), vec3(0, -1, 0.2),
					  BETWEEN(0.25, 0.8), 0.03),
				 vec3(0.05, 0.012, 0.08), 0);
	part_mirror(kit, side, X_AXIS);
	part_turn(kit, add_blob(kit, vec3(0, 0, 0), vec3(girth, girth * 1.1, 0.4), 0), X_AXIS,
			  flying ? 0 : BETWEEN(-35, 0));
	add_rod(kit, vec3(0, 0.04, 0.2), head, girth * 0.6, 0.05);
	add_ball(kit, head, 0.085);
	add_rod(kit, head, vec3_add(head, vec3(0, -0.04, ABOUT(0.22))), 0.039, 0.004);
	add_tube(kit, ANGULAR, 0,
			 KNOTS({{0, -0.03, -0.2}, 0.08, 0.06},
				   {{0, EITHER_WAY(0.2), -ABOUT(0.7)}, ABOUT(0.15), 0.01}));
}

static void
fish(Kit *kit)
{
	double y = BETWEEN(0.14, 0.5), x = BETWEEN(0.08, 0.19),
		   bend = CHANCE(0.4) ? EITHER_WAY(0.2) : 0;
	Part flukes = add_fin(kit, vec3(0, 0, 0), vec3(0, ABOUT(0.3), -ABOUT(0.2)), 0.13, 0.03, 0.02);

	part_turn(kit, part_mirror(kit, flukes, Y_AXIS), Z_AXIS, y < 0.25 && CHANCE(0.5) ? 90 : 0);
	part_move(kit, flukes, vec3(0, bend, -0.85));
	add_tube(kit, SMOOTH, 0,
			 KNOTS({{0, bend, -0.88}, 0.02, 0.04}, {{0, bend / 4, -0.4}, x * 0.65, y * 0.65},
				   {{0, 0, 0.2}, x, y}, {{0, bend / 4, 0.7}, x * 0.7, y * 0.62},
				   {{0, bend / 2, 1}, 0.02}));
	add_fin(kit, vec3(0, y / 2, 0.1), vec3(0, y + ABOUT(0.2), -0.2), ABOUT(0.28),
			BETWEEN(0.02, 0.2), 0.02);
	part_mirror(
		kit,
		add_fin(kit, vec3(0, -y / 3, 0.45), vec3(x + ABOUT(0.2), -y * 0.9, 0.2), 0.13, 0.03, 0.02),
		X_AXIS);
	if (CHANCE(0.5))
		add_fin(kit, vec3(0, 0, -0.3), vec3(0, -y - 0.06, -0.5), 0.17, 0.04, 0.02);
}

static void
insect(Kit *kit)
{
	int pairs = COUNT(3, 4);
	double belly = BETWEEN(0.1, 0.3), leg = BETWEEN(0.6, 1.5), knee = BETWEEN(0, 0.9);
	double wing = ABOUT(0.5), breadth = wing * BETWEEN(0.2, 0.7), lift = BETWEEN(0, 40);
	Part side = part_begin(kit);

	for (int i = 0; i < pairs; i++)
	{
		double fan = 2.0 * i / (pairs - 1) - 1;

		limb(kit, vec3(0.05, 0, fan * 0.1), vec3(1, knee, fan), vec3(0.6, -1, fan * 0.8), leg,
			 0.028);
	}
	limb(kit, vec3(0.03, 0.03, 0.33), vec3(0.4, 1, 0.8), vec3(0.5, 0, 1), BETWEEN(0.1, 0.6), 0.013);
	for (int i = pairs == 3 ? COUNT(0, 2) : 0; i > 0; i--)
	{
		Part blade = add_blob(kit, vec3(wing, 0, 0), vec3(wing, 0.008, breadth), 0.2);

		part_turn(kit, part_turn(kit, blade, Y_AXIS, 70 - 45.0 * i), Z_AXIS, lift);
	}
	part_mirror(kit, side, X_AXIS);
	add_blob(kit, vec3(0, 0, 0), vec3(0.12, 0.11, 0.2), 0);
	add_ball(kit, vec3(0, 0.02, 0.27), ABOUT(0.1));
	add_blob(kit, vec3(0, 0, -0.45), vec3(belly, belly * 0.85, ABOUT(0.36)), 0);
}

static void
snake(Kit *kit)
{
	Knot knots[14];
	int count = COUNT(7, 14);
	double radius = ABOUT(0.06), heading = 0, curl = EITHER_WAY(50), rise = BETWEEN(0, 0.08);
	Vec3 at = {0};

	for (int i = 0; i < count; i++)
	{
		knots[i] = (Knot){at, radius * fmin(1, 0.1 + 0.25 * i)};
		heading += curl + (i / 2 % 2 ? 1 : -1) * BETWEEN(10, 60);
		at = vec3_step(at, vec3(on_circle(heading).y, rise * i, on_circle(heading).x), 0.3);
	}
	add_tube(kit, SMOOTH, 0, knots, count);
	add_blob(kit, knots[count - 1].at, vec3(radius * 1.7, radius, radius * 1.7), 0);
}

static void
hand(Kit *kit)
{
	double spread = BETWEEN(0.02, 0.25), curl = BETWEEN(0, 0.8), thick = ABOUT(0.1);

	add_blob(kit, vec3(0, 0, 0), vec3(0.42, 0.48, 0.15), 0.55);
	add_tube(kit, ANGULAR, 0,
			 KNOTS({{0, -0.2, 0}, 0.3, 0.14}, {{0, -BETWEEN(0.55, 1.3), 0}, 0.26, 0.19}));
	for (int i = 0; i < 4; i++)
	{
		double place = i - 1.5, bend = curl * ABOUT(1);

		limb(kit, vec3(place * 0.2, 0.3, 0), vec3(place * spread, 1, bend / 2),
			 vec3(place * spread, 1 - bend, bend), 0.95 - 0.13 * fabs(place), thick * 1.15);
	}
	limb(kit, vec3(0.25, -0.25, 0.03), vec3(1, 0.6, curl), vec3(ABOUT(0.5), 1, curl), 0.8,
		 thick * 1.5);
}

/* A whole head, a bust, or only the face. */
static void
head(Kit *kit)
{
	double x = BETWEEN(0.48, 0.6), z = CHANCE(0.3) ? 0.3 : BETWEEN(0.55, 0.7),
		   jaw = BETWEEN(0.6, 0.9);

	add_tube(kit, SMOOTH, 0.1,
			 KNOTS({{0, -0.75, z * 0.45}, 0.12}, {{0, -0.5, z * 0.25}, x * jaw, z * 0.7},
				   {{0, 0, 0}, x, z}, {{0, 0.45, 0}, x * 0.92, z * 0.92},
				   {{0, 0.72, 0}, x / 2, z / 2}, {{0, 0.78, 0}, 0.03}));
	add_rod(kit, vec3(0, 0.1, z * 0.9), vec3(0, -0.24, z + ABOUT(0.02)), 0.04, ABOUT(0.11));
	add_blob(kit, vec3(0, -0.43, z * 0.9), vec3(0.17, 0.06, 0.08), 0);

	Part side = add_blob(kit, vec3(0.2, 0.15, z * 0.82), vec3(0.18, 0.06, 0.12), 0);

	add_blob(kit, vec3(x, -0.05, 0), vec3(0.06, ABOUT(0.15), 0.09), 0);
	part_mirror(kit, side, X_AXIS);
	if (z < 0.5)
		return;
	add_rod(kit, vec3(0, -0.2, -0.05), vec3(0, -ABOUT(0.95), -0.15), 0.33, ABOUT(0.33));
	if (CHANCE(0.3))
		add_blob(kit, vec3(0, -1.15, -0.15), vec3(ABOUT(0.9), 0.35, 0.42), 0.4);
}

const Family animal_families[] = {{"person", person, 3},
								  {"quadruped", quadruped, 2},
								  {"dinosaur", dinosaur, -0.3},
								  {"bird", bird},
								  {"fish", fish},
								  {"insect", insect},
								  {"snake", snake, -0.5},
								  {"hand", hand, -0.3},
								  {"head", head},
								  {0}};
