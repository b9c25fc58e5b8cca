/* Bars, beams and tubes, cut to any length. */
#include "generate/families.h"

static const Point2 centre = {0};

static void
cut_to_length(Kit *kit, Sketch *section)
{
	double half = UP_TO_TIMES(0.25, 40), scale = 1 / fmax(half, 1);

	part_stretch(kit, add_extruded(kit, section, -half, half), vec3(scale, scale, scale));
}

static void
i_beam(Kit *kit)
{
	Sketch sketch = {0};
	double x = BETWEEN(0.35, 1), web = BETWEEN(0.02, 0.09), z = 1 - web * BETWEEN(2, 3.5);
	double root = web * BETWEEN(0.3, 2);

	sketch_mirrored(&sketch, POINTS({x, -1}, {x, -z}, {web + root, -z}, {web, root - z},
									{web, z - root}, {web + root, z}, {x, z}, {x, 1}));
	cut_to_length(kit, &sketch);
}

static void
channel(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(0.5, 1.6), wall = BETWEEN(0.05, 0.25);

	sketch_mirrored(&sketch,
					POINTS({1, 0}, {1, z}, {1 - wall, z}, {1 - wall * BETWEEN(1, 1.4), wall}));
	cut_to_length(kit, &sketch);
}

static void
angle(Kit *kit)
{
	Sketch sketch = {0};
	double z = CHANCE(0.5) ? 2 : BETWEEN(0.9, 1.6), wall = BETWEEN(0.08, 0.35);
	double root = BETWEEN(0.02, 0.25);

	sketch_points(&sketch, POINTS({wall, z}, {0, z}, {0, 0}, {2, 0}, {2, wall}));
	sketch_arc(&sketch, (Point2){wall + root, wall + root}, root, 270, 180);
	sketch_close(&sketch);
	cut_to_length(kit, &sketch);
}

static void
tee(Kit *kit)
{
	Sketch sketch = {0};
	double z = BETWEEN(1, 2.2), wall = BETWEEN(0.08, 0.3);

	sketch_mirrored(&sketch, POINTS({1, 0}, {1, wall}, {wall / 2, wall}, {wall / 2, z}));
	cut_to_length(kit, &sketch);
}

static void
zed(Kit *kit)
{
	Sketch sketch = {0};
	double x = BETWEEN(0.5, 1.1), t = BETWEEN(0.03, 0.1);

	sketch_points(&sketch, POINTS({-x, -1}, {t, -1}, {t, 1 - 2 * t}, {x, 1 - 2 * t}, {x, 1},
								  {-t, 1}, {-t, 2 * t - 1}, {-x, 2 * t - 1}));
	sketch_close(&sketch);
	cut_to_length(kit, &sketch);
}

static void
flat_bar(Kit *kit)
{
	Sketch sketch = {0};

	sketch_rectangle(&sketch, centre, 1, UP_TO_TIMES(0.04, 14), 0);
	cut_to_length(kit, &sketch);
}

static void
regular_bar(Kit *kit, int sides, double bore)
{
	Sketch sketch = {0};

	sketch_polygon(&sketch, centre, 1, sides);
	if (bore > 0)
		sketch_polygon(&sketch, centre, bore, sides);
	cut_to_length(kit, &sketch);
}

static void
square_bar(Kit *kit)
{
	regular_bar(kit, 4, 0);
}

static void
hexagon_bar(Kit *kit)
{
	regular_bar(kit, 6, 0);
}

static void
round_bar(Kit *kit)
{
	regular_bar(kit, kit->sides + 16, 0);
}

static void
round_tube(Kit *kit)
{
	regular_bar(kit, kit->sides + 16, BETWEEN(0.65, 0.96));
}

static void
box_section(Kit *kit)
{
	Sketch sketch = {0};
	double z = CHANCE(0.5) ? 1 : BETWEEN(0.4, 0.75), wall = z * BETWEEN(0.04, 0.25);
	double inner = CHANCE(0.7) ? wall * BETWEEN(0.4, 1.2) : 0;

	sketch_rectangle(&sketch, centre, 1, z, inner > 0 ? inner + wall : 0);
	sketch_rectangle(&sketch, centre, 1 - wall, z - wall, inner);
	cut_to_length(kit, &sketch);
}

/* Aluminium framing, with a T-slot in each side. */
static void
slotted_profile(Kit *kit)
{
	Sketch sketch = {0};
	double mouth = BETWEEN(0.2, 0.3), lip = BETWEEN(0.78, 0.88), core = BETWEEN(0.38, 0.5);
	Point2 side[] = {{1, -1},      {1, -mouth},         {lip, -mouth},
					 {lip, -0.55}, {core, 0.15 - core}, {core, core - 0.15},
					 {lip, 0.55},  {lip, mouth},        {1, mouth}};

	for (int quarter = 0; quarter < 4; quarter++)
	{
		sketch_points(&sketch, side, COUNT_OF(side));
		for (size_t i = 0; i < COUNT_OF(side); i++)
			side[i] = (Point2){-side[i].y, side[i].x};
	}
	sketch_close(&sketch);
	sketch_polygon(&sketch, centre, core * BETWEEN(0.4, 0.7), 16);
	cut_to_length(kit, &sketch);
}

const Family stock_families[] = {{"i-beam", i_beam},
								 {"channel", channel},
								 {"angle", angle},
								 {"tee", tee},
								 {"zed", zed},
								 {"flat-bar", flat_bar},
								 {"square-bar", square_bar},
								 {"hexagon-bar", hexagon_bar},
								 {"round-bar", round_bar},
								 {"round-tube", round_tube},
								 {"box-section", box_section},
								 {"slotted-profile", slotted_profile},
								 {0}};
