/* Furniture and fittings. */
#include "generate/families.h"

static void
pedestal(Kit *kit, double reach, double height)
{
	if (CHANCE(0.5))
		add_baluster(kit, ABOUT(0.1), height);
	else
		add_rod(kit, vec3(0, 0.05, 0), vec3(0, height, 0), 0.04, 0.04);
	if (CHANCE(0.4))
	{
		add_lathe(kit, ANGULAR, kit->sides, POINTS({reach, 0}, {reach, 0.03}, {0.05, ABOUT(0.1)}));
		return;
	}

	Part foot = add_bar(kit, vec3(0, BETWEEN(0.05, 0.25), 0), vec3(0, 0.03, reach), 0.03, 0.025);

	add_ball(kit, vec3(0, 0, reach), 0.039);
	part_around(kit, foot, Y_AXIS, COUNT(3, 5));
}

/* Four legs under the corners of a top, perhaps with rails between them. */
static void
legs(Kit *kit, double x, double z, double height)
{
	double thick = BETWEEN(0.018, 0.06), splay = CHANCE(0.4) ? BETWEEN(0, 0.15) : 0;
	double rail = height * BETWEEN(0, 0.5);
	Vec3 top = vec3(x - thick, height, z - thick), foot = vec3(top.x + splay, 0, top.z + splay);
	Part part = part_begin(kit);

	if (CHANCE(0.15))
		part_move(kit, add_baluster(kit, thick * 1.3, height), vec3(top.x, 0, top.z));
	else if (CHANCE(0.12))
		add_bar(kit, vec3(top.x, 0, -top.z), top, thick, thick);
	else
		add_tube(kit, ANGULAR, CHANCE(0.6), KNOTS({foot, thick * BETWEEN(0.5, 1)}, {top, thick}));
	part_corners(kit, part);
	if (CHANCE(0.35))
		part_mirror(kit, add_box(kit, vec3(top.x + splay / 2, rail, 0), vec3(0.015, 0.02, z)),
					X_AXIS);
	if (CHANCE(0.25))
		part_mirror(kit, add_box(kit, vec3(0, rail, top.z + splay / 2), vec3(x, 0.02, 0.015)),
					Z_AXIS);
}

/* An upright panel, solid or slatted, that stands on the x axis. */
static Part
backrest(Kit *kit, double width, double height)
{
	Part part = part_begin(kit);
	int style = COUNT(0, 4), slats = COUNT(2, 5);
	double gap = height * BETWEEN(0, 0.5);

	if (style == 0)
		return add_box(kit, vec3(0, height / 2, 0), vec3(width, height / 2, ABOUT(0.035)));
	part_mirror(kit,
				add_box(kit, vec3(width - 0.03, height / 2, 0), vec3(0.025, height / 2, 0.025)),
				X_AXIS);
	if (style == 1)
		add_blob(kit, vec3(0, (height + gap) / 2, 0), vec3(width, (height - gap) * 0.55, 0.07),
				 0.7);
	else if (style == 2)
		part_repeat(kit, add_box(kit, vec3(0, height - 0.05, 0), vec3(width, ABOUT(0.045), 0.015)),
					slats, vec3(0, -height / (slats + 0.5), 0));
	else
	{
		double step = 2 * width / (slats + 1);

		add_box(kit, vec3(0, height, 0), vec3(width, ABOUT(0.06), 0.025));
		part_repeat(
			kit,
			add_box(kit, vec3(step - width, height / 2, 0), vec3(ABOUT(0.025), height / 2, 0.01)),
			slats, vec3(step, 0, 0));
	}
	return part;
}

static void
seat(Kit *kit, double width, double back, bool swivel)
{
	double depth = ABOUT(0.4), height = ABOUT(0.7), arm = height + ABOUT(0.35);

	if (CHANCE(0.4))
		add_blob(kit, vec3(0, height, 0), vec3(width * 1.05, ABOUT(0.08), depth * 1.05), 0.75);
	else
		add_slab(kit, height - ABOUT(0.05), height, width, depth, CHANCE(0.8) ? 1 : 0.6);
	if (swivel)
		pedestal(kit, ABOUT(0.45), height);
	else
		legs(kit, width, depth, height);
	part_move(kit, part_turn(kit, backrest(kit, width, back), X_AXIS, BETWEEN(-18, 0)),
			  vec3(0, height, 0.03 - depth));
	if (CHANCE(0.35))
		part_mirror(kit,
					add_tube(kit, CHANCE(0.5) ? SMOOTH : ANGULAR, CHANCE(0.6),
							 KNOTS({{width, arm, -depth}, 0.03}, {{width, arm, depth * 0.7}, 0.035},
								   {{width, height, depth * 0.7}, 0.025})),
					X_AXIS);
}

