/*
 * Finds every instance of a locator's meshes in a frame. The search goes in rounds. Each proposes
 * many poses, refines the promising ones, and checks the best of those against the rendered mesh.
 * The checked poses then compete for the frame's cells, and the next round looks mainly at what the
 * winners leave unexplained.
 */
#pragma once

#include "locate/locator.h"
#include "locate/verdict.h"

typedef struct Found
{
	int item;
	Motion pose;  /* rigid, from the mesh in metres to the camera */
	double score; /* the probability that it is there */
	Verdict verdict;
} Found;

typedef struct Findings
{
	int count;
	Found *found;    /* best first */
	int16_t *owners; /* for each pixel of the frame, the number of its object, or -1 */

	/* Every pose that was checked, which tells whether the search or the score missed an object. */
	int checked_count;
	Found *checked;
} Findings;

extern const Option locate_options[];

/*
 * The locator is prepared, and the settings are checked already. Fails if the frame has no camera,
 * or one that cannot be right for these meshes. Returns scratch memory.
 */
Findings locate(const Locator *locator, const DepthImage *frame, const Settings *given);
