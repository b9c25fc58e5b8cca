/*
 * Fits one whole shape to another, by least squares both ways and with a free scale.
 *
 * Both are posed, so a copy is aligned from the start. Other starts exchange or reverse the
 * principal axes, and turn about those that are nearly equal. The most promising are refined.
 *
 * A nearly symmetric part, such as a gear with a keyway, fits well in many ways that a few points
 * cannot tell apart. So the search is repeated with witnesses, the points that fitted worst, among
 * its probes.
 */
#pragma once

#include "match/refine.h"
#include "match/target.h"

#define WHOLE_SAMPLES 4096
#define WITNESSES 4 /* of each side, in each round */

/* A deviation that no small feature explains. */
#define UNRELATED 0.01

/* A mesh that is prepared once, to be compared with any number of others. */
typedef struct Whole
{
	Target *target;
	Ball ball;      /* from the centroid to the farthest vertex */
	Motion pose;    /* takes that to the unit ball, and the principal axes to x, y and z */
	Vec3 variances; /* along those, in the unit ball */
	Vec3 samples[WHOLE_SAMPLES];
	uint32_t triangles[WHOLE_SAMPLES]; /* of the samples */
} Whole;

/* As target_create(). The mesh has no strays. */
Whole *whole_create(const Mesh *mesh);
void whole_free(Whole *whole);

/* The samples of each, against the other. */
Fitting whole_fitting(const Whole *first, const Whole *second);

typedef struct WholeFit
{
	Motion motion;    /* from the first to the second */
	double deviation; /* the root mean square distance, as a share of the mean diameter */
} WholeFit;

/* The best rotation, or the best motion with a reflection. */
WholeFit whole_fit(const Whole *first, const Whole *second, bool mirrored);

/* Only the rotation between their poses, roughly refined. */
WholeFit posed_fit(const Whole *first, const Whole *second);

/* Whether a plane mirrors it onto itself, but for rounding. It may miss one, as in a large mesh. */
bool has_mirror_plane(const Whole *whole);

/* Points of the first and of the second that a motion leaves off the other's surface. */
typedef struct Witnesses
{
	Vec3 points[2][WITNESSES];
	int count[2];
} Witnesses;

/* Looks for a near symmetry that serves the witnesses clearly better. False if there is none. */
bool heed_witnesses(const Whole *first, const Whole *second, const Witnesses *witnesses,
					Motion *motion);