static void
chair(Kit *kit)
{
	seat(kit, BETWEEN(0.33, 0.5), BETWEEN(0.55, 1.1), CHANCE(0.25));
}

static void
bench(Kit *kit)
{
	seat(kit, BETWEEN(0.9, 1.6), BETWEEN(0.4, 0.75), false);
}

static void
table(Kit *kit)
{
	bool round = CHANCE(0.3);
	double x = BETWEEN(0.6, 1.3), z = round && CHANCE(0.7) ? x : x * BETWEEN(0.4, 0.9);
	double height = BETWEEN(0.5, 1.15), inset = round ? 0.65 : BETWEEN(0.8, 1);

	add_slab(kit, height, height + BETWEEN(0.02, 0.09), x, z, !round);
	if (CHANCE(round ? 0.6 : 0.08))
	{
		pedestal(kit, z * BETWEEN(0.5, 0.8), height);
		return;
	}
	if (CHANCE(0.2))
		part_mirror(kit,
					add_box(kit, vec3(x * inset, height / 2, 0), vec3(0.03, height / 2, z * inset)),
					X_AXIS);
	else
		legs(kit, x * inset, z * inset, height);
	if (CHANCE(0.4))
		add_slab(kit, height - ABOUT(0.12), height, x * inset, z * inset, 1);
	if (CHANCE(0.15))
		add_slab(kit, height / 4, height / 4 + 0.03, x * inset, z * inset, 1);
}

/* Open shelves, standing on the origin. */
static Part
shelves(Kit *kit, Vec3 size, int count)
{
	double board = BETWEEN(0.012, 0.035);
	int bays = CHANCE(0.6) ? 1 : COUNT(2, 4);
	Part part = add_slab(kit, 0, 2 * board, size.x, size.z, 1);

	part_repeat(kit, part, count + 1, vec3(0, 2 * (size.y - board) / count, 0));
	part_repeat(kit, add_box(kit, vec3(-size.x, size.y, 0), vec3(board, size.y, size.z)), bays + 1,
				vec3(2 * size.x / bays, 0, 0));
	if (CHANCE(0.6))
		add_box(kit, vec3(0, size.y, -size.z), vec3(size.x, size.y, 0.01));
	return part;
}

/* A carcass with drawers or doors, standing on the origin. */
static Part
drawers(Kit *kit, Vec3 size)
{
	int rows = COUNT(1, 5), columns = size.x > 0.4 ? COUNT(1, 3) : 1;
	Vec3 cell = vec3(size.x / columns, size.y / rows, 0.02);
	Vec3 first = vec3(cell.x - size.x, cell.y, size.z);
	Part part = add_box(kit, vec3(0, size.y, 0), size);
	Part front = add_box(kit, first, vec3_scale(cell, 0.9));

	add_box(kit, first, vec3(cell.x * BETWEEN(0.08, 0.4), 0.015, 0.05));
	part_repeat(kit, part_repeat(kit, front, rows, vec3(0, 2 * cell.y, 0)), columns,
				vec3(2 * cell.x, 0, 0));
	return part;
}

static void
bookcase(Kit *kit)
{
	shelves(kit, vec3(BETWEEN(0.35, 1.1), BETWEEN(0.5, 1.1), BETWEEN(0.12, 0.3)), COUNT(2, 7));
}

static void
cabinet(Kit *kit)
{
	Vec3 size = vec3(BETWEEN(0.35, 1), BETWEEN(0.3, 0.9), BETWEEN(0.22, 0.45));
	double lift = CHANCE(0.5) ? BETWEEN(0.08, 0.5) : 0;
	Part body = drawers(kit, size);

	if (CHANCE(0.5))
		add_slab(kit, 2 * size.y, 2 * size.y + 0.04, size.x + 0.04, size.z + 0.04, 1);
	part_move(kit, body, vec3(0, lift, 0));
	if (lift > 0)
		legs(kit, size.x, size.z, lift);
}

