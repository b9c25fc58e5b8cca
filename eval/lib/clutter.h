/* Simulated scenes of a few known shapes among others, and the crops that users would cut from
 * them. */
#pragma once

#include "base/random.h"
#include "confirm/likeness.h"
#include "simulate/simulate.h"

#define KNOWN_SHAPES 12
#define STRANGERS 3 /* round things, such as fruit, which stand in the scenes but are not known */
#define SCENE_KINDS 8

typedef struct Stock
{
	Mesh known[KNOWN_SHAPES];              /* in metres */
	Mesh actual[KNOWN_SHAPES + STRANGERS]; /* the same a little out of true, then the strangers */
} Stock;

Stock random_stock(Rng *rng);

void stock_likenesses(const Stock *stock, Likeness likenesses[KNOWN_SHAPES]);

/* The kinds are a table, a crowded one, a pile and a bin, each under two cameras. */
Simulation stock_scene(const Stock *stock, int kind, uint64_t seed);

/* With every other row and column, as small as if it were twice as far away. */
Simulation halved_scene(const Simulation *scene);

typedef enum Cut
{
	EXACT_MASK,
	WIDE_MASK, /* by 4 pixels */
	PLAIN_BOX, /* each side is from a little too tight to a tenth too wide */
	CUTS
} Cut;

/* Whether a detector might report it: 500 of its pixels show, and 40% where that is known. */
bool is_worth_cutting(const Simulation *scene, int object);

/* In scratch memory. Writes the place of the crop in the frame. */
DepthImage cut_from_scene(const Simulation *scene, int object, Cut cut, Rng *rng, PixelBox *box);

typedef enum Staging
{
	GROCERIES_TOUCHING, /* boxes, cans and vessels, in a row and stacked */
	GROCERIES_APART,
	SHAPES_APART, /* of any generated family */
	LONE_SHAPE,   /* the same, and up to twice as large */
	GROCERIES_IN_BIN,
	STAGINGS
} Staging;

/* Upright things under the Kinect of test/support, which shares no code with the other cameras. */
Simulation staged_scene(Staging staging, uint64_t seed);
