#include "geometry/space.h"

#define JACOBI_SWEEPS 8

Mat3
mat3_product(const Mat3 *a, const Mat3 *b)
{
	return (Mat3){{mat3_apply_transposed(b, a->row[0]), mat3_apply_transposed(b, a->row[1]),
				   mat3_apply_transposed(b, a->row[2])}};
}

Mat3
mat3_reverse_rows(const Mat3 *m, int signs)
{
	Mat3 result;

	for (int i = 0; i < 3; i++)
		result.row[i] = vec3_scale(m->row[i], signs >> i & 1 ? -1 : 1);
	return result;
}

Mat3
mat3_from_quaternion(double w, Vec3 v)
{
	Mat3 m = MAT3_IDENTITY;

	for (int i = 0; i < 3; i++)
		m.row[i] = vec3_by_quaternion(m.row[i], w, v);
	return m;
}

Mat3
mat3_random_rotation(Rng *rng)
{
	for (;;)
	{
		double q[4], square = 0;

		for (int i = 0; i < 4; i++)
		{
			q[i] = rng_between(rng, -1, 1);
			square += q[i] * q[i];
		}
		if (square > 1e-6 && square <= 1)
			return mat3_from_quaternion(q[0], vec3(q[1], q[2], q[3]));
	}
}

static double
bilinear(const Mat3 *m, Vec3 a, Vec3 b)
{
	return vec3_dot(a, mat3_apply(m, b));
}

/* Jacobi's method. Each rotation also puts the larger eigenvalue of its pair first. */
Mat3
mat3_eigenvectors(const Mat3 *symmetric, double values[3])
{
	Mat3 axes = MAT3_IDENTITY;

	for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++)
		for (int p = 0; p < 2; p++)
			for (int q = p + 1; q < 3; q++)
			{
				Vec3 a = axes.row[p], b = axes.row[q];
				double difference = bilinear(symmetric, a, a) - bilinear(symmetric, b, b);
				double angle = atan2(2 * bilinear(symmetric, a, b), difference) / 2;

				axes.row[p] = vec3_mix(a, cos(angle), b, sin(angle));
				axes.row[q] = vec3_mix(b, cos(angle), a, -sin(angle));
			}
	for (int i = 0; i < 3; i++)
		values[i] = bilinear(symmetric, axes.row[i], axes.row[i]);
	return axes;
}

Vec3
random_point_in(const Mat3 *corners, Rng *rng)
{
	double root = sqrt(rng_uniform(rng)), share = rng_uniform(rng);

	return mat3_apply_transposed(corners, vec3(1 - root, root * share, root * (1 - share)));
}

Vec3
spiral_direction(int i, int count)
{
	double z = 1 - (2.0 * i + 1) / count, radius = sqrt(1 - z * z);
	double angle = i * M_PI * (3 - sqrt(5));

	return vec3(radius * cos(angle), radius * sin(angle), z);
}
