/* Where cameras stand around a mesh. */
#pragma once

#include "geometry/space.h"

/* A right-handed frame: the image's right and up, and the direction from object to camera. */
typedef struct Viewpoint
{
	float right[3], up[3], back[3];
} Viewpoint;

typedef enum ViewLayout
{
	LAYOUT_EVEN,        /* spread evenly over the sphere; a seed other than 0 turns the set */
	LAYOUT_RING,        /* around the up axis, looking down at 30 degrees */
	LAYOUT_ICOSAHEDRON, /* random points on its faces (Kayim 2014, appendix A) */
} ViewLayout;

typedef struct ViewPlan
{
	int count;
	ViewLayout layout;
	bool random_roll;
	float up[3]; /* a unit vector */
	uint64_t seed;
} ViewPlan;

#define MAX_VIEWS 100000
#define VIEW_LAYOUTS "even|ring|icosahedron"
#define UP_AXES "x|y|z|-x|-y|-z"

/* Checks and converts the names that users give. roll is "upright" or "random". */
ViewPlan view_plan(int count, const char *layout, const char *roll, const char *up, uint64_t seed);

/*
 * Writes plan->count viewpoints. An even layout of 12, 20 or 32 has the icosahedron's symmetry, and
 * with seed 0 it is unchanged by reversing any axis.
 */
void plan_viewpoints(const ViewPlan *plan, Viewpoint *out);

/* Whether b looks from straight behind a, the same way up. It then sees a's outline, mirrored. */
bool viewpoints_opposite(const Viewpoint *a, const Viewpoint *b);

/* Reorders viewpoints so that every other one is followed by its opposite, until one has none. */
void pair_viewpoints(Viewpoint *viewpoints, int count);

/* Looks against the unit vector `back`, with `vertical` upright until it is rolled, in radians. */
Viewpoint viewpoint_along(Vec3 back, Vec3 vertical, double roll);
