/*
 * Finds where a piece lies on a target, with no starting guess. One key of the piece after another
 * proposes motions by voting. Each is refined on a few keys, the promising ones on more points, and
 * those are judged on all.
 *
 * A nearly symmetric part fits well in many ways, so the points that the best motion leaves off the
 * surface get every other turn to propose. The search ends when all points fit, or when the best
 * motion has been found several times over.
 */
#pragma once

#include "match/piece.h"
#include "match/target.h"

#define USUAL_EFFORT 64

typedef struct SearchPlan
{
	double scale;     /* from the piece's unit to the target's */
	bool free_scale;  /* the piece may be of any size, from the whole target to a fifth of it */
	bool mirror;      /* a reflection is taken if it fits clearly better than any rotation */
	double tolerance; /* of a point that fits, in the piece's unit */
	int effort;       /* the most keys that propose */

	/*
	 * For a caller that wants no poor fit. A motion that could not lay this share of the piece is
	 * not followed up, and the search ends if none of the first `patience` keys proposes a better.
	 */
	double least_overlap;
	int patience;
} SearchPlan;

/* The best motion that it finds, however poorly that fits. */
Motion search_motion(const Piece *piece, Target *target, SearchPlan plan);

/* The same, but returns false if no motion was worth following up. */
bool find_motion(const Piece *piece, Target *target, SearchPlan plan, Motion *out);
