/* Things held in the hand. */
#include "generate/families.h"

static void
shaft(Kit *kit, double top, double radius)
{
	add_tube(
		kit, SMOOTH, BETWEEN(0, 0.5),
		KNOTS({{0, -1, 0}, radius}, {{0, -0.5, 0}, ABOUT(radius)}, {{0, top, 0}, radius * 0.75}));
}

/* Also an axe or a pick. */
static void
hammer(Kit *kit)
{
	double size = BETWEEN(0.07, 0.17), reach = BETWEEN(0.2, 0.5);

	shaft(kit, 0.85, ABOUT(0.055));
	add_tube(kit, ANGULAR, CHANCE(0.5),
			 KNOTS({{0, 0.8, -0.08}, size}, {{0, 0.8, ABOUT(0.25)}, size}));
	add_tube(kit, SMOOTH, 1,
			 KNOTS({{0, 0.8, 0}, size}, {{0, 0.78, -reach / 2}, size * 0.6, size * 0.8},
				   {{0, BETWEEN(0.62, 0.8), -reach}, 0.01, CHANCE(0.5) ? ABOUT(0.27) : 0.02}));
}

/* Also a knife or a screwdriver. */
static void
sword(Kit *kit)
{
	double hilt = BETWEEN(-0.7, -0.1), width = BETWEEN(0.025, 0.12),
		   sweep = CHANCE(0.3) ? ABOUT(0.15) : 0;

	part_move(kit, add_baluster(kit, ABOUT(0.06), hilt + 1), vec3(0, -1, 0));
	add_tube(kit, SMOOTH, 0,
			 KNOTS({{0, hilt, 0}, 0.015, width}, {{0, 0.3, sweep / 5}, 0.013, width},
				   {{0, 0.8, sweep * 0.7}, 0.01, width * BETWEEN(0.6, 1.2)},
				   {{0, 1, sweep}, 0.003}));
	if (CHANCE(0.7))
		part_mirror(kit,
					add_rod(kit, vec3(0, hilt, 0),
							vec3(0, hilt + BETWEEN(0, 0.08), width + ABOUT(0.14)), 0.03, 0.02),
					Z_AXIS);
}

/* Also a spoon, a racket or a fork. */
static void
shovel(Kit *kit)
{
	double x = BETWEEN(0.12, 0.35), y = ABOUT(0.3);
	int tines = CHANCE(0.3) ? COUNT(3, 7) : 0;
	Part blade = part_begin(kit);

	if (tines)
	{
		part_repeat(kit, add_rod(kit, vec3(-x, 0, 0), vec3(-x, 1.6 * y, 0.05), 0.022, 0.008), tines,
					vec3(2 * x / (tines - 1), 0, 0));
		add_box(kit, vec3(0, 0, 0), vec3(x, 0.04, 0.02));
	}
	else
		add_blob(kit, vec3(0, y * 0.9, 0), vec3(x, y, ABOUT(0.03)), BETWEEN(0, 0.9));
	part_move(kit, part_turn(kit, blade, X_AXIS, BETWEEN(0, 25)), vec3(0, 0.5, 0));
	shaft(kit, 0.55, ABOUT(0.035));
	if (CHANCE(0.35))
		part_move(kit, part_turn(kit, add_ring(kit, 0.11, 0.02, 0.02, 0), X_AXIS, 90),
				  vec3(0, -1.1, 0));
}

static void
wrench(Kit *kit)
{
	double thick = ABOUT(0.04);

	add_box(kit, vec3(0, 0, 0), vec3(ABOUT(0.08), thick * 0.7, 0.75));
	for (int end = -1; end <= 1; end += 2)
	{
		double size = ABOUT(0.16);
		Part jaw =
			CHANCE(0.4)
				? part_move(kit, add_ring(kit, size * 0.9, 0.045, thick, 1), vec3(0, 0, size * 0.9))
				: part_mirror(
					  kit,
					  add_tube(kit, SMOOTH, 1,
							   KNOTS({{0, 0, 0}, thick, 0.08}, {{size, 0, size / 4}, thick, 0.06},
									 {{size, 0, size * 1.8}, thick, 0.025})),
					  X_AXIS);

		part_turn(kit, part_move(kit, jaw, vec3(0, 0, 0.73)), Y_AXIS, 90 - 90.0 * end);
	}
}

