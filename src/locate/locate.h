/*
 * Finds every instance of a locator's meshes in a frame. The search goes in rounds. Each proposes
 * many poses, refines the promising ones, and checks the best of those against the rendered mesh.
 * The checked poses then compete for the frame's cells, and the next round looks mainly at what the
 * winners leave unexplained. At the end each pose is scored among its rivals, for a last contest.
 *
 * Judge a change to any constant of the search with eval/locate_scenes.c. The numbers of
 * references, tries, poses and fitting steps are past the point at which more find much more.
 */
#pragma once

#include "locate/contest.h"
#include "locate/locator.h"

extern const Option locate_options[];

/*
 * The locator is prepared, and the settings are checked already. Fails if the frame has no camera,
 * or one that cannot be right for these meshes. Returns scratch memory.
 */
Findings locate(const Locator *locator, const DepthImage *frame, const Settings *given);

typedef enum Stage
{
	STAGE_PROPOSED,
	STAGE_REFINED,
	STAGE_CHECKED,
	STAGE_SCORED,
} Stage;

static inline int
stage_judge(Stage stage)
{
	return stage == STAGE_SCORED ? SCORING : stage == STAGE_CHECKED ? CHECKING : RANKING;
}

/* If set, it sees each pose whose clues are weighed. That is how the networks are trained. */
extern void (*locate_watcher)(Stage stage, const Guess *guess, const float *clues);
