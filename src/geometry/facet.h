/* A triangle in a frame of its own. */
#pragma once

#include "geometry/space.h"

/* Its corners are (0, 0), (length, 0) and the apex, which lies above that, the longest, edge. */
typedef struct Facet
{
	Vec3 corner;
	Mat3 axes; /* along that edge, across it, and along the normal */
	double length;
	Point2 apex;
} Facet;

/* The triangle has an area. */
static inline Facet
facet_of(Mat3 corners)
{
	const Vec3 *c = corners.row;
	Vec3 edges[3] = {vec3_sub(c[1], c[0]), vec3_sub(c[2], c[1]), vec3_sub(c[0], c[2])};
	double squares[3] = {vec3_dot(edges[0], edges[0]), vec3_dot(edges[1], edges[1]),
						 vec3_dot(edges[2], edges[2])};
	int longest = squares[1] > squares[0];

	longest = squares[2] > squares[longest] ? 2 : longest;

	double length = sqrt(squares[longest]);
	Vec3 along = vec3_scale(edges[longest], 1 / length);
	Vec3 apex = vec3_scale(edges[(longest + 2) % 3], -1);
	Vec3 across = vec3_cross(vec3_cross(edges[longest], apex), along);

	across = vec3_dot(across, across) > 0 ? vec3_unit(across) : vec3_perpendicular(along);
	return (Facet){c[longest],
				   {{along, across, vec3_cross(along, across)}},
				   length,
				   {vec3_dot(apex, along), fabs(vec3_dot(apex, across))}};
}