static void
gun(Kit *kit)
{
	bool rifle = CHANCE(0.5);
	double scale = rifle ? 0.45 : 1, grip = rifle ? -0.35 : -0.7, thick = ABOUT(0.1) * scale;

	add_box(kit, vec3(0, 0, grip + 0.45), vec3(thick, ABOUT(0.14) * scale, ABOUT(0.5)));
	add_rod(kit, vec3(0, thick / 2, 0), vec3(0, thick / 2, ABOUT(rifle ? 1.1 : 0.7)), thick * 0.7,
			thick * 0.6);
	add_tube(kit, ANGULAR, 0.7,
			 KNOTS({{0, 0, grip + 0.1}, thick, 0.17 * scale},
				   {{0, -ABOUT(0.75) * scale, grip - 0.15 * scale}, thick, 0.19 * scale}));
	part_move(kit, part_turn(kit, add_ring(kit, 0.14 * scale, 0.012, 0.02, 1), Z_AXIS, 90),
			  vec3(0, -0.22 * scale, grip + 0.37 * scale));
	if (rifle)
		add_prism(kit, thick, POINTS({grip, 0.05}, {grip, -0.05}, {-1, -ABOUT(0.22)}, {-1, 0.03}));
	if (rifle && CHANCE(0.6))
		add_bar(kit, vec3(0, 0, 0.1), vec3(0, -ABOUT(0.3), 0.16), thick * 0.7, 0.06);
}

static void
guitar(Kit *kit)
{
	double depth = BETWEEN(0.03, 0.11), bout = ABOUT(0.33), neck = ABOUT(1.05);
	Part body = add_lathe(kit, SMOOTH, 4,
						  POINTS({bout * 0.4, -1}, {bout, -0.75}, {bout * BETWEEN(0.6, 0.8), -0.4},
								 {bout * 0.8, -0.2}, {bout * BETWEEN(0.3, 0.7), -0.02}));

	for (size_t v = body.first_vertex; v < kit->vertex_count; v++)
		kit->vertices[v].z = CLAMP(kit->vertices[v].z, -depth / M_SQRT2, depth / M_SQRT2);
	part_stretch(kit, body, vec3(M_SQRT2, 1, M_SQRT2));
	add_bar(kit, vec3(0, -0.3, depth), vec3(0, neck, depth), 0.045, 0.022);
	add_bar(kit, vec3(0, neck, depth), vec3(0, neck + 0.25, depth - 0.05), 0.07, 0.015);
}

static void
spectacles(Kit *kit)
{
	double radius = ABOUT(0.3), wire = BETWEEN(0.012, 0.035), edge = 2 * radius + 0.1,
		   arm = ABOUT(1.3);
	Part side = add_ring(kit, radius, wire, wire, 0);

	if (CHANCE(0.7))
		add_slab(kit, -0.005, 0.005, radius, radius, 0);
	part_stretch(kit, part_turn(kit, side, X_AXIS, 90), vec3(1, BETWEEN(0.6, 1), 1));
	part_move(kit, side, vec3(radius + 0.1, 0, 0));
	add_rod(kit, vec3(0, 0.1, 0), vec3(0.12, 0.06, 0), wire, wire);
	add_tube(kit, SMOOTH, 0,
			 KNOTS({{edge, 0.05, 0}, wire}, {{edge, 0.06, -arm * 0.7}, wire},
				   {{edge * 0.92, -0.15, -arm}, wire}));
	part_mirror(kit, side, X_AXIS);
}

/* A telephone, a keyboard or a calculator. */
static void
keypad(Kit *kit)
{
	double x = BETWEEN(0.3, 0.6), y = BETWEEN(0.04, 0.14), keys = BETWEEN(0.5, 0.95);
	int columns = COUNT(3, 5), rows = COUNT(4, 12);
	Vec3 cell = vec3(0.85 * x / columns, 0.03, 0.9 * keys / rows);
	Part whole = add_blob(kit, vec3(0, 0, 0), vec3(x, y, 1), BETWEEN(0.8, 1));
	Part key = add_box(kit, vec3(cell.x - 0.85 * x, y, cell.z - 0.9), vec3_scale(cell, 0.75));

	part_repeat(kit, part_repeat(kit, key, columns, vec3(2 * cell.x, 0, 0)), rows,
				vec3(0, 0, 2 * cell.z));
	part_turn(kit, whole, X_AXIS, 90.0 * CHANCE(0.4));
}

const Family tool_families[] = {{"hammer", hammer},
								{"sword", sword},
								{"shovel", shovel},
								{"wrench", wrench, -0.5},
								{"gun", gun},
								{"guitar", guitar, -0.3},
								{"spectacles", spectacles, -0.5},
								{"keypad", keypad, -0.3},
								{0}};
