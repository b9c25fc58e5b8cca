/* The families of generated shapes, in a table for each theme. A table ends with {0}. */
#pragma once

#include "generate/kit.h"

typedef struct Family
{
	const char *name;
	void (*build)(Kit *kit);
	double extra_weight; /* when a seed picks the family, its weight is 1 plus this */
} Family;

extern const Family abstract_families[], animal_families[], building_families[], craft_families[],
	furniture_families[], machine_families[], plant_families[], tool_families[], vehicle_families[],
	vessel_families[];

/* The themes that the second edition adds. */
extern const Family drive_families[], fastener_families[], figure_families[], printed_families[],
	stock_families[];

/* Parts that several themes use. The first two turn about the x axis and the y axis. */
Part add_wheel(Kit *kit, double radius, double width, int spokes);
Part add_rotor(Kit *kit, double radius, double chord, int blades);

/* A turned post on the y axis, with random beads and waists. */
Part add_baluster(Kit *kit, double radius, double height);
