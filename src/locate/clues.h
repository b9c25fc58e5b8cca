/*
 * What speaks for or against a pose. The clues are shares, or lengths in the frame's own tolerance,
 * so they mean the same in any frame. Three small networks weigh them: one ranks guesses from a
 * glance, one checks a rendered pose alone, and the last scores it among its rivals.
 * eval/locate_weights.c trains them, on simulated scenes.
 */
#pragma once

#include "segment/net.h"

typedef enum Clue
{
	/* How the search stands, which only the ranking may know. */
	CLUE_REFINED,
	CLUE_CLAIMED,
	CLUE_COVERED,

	/* From a glance. Most are named after their sign in overlay.h. */
	CLUE_FITS,
	CLUE_CLOSE,
	CLUE_AGREES,
	CLUE_BORDER,
	CLUE_FLOOR,
	CLUE_OWN,
	CLUE_PATCH, /* how much of its own patch it explains */
	CLUE_THROUGH,
	CLUE_FRAYED,
	CLUE_BURIED,
	CLUE_HIDDEN,
	CLUE_UNDER,
	CLUE_MISSING,
	CLUE_CURVED, /* the spread of the normals that fit: a plane fits too many things */
	CLUE_STEP,
	CLUE_VOID,
	CLUE_CREASE,
	CLUE_BARE,
	CLUE_LOOSE,
	CLUE_RIM_HIDDEN,
	CLUE_RIM_NEAR,
	CLUE_RIM_CLOSE,
	CLUE_SWELLING, /* the mean of the rim's offsets, and their deviation */
	CLUE_RAGGED,
	CLUE_NOTCH,
	CLUE_NOTCH_CLOSE,
	CLUE_INTRICACY, /* of its outline: a blob fits too many things */
	CLUE_SUNK,      /* how deep it reaches into a floor or a wall */
	CLUE_RESTING,   /* whether it just touches one */
	CLUE_SIZE,      /* of the area that fits, in cells */
	CLUE_DETAIL,    /* the diameter, in tolerances */
	CLUE_NOISE,     /* these three are the frame's */
	CLUE_SWELL,
	CLUE_BLUR,
	GLANCE_CLUES,

	/* From the rendered mesh, cell by cell. */
	CLUE_CELLS_FIT = GLANCE_CLUES,
	CLUE_CELLS_CLOSE,
	CLUE_CELLS_THROUGH,
	CLUE_CELLS_FAR_THROUGH,
	CLUE_CELLS_FRAYED,
	CLUE_CELLS_BURIED,
	CLUE_CELLS_VISIBLE,
	CLUE_CELLS_ASKEW, /* how far the normals disagree */
	CLUE_WARP,        /* the part of the gaps that distant cells share, and so is not noise */
	CLUE_RELIEF,      /* how well the mesh's depths and the frame's correlate, beyond a plane */
	CLUE_RELIEF_SIZE, /* how far the mesh's depths are from a plane */
	CLUE_FEATURES,    /* the same two, beyond a quadric */
	CLUE_FEATURES_SIZE,
	CLUE_MISMATCH, /* how far the depths differ, beyond a plane */
	CLUE_SOFTNESS, /* how much more blur would explain that best, and what is then left */
	CLUE_SOFT_MISMATCH,
	CLUE_ROUGHNESS,     /* how far they differ between nearby cells */
	CLUE_FIRMNESS,      /* how many of the six ways to move are held by faces and steps */
	CLUE_CORE_SPILL,    /* the share of the fitting cells' cores that stays unexplained */
	CLUE_PATCH_SPILL,   /* the same for their patches */
	CLUE_RUNS_ON,       /* the share of their boundary at which only the frame's surface goes on */
	CLUE_PARTS,         /* at which both go on, and part company at no border */
	CLUE_FALLS,         /* at which the mesh ends and the frame falls away */
	CLUE_CUT,           /* at which the mesh goes on behind a jump */
	CLUE_FAR_RUNS_ON,   /* the mean square of how far the frame's patch goes on beyond the mesh */
	CLUE_BULGE,         /* of how far it goes on in front of the mesh */
	CLUE_OVERHANG,      /* of how far the mesh goes on where the camera sees through it */
	CLUE_OVER_VOID,     /* and where the frame has no data */
	CLUE_SCATTER,       /* the log of the boundary's squared length, over the area that fits */
	CLUE_STRAY_BORDERS, /* the share of the mesh's smooth cells at which the frame has a border */
	CLUE_LOST_EDGES,    /* and of its edges at which the frame has none */
	POSE_CLUES,

	/* From the other checked poses. A cell's rival is the likeliest other object that it fits. */
	CLUE_ODDS = POSE_CLUES, /* its own, by all the clues above */
	CLUE_TWIN_ODDS,         /* the best of its mesh at its place */
	CLUE_TWINS,             /* the log of their number */
	CLUE_RIVAL_ODDS,        /* the mean over its cells */
	CLUE_RIVAL_SHARE,       /* the same for the probability, which weighs the next three */
	CLUE_RIVAL_ALIKE,       /* whether the rival is of the same mesh */
	CLUE_RIVAL_SIZE,        /* the log of how much more it explains */
	CLUE_RIVAL_FIT,         /* how much closer it is to the cell */
	CLUE_RIVAL_LEADS,       /* the share of its cells whose rival is likelier */
	CLUE_MESHES,            /* the log of the locator's number, since each may give a rival */
	CLUE_COUNT
} Clue;

/* The mean of a few nets, which is steadier than one on frames unlike those of their training. */
typedef struct Judge
{
	Clue first, end; /* of those that it weighs */
	int nets;
	const float *weights; /* of one after another */
} Judge;

enum
{
	RANKING,
	CHECKING,
	SCORING,
	JUDGE_COUNT
};

extern const Judge judges[JUDGE_COUNT];

/* The log of the odds that the pose is right. */
double weigh_clues(const Judge *judge, const float *clues);
