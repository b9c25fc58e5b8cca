/*
 * Checks a pose against the rendered mesh, cell by cell. The clues are shares, or lengths in the
 * frame's own tolerance, so they mean the same in any frame. A logistic model turns them into the
 * probability that this mesh is there; eval/locate_weights.c fits it on simulated scenes.
 */
#pragma once

#include "locate/fit.h"

typedef enum Clue
{
	CLUE_ONE,     /* the constant term */
	CLUE_FITTING, /* the share of the mesh's cells that lie on the frame's surface */
	CLUE_CLOSE,   /* how closely those lie, from 0 to 1 */
	CLUE_THROUGH, /* the root of the share that the camera sees through, away from any edge */
	CLUE_MISSING, /* the share with no data */
	CLUE_SPILL,   /* the root of the share of the fitting cells' cores that stays unexplained */
	CLUE_OPEN,    /* the root of the share of their boundary at which the frame has no border */
	CLUE_STEP,    /* these three are shares of the rim */
	CLUE_CREASE,  /* it counts for less in a blurred frame, which is full of creases */
	CLUE_LOOSE,
	CLUE_MISFIT, /* see rim_misfit() */
	CLUE_SUNK,   /* how deep the mesh reaches into a floor or a wall, from 0 to 1 */
	CLUE_SIZE,   /* the log of the fitting area, in squared tolerances */
	CLUE_CURVED, /* the log of the spread of its normals: a plane fits too many things */
	CLUE_NOISE,  /* the log of the frame's, which excuses a ragged outline */
	CLUE_COUNT
} Clue;

typedef struct Verdict
{
	float clues[CLUE_COUNT];
	double odds;     /* the log of the odds that it is there */
	double evidence; /* fitting cells, less those that speak against it */
	double visible;  /* the share of its cells that is in the frame and not hidden */
	int count;
	int32_t *cells; /* those that fit, from mem_alloc() */
} Verdict;

/* The sprite is the item's at this pose, and the look is the sprite's. */
Verdict judge_sprite(const Terrain *terrain, const Sought *item, const Motion *pose,
					 const Sprite *sprite, const Look *look);
