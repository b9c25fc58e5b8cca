/* A triangle in a frame of its own, and where a line meets one. */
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

/* The s at which from + s * step lies in the triangle, or NaN (Moeller and Trumbore 1997). */
static inline double
line_meets(Vec3 from, Vec3 step, const Mat3 *triangle)
{
	Vec3 b = vec3_sub(triangle->row[1], triangle->row[0]);
	Vec3 c = vec3_sub(triangle->row[2], triangle->row[0]), start = vec3_sub(from, triangle->row[0]);
	Vec3 p = vec3_cross(step, c), q = vec3_cross(start, b);
	double scale = 1 / vec3_dot(b, p);
	double u = vec3_dot(start, p) * scale, v = vec3_dot(step, q) * scale;

	return u >= 0 && v >= 0 && u + v <= 1 ? vec3_dot(c, q) * scale : NAN;
}
