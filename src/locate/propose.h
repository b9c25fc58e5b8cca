/*
 * Proposes poses all over a frame. A reference point is paired only with points that are likely to
 * be on its own object: those of its patch, of its blob, or of the pose that explains it so far.
 * Those choose a few meshes from the shortlist, and vote for a pose of each.
 */
#pragma once

#include "locate/fit.h"
#include "locate/locator.h"

typedef struct Guess
{
	int item;
	Motion pose;
	double merit; /* from glance() */
	int cell;     /* of its reference */
} Guess;

typedef struct Proposer Proposer;

/* In scratch memory. */
Proposer *proposer_create(const Terrain *terrain, const Locator *locator);

/* Who explains each cell so far. */
typedef struct Claims
{
	int16_t *owners; /* or -1 */
	int *challenges; /* for each owner, how many more references may question it */
} Claims;

#define GUESSES_PER_REFERENCE 24

/* Takes up to so many more references, and returns how many guesses it wrote. */
int propose_guesses(Proposer *proposer, const Claims *claims, int references, Guess *out);
