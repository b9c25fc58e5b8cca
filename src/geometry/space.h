/* Points, directions and linear maps in two and three dimensions. */
#pragma once

#include "base/random.h"

typedef struct Point2
{
	double x, y;
} Point2;

typedef struct Vec3
{
	double x, y, z;
} Vec3;

typedef struct Mat3
{
	Vec3 row[3];
} Mat3;

#define MAT3_IDENTITY ((Mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline Vec3
vec3(double x, double y, double z)
{
	return (Vec3){x, y, z};
}

static inline Vec3
vec3_load(const float *from)
{
	return vec3(from[0], from[1], from[2]);
}

static inline void
vec3_store(float *to, Vec3 v)
{
	to[0] = (float) v.x;
	to[1] = (float) v.y;
	to[2] = (float) v.z;
}

static inline Vec3
vec3_add(Vec3 a, Vec3 b)
{
	return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3
vec3_sub(Vec3 a, Vec3 b)
{
	return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3
vec3_scale(Vec3 v, double factor)
{
	return vec3(v.x * factor, v.y * factor, v.z * factor);
}

/* from + distance * direction */
static inline Vec3
vec3_step(Vec3 from, Vec3 direction, double distance)
{
	return vec3_add(from, vec3_scale(direction, distance));
}

/* p a + q b */
static inline Vec3
vec3_mix(Vec3 a, double p, Vec3 b, double q)
{
	return vec3_step(vec3_scale(a, p), b, q);
}

static inline Vec3
vec3_min(Vec3 a, Vec3 b)
{
	return vec3(MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z));
}

static inline Vec3
vec3_max(Vec3 a, Vec3 b)
{
	return vec3(MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z));
}

static inline double
vec3_dot(Vec3 a, Vec3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3
vec3_cross(Vec3 a, Vec3 b)
{
	return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Turned back by the rotation of a quaternion, which may have any length. */
static inline Vec3
vec3_by_quaternion(Vec3 p, double w, Vec3 v)
{
	Vec3 turn = vec3_cross(p, v);

	return vec3_step(p, vec3_step(vec3_cross(turn, v), turn, w), 2 / (w * w + vec3_dot(v, v)));
}

static inline double
vec3_length(Vec3 v)
{
	return sqrt(vec3_dot(v, v));
}

/* The zero vector stays zero. */
static inline Vec3
vec3_unit(Vec3 v)
{
	double length = vec3_length(v);

	return length > 0 ? vec3_scale(v, 1 / length) : v;
}

/* The part of v that is perpendicular to a unit vector. */
static inline Vec3
vec3_reject(Vec3 v, Vec3 unit)
{
	return vec3_step(v, unit, -vec3_dot(v, unit));
}

/* Some unit vector perpendicular to a unit vector. */
static inline Vec3
vec3_perpendicular(Vec3 unit)
{
	return vec3_unit(vec3_reject(fabs(unit.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0), unit));
}

static inline Vec3
mat3_apply(const Mat3 *m, Vec3 v)
{
	return vec3(vec3_dot(m->row[0], v), vec3_dot(m->row[1], v), vec3_dot(m->row[2], v));
}

/* The transpose of m, applied to v. */
static inline Vec3
mat3_apply_transposed(const Mat3 *m, Vec3 v)
{
	return vec3_step(vec3_mix(m->row[0], v.x, m->row[1], v.y), m->row[2], v.z);
}

static inline double
mat3_determinant(const Mat3 *m)
{
	return vec3_dot(m->row[0], vec3_cross(m->row[1], m->row[2]));
}

/* m += weight v v' */
static inline void
mat3_add_square(Mat3 *m, Vec3 v, double weight)
{
	m->row[0] = vec3_step(m->row[0], v, weight * v.x);
	m->row[1] = vec3_step(m->row[1], v, weight * v.y);
	m->row[2] = vec3_step(m->row[2], v, weight * v.z);
}

/* The map that applies b, then a. */
Mat3 mat3_product(const Mat3 *a, const Mat3 *b);

/* Reverses row i where bit i of `signs` is set. */
Mat3 mat3_reverse_rows(const Mat3 *m, int signs);

/* The rotation of the quaternion (w, v), which need not have unit length. */
Mat3 mat3_from_quaternion(double w, Vec3 v);

/* Uniform over all rotations, and the same on every machine. */
Mat3 mat3_random_rotation(Rng *rng);

/* The unit eigenvectors of a symmetric matrix, one in each row, largest eigenvalue first. */
Mat3 mat3_eigenvectors(const Mat3 *symmetric, double values[3]);

/* Uniform over the triangle whose corners are the rows. */
Vec3 random_point_in(const Mat3 *corners, Rng *rng);

/* Direction i of `count` that are spread evenly over the sphere, from +z down to -z. */
Vec3 spiral_direction(int i, int count);
