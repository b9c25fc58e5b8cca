/* Jointed things, in any pose. */
#include "generate/families.h"

/* Tapering segments, each of which strays from the heading of the last. Returns the far end. */
static Vec3
chain(Kit *kit, Knot root, Vec3 heading, int segments, double length, double freedom)
{
	Knot knots[8] = {root};

	for (int i = 1; i <= segments; i++)
	{
		heading = vec3_unit(vec3_add(vec3_unit(heading), OFFSET(freedom)));
		knots[i] = (Knot){vec3_step(knots[i - 1].at, heading, length / segments),
						  root.width * (1 - 0.6 * i / segments)};
	}
	add_tube(kit, SMOOTH, 0, knots, segments + 1);
	return knots[segments].at;
}

static void
dancer(Kit *kit)
{
	double build = BETWEEN(0.8, 1.5), freedom = BETWEEN(0.2, 1);
	Vec3 chest = {EITHER_WAY(0.08), 0.48, EITHER_WAY(0.15)};

	add_tube(kit, SMOOTH, 0.2,
			 KNOTS({{0, -0.08, 0}, 0.16 * build, 0.1 * build},
				   {vec3_scale(chest, 0.45), 0.14 * build, 0.1 * build},
				   {chest, 0.19 * build, 0.12 * build}, {vec3_scale(chest, 1.25), 0.05}));
	add_blob(kit, vec3_scale(chest, 1.5), vec3(0.1, ABOUT(0.13), 0.11), 0.1);
	for (int side = -1; side <= 1; side += 2)
	{
		Knot shoulder = {vec3_add(chest, vec3(side * 0.18 * build, 0, 0)), 0.06 * build};
		Knot hip = {{side * 0.09 * build, 0, 0}, 0.1 * build};

		add_ball(kit, chain(kit, shoulder, vec3(side, -0.7, 0.2), 2, 0.66, freedom), 0.045);
		add_blob(kit, chain(kit, hip, vec3(side * 0.15, -1, 0), 2, 0.92, freedom / 2),
				 vec3(0.05, 0.04, 0.11), 0.3);
	}
}

static void
beast(Kit *kit)
{
	double girth = BETWEEN(0.15, 0.3), half = ABOUT(0.45), leg = BETWEEN(0.45, 0.9);
	double freedom = BETWEEN(0.1, 0.55);
	Vec3 head =
		chain(kit, (Knot){{0, 0.05, half}, girth * 0.8}, vec3(0, 0.7, 1), 2, ABOUT(0.45), freedom);

	add_blob(kit, vec3(0, 0, 0), vec3(girth, girth * 1.15, half + girth), 0.25);
	add_ball(kit, head, girth * 0.55);
	chain(kit, (Knot){head, girth * 0.45}, vec3(0, -0.5, 1), 1, ABOUT(0.25), freedom);
	chain(kit, (Knot){{0, girth / 2, -half}, 0.04}, vec3(0, 0, -1), 3, BETWEEN(0.3, 0.9), 0.6);
	for (int i = 0; i < 4; i++)
		chain(kit, (Knot){{girth * (i % 2 - 0.5), 0, i < 2 ? -half : half}, girth * 0.45},
			  vec3(0, -1, 0), 3, leg, freedom);
}

static void
octopus(Kit *kit)
{
	int arms = COUNT(5, 8);
	double droop = BETWEEN(0, 1.5), length = ABOUT(1.3), radius = ABOUT(0.08);

	add_blob(kit, vec3(0, 0.2, 0), vec3(0.3, ABOUT(0.4), 0.3), 0);
	for (int i = 0; i < arms; i++)
	{
		Point2 p = on_circle(360.0 * i / arms);

		chain(kit, (Knot){{0, 0, 0}, radius}, vec3(p.x, -droop, p.y), 5, length, 0.45);
	}
}

static void
robot_arm(Kit *kit)
{
	double width = BETWEEN(0.07, 0.16), heading = BETWEEN(50, 130);
	Vec3 joint = {0, 0.2, 0};

	add_slab(kit, 0, 0.2, 3 * width, 3 * width, CHANCE(0.5));
	for (int i = COUNT(2, 4); i > 0; i--)
	{
		Vec3 next =
			vec3_step(joint, vec3(0, on_circle(heading).y, on_circle(heading).x), ABOUT(0.7));
		Vec3 across = {width * 1.3, 0, 0};

		add_rod(kit, vec3_sub(joint, across), vec3_add(joint, across), width * 1.3, width * 1.3);
		add_bar(kit, joint, next, width, width * 0.8);
		joint = next;
		heading -= BETWEEN(-30, 100);
		width *= 0.8;
	}
}

/* A body with a few kinds of limb, in pairs or all around. Each seed is a species of its own. */
static void
creature(Kit *kit)
{
	Vec3 body = {BETWEEN(0.1, 0.5), BETWEEN(0.1, 0.5), BETWEEN(0.2, 1)};

	add_blob(kit, vec3(0, 0, 0), body, CHANCE(0.4) ? BETWEEN(0.5, 1) : 0);
	for (int kind = 0; kind < 5; kind++)
	{
		Part part = part_begin(kit);
		Vec3 root = {0, 0, body.z * (kind - 2) * 0.4}, out = OFFSET(0.5);
		double length = ABOUT(0.8), radius = UP_TO_TIMES(0.02, 8);

		out.x += CHANCE(0.7);
		out.y += CHANCE(0.5) ? -0.8 : 0.6;
		if (CHANCE(0.4))
			continue;
		if (CHANCE(0.35))
			add_fin(kit, root, vec3_step(root, out, length), ABOUT(0.25), ABOUT(0.1), 0.03);
		else if (CHANCE(0.3))
			add_ball(kit, chain(kit, (Knot){root, radius}, out, 2, length, 0.3), ABOUT(0.15));
		else
			chain(kit, (Knot){root, radius}, out, 3, length, 0.4);
		if (CHANCE(0.25))
			part_around(kit, part, Z_AXIS, COUNT(3, 6));
		else
			part_mirror(kit, part, X_AXIS);
	}
}

const Family figure_families[] = {{"dancer", dancer},     {"beast", beast},
								  {"octopus", octopus},   {"robot-arm", robot_arm},
								  {"creature", creature}, {0}};