static void
desk(Kit *kit)
{
	double x = ABOUT(1), z = ABOUT(0.45), y = ABOUT(0.5), bay = ABOUT(0.27);
	Part side = part_move(kit, drawers(kit, vec3(bay, y, z * 0.95)), vec3(x - bay, 0, 0));

	if (CHANCE(0.4))
		part_mirror(kit, side, X_AXIS);
	else
		add_box(kit, vec3(0.03 - x, y, 0), vec3(0.025, y, z));
	add_slab(kit, 2 * y, 2 * y + 0.05, x, z, 1);
	if (CHANCE(0.5))
		add_box(kit, vec3(0, 1.4 * y, -z * 0.9), vec3(x, 0.6 * y, 0.015));
	if (CHANCE(0.25))
		part_move(kit, shelves(kit, vec3(x, ABOUT(0.35), z / 2), COUNT(1, 2)),
				  vec3(0, 2 * y, -z / 2));
	else if (CHANCE(0.25))
		add_box(kit, vec3(bay - x, 2 * y, 2 * z), vec3(bay, 0.05, 1.3 * z));
}

static void
sofa(Kit *kit)
{
	int seats = COUNT(1, 4);
	double cushion = ABOUT(0.33), x = seats * cushion, z = ABOUT(0.42), back = ABOUT(0.42);
	double soft = BETWEEN(0.6, 1), arm = BETWEEN(0.22, 0.36);

	add_box(kit, vec3(0, 0.17, 0), vec3(x, 0.13, z));
	add_blob(kit, vec3(0, back, -z), vec3(x + 0.05, back, ABOUT(0.11)), soft);

	Part cushions = add_blob(kit, vec3(cushion - x, 0.35, 0.04), vec3(cushion, 0.09, z), 0.8);

	if (CHANCE(0.6))
		add_blob(kit, vec3(cushion - x, back * 1.45, 0.15 - z), vec3(cushion, back * 0.6, 0.1),
				 0.7);
	part_repeat(kit, cushions, seats, vec3(2 * cushion, 0, 0));
	if (CHANCE(0.85))
		part_mirror(kit,
					add_blob(kit, vec3(x + 0.06, arm, 0), vec3(ABOUT(0.11), arm, z * 1.1), soft),
					X_AXIS);
	if (seats > 2 && CHANCE(0.3))
		add_box(kit, vec3(x - cushion, 0.23, 2 * z), vec3(cushion, 0.2, z));
}

static void
bed(Kit *kit)
{
	double x = BETWEEN(0.45, 0.95), lift = BETWEEN(0.05, 0.3), top = lift + ABOUT(0.25);
	Part bunk = add_slab(kit, lift, lift + 0.12, x, 1, 1);

	add_blob(kit, vec3(0, top - 0.07, 0), vec3(x, 0.13, 1), 0.88);
	if (CHANCE(0.7))
		part_mirror(kit,
					add_blob(kit, vec3(x / 2, top + 0.08, -0.75), vec3(x * 0.42, 0.07, 0.17), 0.5),
					X_AXIS);
	if (CHANCE(0.12))
	{
		part_repeat(kit, bunk, 2, vec3(0, 1, 0));
		lift += 1.4;
	}
	legs(kit, x, 1, lift);
	part_move(kit, backrest(kit, x, top + ABOUT(0.45)), vec3(0, 0, -1));
	if (CHANCE(0.4))
		part_move(kit, backrest(kit, x, top + ABOUT(0.15)), vec3(0, 0, 1));
}

