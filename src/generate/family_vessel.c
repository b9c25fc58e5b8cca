/* Things that are turned on a lathe or a wheel. */
#include "generate/families.h"

#define MAX_PROFILE 8

/* A thin wall: the profile from the foot up, and the same again down the inside. */
static Part
hollow(Kit *kit, Curve curve, double wall, const Point2 *outside, int count)
{
	Point2 profile[2 * MAX_PROFILE];

	for (int i = 0; i < count; i++)
	{
		profile[i] = outside[i];
		profile[2 * count - 1 - i] =
			(Point2){outside[i].x - wall, fmax(outside[i].y, outside[0].y + wall)};
	}
	return add_lathe(kit, curve, kit->sides, profile, 2 * count);
}

static Part
handle(Kit *kit, Point2 low, Point2 high)
{
	double out = fmax(low.x, high.x) + ABOUT(0.35), thick = ABOUT(0.05), wide = ABOUT(thick * 1.3);
	double rise = high.y - low.y;

	return add_tube(kit, SMOOTH, CHANCE(0.2),
					KNOTS({{0, low.y, low.x - 0.02}, wide, thick},
						  {{0, low.y + rise * BETWEEN(0.05, 0.35), out * 0.92}, wide, thick},
						  {{0, high.y - rise * BETWEEN(0, 0.15), out}, wide, thick},
						  {{0, high.y, high.x - 0.02}, wide, thick}));
}

static void
mug(Kit *kit)
{
	double height = BETWEEN(0.8, 1.5), foot = BETWEEN(0.33, 0.5), waist = BETWEEN(0.45, 0.55);

	hollow(kit, SMOOTH, ABOUT(0.04), POINTS({foot, 0}, {waist, height * 0.4}, {0.5, height}));
	handle(kit, (Point2){(foot + waist) / 2, height * 0.22}, (Point2){0.5, height * 0.82});
}

static void
bottle(Kit *kit)
{
	double body = BETWEEN(0.22, 0.5), neck = body * BETWEEN(0.25, 0.5);
	double shoulder = BETWEEN(0.8, 1.3), throat = shoulder + BETWEEN(0.15, 0.5);
	double top = throat + BETWEEN(0.1, 0.6);
	Part whole = add_lathe(kit, CHANCE(0.7) ? SMOOTH : ANGULAR, kit->sides,
						   POINTS({body, 0}, {body * BETWEEN(0.85, 1.1), shoulder / 2},
								  {body, shoulder}, {neck * 1.2, throat}, {neck, top}));

	part_stretch(kit, whole, vec3(1, 1, CHANCE(0.2) ? 0.6 : 1));
	add_slab(kit, top - 0.08, top + 0.02, neck * 1.2, neck * 1.2, 0);
}

static void
vase(Kit *kit)
{
	double height = BETWEEN(1, 2.2), neck = BETWEEN(0.12, 0.4), belly = BETWEEN(0.35, 0.75);
	Point2 widest = {belly, height * BETWEEN(0.25, 0.6)}, narrowest = {neck, height * 0.83};

	hollow(kit, SMOOTH, 0.03,
		   POINTS({BETWEEN(0.15, 0.4), 0}, {BETWEEN(0.12, belly), height * 0.1}, widest, narrowest,
				  {neck * BETWEEN(0.9, 2), height}));
	if (CHANCE(0.3))
		part_around(kit, handle(kit, widest, narrowest), Y_AXIS, COUNT(1, 2));
}

static void
bowl(Kit *kit)
{
	double height = BETWEEN(0.15, 0.9);

	hollow(kit, SMOOTH, 0.04,
		   POINTS({BETWEEN(0.3, 0.7), 0}, {BETWEEN(0.75, 0.95), height * 0.45}, {1, height}));
	if (CHANCE(0.3))
		add_bar(kit, vec3(0, height * 0.9, 0.95), vec3(0, height * 1.2, ABOUT(2.2)), 0.1, 0.04);
}

static void
goblet(Kit *kit)
{
	double stem = BETWEEN(0.3, 1), cup = BETWEEN(0.5, 1), radius = ABOUT(0.4);

	add_lathe(kit, ANGULAR, kit->sides, POINTS({ABOUT(0.33), 0}, {0.05, ABOUT(0.07)}));
	add_baluster(kit, ABOUT(0.06), stem);
	hollow(kit, SMOOTH, 0.02,
		   POINTS({0.06, stem - 0.02}, {radius * BETWEEN(0.5, 1.1), stem + cup * 0.4},
				  {radius, stem + cup}));
}

static void
teapot(Kit *kit)
{
	double height = BETWEEN(0.8, 1.4), belly = ABOUT(0.62);

	add_lathe(kit, SMOOTH, kit->sides,
			  POINTS({belly * BETWEEN(0.6, 1), 0}, {belly, height * 0.35},
					 {belly * 0.7, height * 0.85}, {0.05, height}));
	add_ball(kit, vec3(0, height + 0.04, 0), 0.08);
	handle(kit, (Point2){belly * 0.9, height * 0.25}, (Point2){belly * 0.75, height * 0.8});
	add_tube(kit, SMOOTH, 0,
			 KNOTS({{0, height * 0.3, -belly * 0.8}, 0.14},
				   {{0, height * 0.5, -belly - 0.25}, 0.09},
				   {{0, ABOUT(height * 0.85), -belly - ABOUT(0.45)}, 0.05}));
}

static void
hat(Kit *kit)
{
	double crown = BETWEEN(0.45, 1.1), brim = BETWEEN(0.52, 1.1), tip = BETWEEN(0.03, 0.5);
	Part whole =
		add_lathe(kit, SMOOTH, kit->sides,
				  POINTS({tip * 0.9, crown - 0.05}, {0.46, 0.02}, {brim, BETWEEN(-0.15, 0.1)},
						 {0.52, 0.08}, {0.25 + tip / 2, crown * 0.7}, {tip, crown}));

	part_stretch(kit, whole, vec3(BETWEEN(0.8, 1), 1, 1));
}

const Family vessel_families[] = {{"mug", mug},
								  {"bottle", bottle},
								  {"vase", vase, 0.5},
								  {"bowl", bowl},
								  {"goblet", goblet, -0.3},
								  {"teapot", teapot, -0.3},
								  {"hat", hat, -0.3},
								  {0}};
