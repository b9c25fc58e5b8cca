#include "feature/describe/hu.h"

#include <complex.h>

#include "linalg/vector.h"

/* Writes sums[p][q] of (x - x0)^p (y - y0)^q times the pixels, for p and q up to `order`. */
static void
moments_about(const Image *image, const float origin[2], int order, double sums[4][4])
{
	ScratchMark mark = scratch_mark();
	size_t width = image->width;
	float *columns = scratch_zero(4 * width, sizeof(float));

	for (int y = 0; y < image->height; y++)
	{
		float power = 1;

		for (int q = 0; q <= order; q++)
		{
			Kernel(add_scaled)(columns + q * width, power, image_row(image, y), width);
			power *= (float) y - origin[1];
		}
	}
	memset(sums, 0, sizeof(double[4][4]));
	for (size_t x = 0; x < width; x++)
	{
		double power = 1;

		for (int p = 0; p <= order; p++)
		{
			for (int q = 0; q <= order; q++)
				sums[p][q] += power * columns[q * width + x];
			power *= (double) x - origin[0];
		}
	}
	scratch_release(mark);
}

bool
hu_moments(const Image *image, double moments[HU_DIM], float centroid[2])
{
	double m[4][4];

	moments_about(image, (float[2]){0}, 1, m);
	if (!(m[0][0] > 0))
		return false;
	centroid[0] = (float) (m[1][0] / m[0][0]);
	centroid[1] = (float) (m[0][1] / m[0][0]);
	moments_about(image, centroid, 3, m);

	double second = m[0][0] * m[0][0], third = second * sqrt(m[0][0]);
	double complex a = (m[2][0] - m[0][2] + 2 * I * m[1][1]) / second;
	double complex b = (m[3][0] + m[1][2] - I * (m[2][1] + m[0][3])) / third; /* conjugated */
	double complex c = (m[3][0] - 3 * m[1][2] + I * (3 * m[2][1] - m[0][3])) / third;

	moments[0] = (m[2][0] + m[0][2]) / second;
	moments[1] = creal(a * conj(a));
	moments[2] = creal(c * conj(c));
	moments[3] = creal(b * conj(b));
	moments[4] = creal(c * b * b * b);
	moments[5] = creal(a * b * b);
	moments[6] = cimag(c * b * b * b);
	return true;
}

static Matrix
describe(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	/* Each moment's degree in the pixels, and in the coordinates. */
	static const double degrees[HU_DIM] = {1, 2, 2, 2, 4, 3, 4};
	static const double orders[HU_DIM] = {2, 4, 6, 6, 12, 8, 12};
	Matrix row = descriptor_rows(1, HU_DIM);
	double moments[HU_DIM];
	float centroid[2];

	if (!hu_moments(&view->grey, moments, centroid) || !(moments[0] > 1e-6))
		return (Matrix){0, HU_DIM};
	row.data[0] = (float) log(moments[0]);
	for (int i = 1; i < HU_DIM; i++)
	{
		double relative = fabs(moments[i]) / pow(moments[0], orders[i] / 2);

		row.data[i] = (float) copysign(MIN(pow(relative, 1 / degrees[i]), 1e3), moments[i]);
	}
	keypoints_add(keypoints,
				  (Keypoint){centroid[0], centroid[1],
							 (float) MAX(view->grey.width, view->grey.height) / 12, 0, 1});
	return row;
}

const Descriptor hu_descriptor = {.name = "hu", .dim = HU_DIM, .describe_grid = describe};
