/* Checks a pose against the rendered mesh, cell by cell. */
#pragma once

#include "locate/fit.h"

typedef struct FittingCell
{
	int32_t number;
	float gap; /* its size, in tolerances */
} FittingCell;

typedef struct Verdict
{
	double visible; /* the share of its cells that is in the frame and not hidden */
	int count;
	FittingCell *cells; /* from mem_alloc() */
} Verdict;

/* The sprite is the item's at this pose. Writes the clues from its cells, if any of them fits. */
Verdict judge_sprite(const Terrain *terrain, const Sought *item, const Motion *pose,
					 const Sprite *sprite, float *clues);
