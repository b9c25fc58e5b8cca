/* Rigid motions, perhaps with a reflection and a uniform scale. */
#pragma once

#include "geometry/space.h"

/* Takes x to scale * turn x + shift. */
typedef struct Motion
{
	Mat3 turn; /* a rotation, perhaps with a reflection */
	Vec3 shift;
	double scale;
} Motion;

#define NO_MOTION ((Motion){MAT3_IDENTITY, {0, 0, 0}, 1})

/* A point of a surface, with the unit normal there, or zero if that is not known. */
typedef struct Surfel
{
	Vec3 point, normal;
} Surfel;

typedef struct Ball
{
	Vec3 centre;
	double radius;
} Ball;

static inline Vec3
motion_apply(const Motion *motion, Vec3 point)
{
	return vec3_step(motion->shift, mat3_apply(&motion->turn, point), motion->scale);
}

static inline Surfel
motion_apply_surfel(const Motion *motion, Surfel surfel)
{
	return (Surfel){motion_apply(motion, surfel.point), mat3_apply(&motion->turn, surfel.normal)};
}

/* The motion that applies `inner` and then `outer`. */
static inline Motion
motion_product(const Motion *outer, const Motion *inner)
{
	return (Motion){mat3_product(&outer->turn, &inner->turn), motion_apply(outer, inner->shift),
					outer->scale * inner->scale};
}

/* The motion with this turn and scale that takes one point to another. */
static inline Motion
motion_taking(Mat3 turn, double scale, Vec3 from, Vec3 to)
{
	return (Motion){turn, vec3_step(to, mat3_apply(&turn, from), -scale), scale};
}

static inline Motion
motion_inverse(const Motion *motion)
{
	const Vec3 *r = motion->turn.row;
	Mat3 back = {{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};

	return motion_taking(back, 1 / motion->scale, motion->shift, vec3(0, 0, 0));
}

/*
 * The same motion at this point, with a turn that is orthonormal as doubles go. One that is made of
 * floats is not undone by motion_inverse(), and the error grows with the distance from the origin.
 */
static inline Motion
motion_made_rigid(const Motion *motion, Vec3 point)
{
	const Vec3 *row = motion->turn.row;
	Vec3 x = vec3_unit(row[0]), y = vec3_unit(vec3_reject(row[1], x));
	Vec3 z = vec3_unit(vec3_reject(vec3_reject(row[2], x), y));

	return motion_taking((Mat3){{x, y, z}}, motion->scale, point, motion_apply(motion, point));
}

static inline bool
motion_mirrors(const Motion *motion)
{
	return mat3_determinant(&motion->turn) < 0;
}

/* How far apart two motions put the points of a ball, at most, or a little more. */
static inline double
motion_distance(const Motion *a, const Motion *b, Ball ball)
{
	double squares = 0;

	for (int i = 0; i < 3; i++)
	{
		Vec3 gap = vec3_mix(a->turn.row[i], a->scale, b->turn.row[i], -b->scale);

		squares += vec3_dot(gap, gap);
	}
	return vec3_length(vec3_sub(motion_apply(a, ball.centre), motion_apply(b, ball.centre))) +
		   ball.radius * sqrt(squares / 2);
}
