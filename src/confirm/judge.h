/*
 * How likely it is that a crop shows a likeness, once it is laid on it. Does all of the crop lie on
 * the likeness, and does the crop show all of the likeness that faces the camera? The second is
 * weaker evidence, since something may hide the rest. In a box, the likeness must also reach the
 * sides, and end where the surface does. A net weighs the clues; eval/confirm_weights.c fits it on
 * simulated crops.
 */
#pragma once

#include "confirm/glimpse.h"
#include "confirm/likeness.h"
#include "segment/net.h"

#define CROP_CLUES 12
#define VIEW_CLUES 9
#define FIT_CLUES (CROP_CLUES + VIEW_CLUES + 6)

typedef struct Fit
{
	double odds; /* their logarithm */
	float clues[FIT_CLUES];
} Fit;

#define NO_FIT ((Fit){-MOST_ODDS})

/*
 * The odds from which a crop counts as that shape. In eval/confirm_crops.c, whole objects fall
 * short of it about as often as strangers reach it.
 */
#define FAMILIAR_ODDS (-0.2)

/* A fit with lower log odds than these says less about a crop than its vector does. */
#define NO_FIT_ODDS (-4.5)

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
