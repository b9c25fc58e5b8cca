/*
 * Decides whether a point of one mesh lies on another, once a motion has brought them together. The
 * gap that it allows is their rounding, plus the slack of either mesh's facets at that place.
 *
 * A mesh cannot show the slack of every facet: a shallow arc may be a single one. But a mesher
 * keeps to one deflection throughout. So wherever either mesh is curved, a gap is also allowed if
 * faceting plainly makes gaps as large elsewhere. Two meshes that are faceted alike get no such
 * allowance.
 */
#pragma once

#include "match/refine.h"
#include "match/target.h"
#include "mesh/measure.h"

/* With the mesh's origin added. */
static inline Vec3
triangle_centre(const Mesh *mesh, size_t triangle)
{
	Mat3 corners = mesh_corners(mesh, triangle);

	return vec3_add(mesh_origin(mesh),
					mat3_apply_transposed(&corners, vec3(1.0 / 3, 1.0 / 3, 1.0 / 3)));
}

/* From one mesh to the other. Points and lengths are in the other's frame and unit. */
typedef struct Gauge
{
	Target *own, *other;
	const float *own_slack, *other_slack; /* of their triangles, each in its own unit */
	Motion there, back;
	double rounding;   /* of both */
	double least;      /* the gap that is allowed anywhere */
	double deflection; /* and on top of that, wherever either mesh is curved */
	double most;       /* and the largest that is allowed somewhere */
} Gauge;

/* Both ways, with no deflection. `extra` is allowed anywhere, and is in the second mesh's unit. */
void gauges_create(Gauge gauges[2], Target *first, Target *second, Motion motion, double extra);

/* In the second mesh's unit, from the gaps at samples of both meshes, which have their slack. */
double measure_deflection(const Gauge gauges[2], const Probes samples[2]);
void allow_deflection(Gauge gauges[2], double deflection);

/*
 * The gap that is allowed at a point whose nearest is known. It stops looking for more slack as
 * soon as it has enough. `own_slack` is that of the point's triangle.
 */
double gauge_allowance(const Gauge *gauge, Vec3 point, const Nearest *nearest, float own_slack);

/*
 * How much farther than allowed a vertex is from the other mesh. A vertex lies on the curve that
 * its facets stand for, so their slack does not excuse it where the other mesh shows no such curve.
 * *latest starts as {0}, and speeds up the next call.
 */
double vertex_excess(const Gauge *gauge, size_t vertex, Nearest *latest);

/*
 * Whether all triangles but one of either mesh lie on the other, with no slack. Meshing a curve
 * anew moves several of both.
 */
bool are_faceted_alike(const Gauge gauges[2]);

/*
 * Takes the slack from the triangles around each vertex that is too far off: they are a shallow
 * bump, not a curve. The gauges then refer to scratch memory.
 */
void withdraw_false_slack(Gauge gauges[2]);
