/* Screws, washers and clips. Threads are mostly left out, as catalogs leave them out. */
#include "generate/families.h"

static const Point2 centre = {0};

/* From height 0 down, for a screw of radius 1. Then all is brought to the usual size. */
static void
finish_screw(Kit *kit)
{
	double length = UP_TO_TIMES(2.5, 9), scale = 2 / (length + 2);
	Point2 profile[64] = {{0.8, -length}, {1, 0.2 - length}};
	int count = 2;

	if (CHANCE(0.25))
		for (; count < 63 && 0.2 * count < length - 0.2; count++)
			profile[count] = (Point2){count % 2 ? 1 : 0.8, 0.2 * count - length};
	profile[count++] = (Point2){1, 0};
	add_lathe(kit, ANGULAR, kit->sides + 8, profile, count);
	part_stretch(kit, (Part){0}, vec3(scale, scale, scale));
}

/* A round piece with a hexagonal socket through it. */
static void
socket(Kit *kit, double radius, double key, double bottom, double top)
{
	Sketch sketch = {0};

	sketch_polygon(&sketch, centre, radius, kit->sides + 8);
	sketch_polygon(&sketch, centre, key, 6);
	add_extruded(kit, &sketch, bottom, top);
}

static void
cap_screw(Kit *kit)
{
	double radius = BETWEEN(1.45, 1.9), height = BETWEEN(1.2, 2.1);

	add_lathe(kit, ANGULAR, kit->sides + 8, POINTS({radius, 0}, {radius, height * 0.4}));
	socket(kit, radius, BETWEEN(0.8, 1.05), height * 0.4, height);
	finish_screw(kit);
}

static void
countersunk_screw(Kit *kit)
{
	double radius = BETWEEN(1.7, 2.25), key = BETWEEN(0.5, 0.85), top = radius * BETWEEN(0.5, 0.65);

	add_revolved(kit, POINTS({0.01, 0}, {1, 0}, {radius, top - 0.1}, {radius, top}, {key, top},
							 {key * BETWEEN(0.3, 1), 0.2}, {0.01, 0.1}));
	finish_screw(kit);
}

static void
slotted_screw(Kit *kit)
{
	Sketch sketch = {0};
	double radius = BETWEEN(1.6, 2.1), height = BETWEEN(0.9, 1.4), gap = BETWEEN(6, 11);

	add_lathe(kit, ANGULAR, kit->sides + 8, POINTS({radius, 0}, {radius, height / 2}));
	sketch_arc(&sketch, centre, radius, gap, 180 - gap);
	sketch_close(&sketch);
	part_mirror(kit, add_extruded(kit, &sketch, height / 2, height), Z_AXIS);
	finish_screw(kit);
}

static void
hexagon_screw(Kit *kit)
{
	double radius = BETWEEN(1.7, 2.05);

	add_lathe(kit, ANGULAR, 6, POINTS({radius, 0}, {radius, BETWEEN(1.1, 1.5)}));
	if (CHANCE(0.3))
		add_lathe(kit, ANGULAR, kit->sides + 8, POINTS({radius * 1.25, -0.3}, {radius * 1.2, 0}));
	finish_screw(kit);
}

static void
rivet(Kit *kit)
{
	double radius = BETWEEN(1.6, 2.3), height = BETWEEN(0.7, 1.4);

	add_lathe(kit, SMOOTH, kit->sides + 8,
			  POINTS({radius, 0}, {radius * 0.75, height * 0.65}, {0.1, height}));
	finish_screw(kit);
}

static void
eye_bolt(Kit *kit)
{
	double radius = BETWEEN(2.2, 3.5), wire = BETWEEN(0.6, 1);

	part_move(kit, part_turn(kit, add_ring(kit, radius, wire, wire, 0), X_AXIS, 90),
			  vec3(0, radius, 0));
	finish_screw(kit);
}

static void
grub_screw(Kit *kit)
{
	double length = UP_TO_TIMES(1, 6);

	socket(kit, 1, BETWEEN(0.5, 0.65), 0, BETWEEN(0.7, 1.2));
	add_lathe(kit, ANGULAR, kit->sides + 8,
			  POINTS({BETWEEN(0.1, 0.75), -length}, {1, 0.45 - length}, {1, 0}));
	part_stretch(kit, (Part){0}, vec3(0.4, 0.4, 0.4));
}

