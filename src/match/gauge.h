/*
 * Decides whether a point of one mesh lies on another, once a motion has brought them together. The
 * gap that it allows is their rounding, plus the slack of either mesh's facets at that place.
 */
#pragma once

#include "match/target.h"

/* From one mesh to the other. Points and lengths are in the other's frame and unit. */
typedef struct Gauge
{
	Target *own, *other;
	const float *own_slack, *other_slack; /* of their triangles, each in its own unit */
	Motion there, back;
	double least; /* the gap that is allowed anywhere */
	double most;  /* and the largest that is allowed somewhere */
} Gauge;

/* Both ways. `extra` is allowed on top of the rounding, and is in the second mesh's unit. */
void gauges_create(Gauge gauges[2], Target *first, Target *second, Motion motion, double extra);

/*
 * The gap that is allowed at a point whose nearest is known. It stops looking for more slack as
 * soon as it has enough. `own_slack` is that of the point's triangle.
 */
double gauge_allowance(const Gauge *gauge, Vec3 point, const Nearest *nearest, float own_slack);

/*
 * How much farther than allowed a vertex is from the other mesh. A vertex lies on the curve that
 * its facets stand for, so their slack does not excuse it where the other mesh shows no such curve.
 */
double vertex_excess(const Gauge *gauge, size_t vertex);

/*
 * Takes the slack from the triangles around each vertex that is too far off: they are a shallow
 * bump, not a curve. The gauges then refer to scratch memory.
 */
void withdraw_false_slack(Gauge gauges[2]);
