/*
 * How likely it is that a crop shows a likeness, once it is laid on it. Does all of the crop lie on
 * the likeness, and does the crop show all of the likeness that faces the camera? The second is
 * weaker evidence, since something may hide the rest. A logistic model weighs the clues.
 */
#pragma once

#include "confirm/glimpse.h"
#include "confirm/likeness.h"

/* Each share that should be small enters as its logarithm. */
typedef enum Sign
{
	SIGN_ONE,       /* the constant term */
	SIGN_LOOSE,     /* the share of the crop that is a tolerance or so off the likeness */
	SIGN_STRAY,     /* the share that is far off */
	SIGN_ASKEW,     /* how far the normals differ */
	SIGN_UNSEEN,    /* the share of the likeness's view that the crop lacks */
	SIGN_SHOWN,     /* the share that it has */
	SIGN_THROUGH,   /* the share behind which the camera saw something */
	SIGN_CURVED,    /* the crop's curvature: a plane fits too many things */
	SIGN_COARSE,    /* the tolerance over the crop's size */
	SIGN_FREE_SIZE, /* 1 if the size was fitted too */
	SIGN_FREE_PART, /* the unseen share, if so: a part of one thing resembles much else */
	SIGN_COUNT
} Sign;

typedef struct Fit
{
	double odds; /* their logarithm */
	float signs[SIGN_COUNT];
} Fit;

#define NO_FIT ((Fit){-30})

/*
 * The odds from which a crop counts as that shape. In eval/confirm_weights.c, whole objects fall
 * short of it on their own shape about as often as they reach it on another.
 */
#define FAMILIAR_ODDS (-0.7)

/* The motion is from the camera to the likeness. */
Fit judge_motion(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion,
				 bool free_size);

/* A spot stands for the surface this far around it, in radii. */
#define SPOT_REACH 0.05

/* From a likeness to a surfel, in radii. */
typedef struct Gap
{
	Vec3 normal;
	double height; /* along that */
	double facing; /* the cosine between the normals */
	Vec3 outwards;
	double overhang; /* along that, past the edge of the surface; or 0 */
} Gap;

static inline Gap
gap_to(const Likeness *likeness, Surfel surfel)
{
	Surfel spot = likeness_nearest(likeness, surfel);
	Vec3 offset = vec3_sub(surfel.point, spot.point);
	Gap gap = {spot.normal, vec3_dot(offset, spot.normal), vec3_dot(surfel.normal, spot.normal)};
	Vec3 beside = vec3_step(offset, spot.normal, -gap.height);

	if (vec3_dot(beside, beside) > SPOT_REACH * SPOT_REACH)
	{
		gap.outwards = vec3_unit(beside);
		gap.overhang = vec3_length(beside) - SPOT_REACH;
	}
	return gap;
}