static void
washer(Kit *kit)
{
	double bore = BETWEEN(0.28, 0.68), top = BETWEEN(0.05, 0.24), bevel = CHANCE(0.3) ? 0.4 : 0.02;

	add_revolved(kit, POINTS({bore, 0}, {1, 0}, {1, top * (1 - bevel)}, {1 - top * bevel, top},
							 {bore, top}));
}

/* A ring with a gap of so many degrees to each side. Its bore may be off centre. */
static Part
open_ring(Kit *kit, double bore, double offset, double gap, double height)
{
	Sketch sketch = {0};

	sketch_arc(&sketch, centre, 1, gap, 360 - gap);
	sketch_arc(&sketch, (Point2){offset, 0}, bore, 360 - gap, gap);
	sketch_close(&sketch);
	return add_extruded(kit, &sketch, 0, height);
}

static void
split_washer(Kit *kit)
{
	double height = BETWEEN(0.1, 0.28), rise = height * BETWEEN(0.3, 1.2);

	open_ring(kit, BETWEEN(0.5, 0.72), 0, BETWEEN(2, 6), height);
	for (Vec3 *v = kit->vertices; v < kit->vertices + kit->vertex_count; v++)
		v->y += copysign(rise / 4 * (1 + v->x / sqrt(v->x * v->x + v->z * v->z)), v->z);
}

static void
circlip(Kit *kit)
{
	double bore = BETWEEN(0.72, 0.86), gap = BETWEEN(8, 30), height = BETWEEN(0.03, 0.1);
	double lug = BETWEEN(0.1, 0.15), reach = CHANCE(0.5) ? 1.02 : 0.84;
	Point2 end = on_circle(gap + 3);

	open_ring(kit, bore, (1 - bore) * 0.4, gap, height);
	part_mirror(kit,
				part_move(kit, add_sleeve(kit, lug * 0.45, lug, 0, height),
						  vec3(end.x * reach, 0, end.y * reach)),
				Z_AXIS);
}

static void
toothed_washer(Kit *kit)
{
	double height = BETWEEN(0.04, 0.1), root = BETWEEN(0.7, 0.85);
	int teeth = COUNT(6, 16);

	add_sleeve(kit, root - BETWEEN(0.15, 0.3), root, -height / 2, height / 2);
	part_around(kit, add_bar(kit, vec3(0, 0, root - 0.03), vec3(0, 0, 1), 1.6 / teeth, height / 2),
				Y_AXIS, teeth);
}

static void
standoff(Kit *kit)
{
	Sketch sketch = {0};
	double bore = BETWEEN(0.17, 0.25), length = BETWEEN(0.8, 2.5);

	sketch_polygon(&sketch, centre, 0.4, 6);
	sketch_polygon(&sketch, centre, bore, kit->sides);
	add_extruded(kit, &sketch, 0, length);
	if (CHANCE(0.5))
		add_lathe(kit, ANGULAR, kit->sides, POINTS({bore, -ABOUT(0.7)}, {bore, length / 2}));
}

static void
wing_nut(Kit *kit)
{
	double bore = BETWEEN(0.15, 0.25), top = ABOUT(0.9);

	part_mirror(kit,
				add_prism(kit, ABOUT(0.06),
						  POINTS({0.3, 0}, {1, top * 0.55}, {ABOUT(0.9), top}, {0.55, top * 0.9},
								 {0.28, 0.35})),
				Z_AXIS);
	add_revolved(kit, POINTS({bore, 0}, {0.42, 0}, {0.32, 0.45}, {bore, 0.45}));
}

const Family fastener_families[] = {{"cap-screw", cap_screw},
									{"countersunk-screw", countersunk_screw},
									{"slotted-screw", slotted_screw},
									{"hexagon-screw", hexagon_screw},
									{"rivet", rivet},
									{"eye-bolt", eye_bolt},
									{"grub-screw", grub_screw},
									{"washer", washer},
									{"split-washer", split_washer},
									{"circlip", circlip},
									{"toothed-washer", toothed_washer},
									{"standoff", standoff},
									{"wing-nut", wing_nut},
									{0}};
