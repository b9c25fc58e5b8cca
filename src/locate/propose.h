/*
 * Proposes poses all over a frame. A reference point is paired only with points that are likely to
 * be on its own object: those of its patch, of its blob, or of the pose that explains it so far.
 * Those choose a few meshes from the shortlist, and vote for some poses of each.
 */
#pragma once

#include "locate/fit.h"
#include "locate/locator.h"

typedef struct Proposer Proposer;

/* In scratch memory, but for what it learns, which the second frees. */
Proposer *proposer_create(const Terrain *terrain, const Locator *locator);
void proposer_free(Proposer *proposer);

/* Who explains each cell so far. */
typedef struct Claims
{
	const int16_t *owners; /* or -1 */
	int *challenges;       /* for each owner, how many more references may question it */
} Claims;

/* Takes up to so many more references. Returns their guesses, without merits, in scratch memory. */
Guess *propose_guesses(Proposer *proposer, const Claims *claims, int references, int *count);

/* A mesh whose guess has merit is tried more often on that patch. */
void proposer_learn(Proposer *proposer, const Guess *guess);

/* Whether each patch has had its fair share of references. That takes longer in clutter. */
bool proposer_has_covered(const Proposer *proposer);