static void
lamp(Kit *kit)
{
	double height = BETWEEN(0.7, 2.4), rim = ABOUT(0.35), crown = rim * BETWEEN(0.15, 0.9);
	double tall = ABOUT(0.4), reach = CHANCE(0.45) ? BETWEEN(0.3, 0.9) : 0;
	Part shade =
		add_lathe(kit, ANGULAR, kit->sides,
				  POINTS({crown, 0}, {rim, -tall}, {rim - 0.01, -tall}, {crown - 0.01, -0.02}));

	part_move(kit, part_turn(kit, shade, X_AXIS, -reach * BETWEEN(0, 60)), vec3(0, height, reach));
	if (reach == 0)
	{
		pedestal(kit, ABOUT(0.28), height);
		return;
	}
	add_tube(kit, CHANCE(0.5) ? SMOOTH : ANGULAR, 0,
			 KNOTS({{0, 0, 0}, 0.035}, {{0, height * 0.6, BETWEEN(-0.3, 0)}, 0.03},
				   {{0, height * 1.05, reach / 3}, 0.025}, {{0, height, reach}, 0.02}));
	if (height > 1.6 && CHANCE(0.4))
		part_around(kit, shade, Y_AXIS, COUNT(2, 4));
	add_slab(kit, 0, ABOUT(0.06), 0.28, 0.28, CHANCE(0.3));
}

static void
monitor(Kit *kit)
{
	double y = BETWEEN(0.5, 0.8), lift = BETWEEN(0.1, 0.5), depth = CHANCE(0.25) ? ABOUT(1) : 0.1;
	Part screen = add_tube(
		kit, ANGULAR, 1,
		KNOTS({{0, y, 0.1}, 1, y}, {{0, y, -depth / 3}, 1, y}, {{0, y, -depth}, 0.6, 0.6 * y}));

	part_move(kit, part_turn(kit, screen, X_AXIS, BETWEEN(-12, 0)), vec3(0, lift, 0));
	add_bar(kit, vec3(0, 0.02, 0), vec3(0, lift + y, -0.17), ABOUT(0.12), 0.04);
	add_slab(kit, 0, 0.04, ABOUT(0.45), ABOUT(0.3), CHANCE(0.5));
	if (CHANCE(0.2))
		add_box(kit, vec3(0, 0.03, 0.9), vec3(0.8, 0.03, 0.28));
}

static void
toilet(Kit *kit)
{
	double length = ABOUT(1.3), height = ABOUT(0.8), back = -0.42 * length;
	Part bowl =
		add_lathe(kit, SMOOTH, kit->sides,
				  POINTS({ABOUT(0.28), 0}, {ABOUT(0.24), height * 0.4}, {0.4, height * 0.85},
						 {0.41, height}, {0.3, height}, {0.1, height / 2}));

	part_stretch(kit, bowl, vec3(1, 1, length));
	add_box(kit, vec3(0, height / 2, back), vec3(0.2, height / 2, 0.25));
	add_blob(kit, vec3(0, height + 0.3, back - 0.17), vec3(ABOUT(0.4), ABOUT(0.38), 0.17), 0.85);
	if (CHANCE(0.7))
		part_move(kit,
				  part_turn(kit, add_blob(kit, vec3(0, 0, -back), vec3(0.4, 0.04, -back), 0.3),
							X_AXIS, -85.0 * CHANCE(0.5)),
				  vec3(0, height + 0.03, back));
}

static void
bathtub(Kit *kit)
{
	double height = ABOUT(0.6), floor = BETWEEN(0.7, 1), rim = BETWEEN(0.75, 0.92);
	bool square = CHANCE(0.5);
	Part tub = add_lathe(kit, ANGULAR, square ? 4 : kit->sides,
						 POINTS({floor, 0}, {1, height * 0.9}, {1, height}, {rim, height},
								{rim * floor * 0.95, height * 0.3}, {0.5, 0.08}));

	part_stretch(kit, tub,
				 vec3_scale(vec3(BETWEEN(0.4, 0.8), square ? 0.7 : 1, 1), square ? M_SQRT2 : 1));
	if (CHANCE(0.5))
		add_tube(kit, SMOOTH, 0,
				 KNOTS({{0, height, -0.95}, 0.03}, {{0, height + 0.2, -0.9}, 0.03},
					   {{0, height + 0.15, -0.7}, 0.03}));
}

const Family furniture_families[] = {{"chair", chair, 2},
									 {"bench", bench},
									 {"table", table, 2},
									 {"bookcase", bookcase},
									 {"cabinet", cabinet},
									 {"desk", desk},
									 {"sofa", sofa},
									 {"bed", bed},
									 {"lamp", lamp},
									 {"monitor", monitor},
									 {"toilet", toilet, -0.5},
									 {"bathtub", bathtub, -0.5},
									 {0}};
