#include "feature/silhouette.h"

#include <complex.h>

#include "base/simd.h"

#define TRIAL_ANGLES 48

/* Means of powers of z = x + iy about the centroid, scaled to unit mean |z|^2. */
typedef struct ComplexMoments
{
	double complex z2, z3, z4;
	double complex z2_conj; /* z^2 conj(z): where the far parts lean */
	double radial4;         /* |z|^4 */
	double roundness;       /* 1 if the shape has no length, and 0 once that is clear */
} ComplexMoments;

Silhouette
silhouette_of(const Image *distance)
{
	RowSummary *rows = scratch_alloc(distance->height, sizeof(RowSummary));
	Silhouette silhouette = {.box = {distance->width, distance->height, 0, 0},
							 .nearest = INFINITY,
							 .rows = rows,
							 .middle = (float) distance->width / 2};
	PixelBox *box = &silhouette.box;

	for (int y = 0; y < distance->height; y++)
	{
		Kernel(summarise_row)(image_row(distance, y), distance->width, silhouette.middle, &rows[y]);
		if (rows[y].right < rows[y].left)
			continue;
		*box = (PixelBox){MIN(box->left, rows[y].left), MIN(box->top, y),
						  MAX(box->right, rows[y].right + 1), y + 1};
		silhouette.nearest = MIN(silhouette.nearest, rows[y].nearest);
		silhouette.farthest = MAX(silhouette.farthest, rows[y].farthest);
	}
	box->left = MIN(box->left, box->right);
	return silhouette;
}

/* m[i][j] becomes the mean of x^i y^j about the centroid, for i + j up to the order. */
static void
central_moments(const Silhouette *silhouette, double m[SILHOUETTE_ORDER + 1][SILHOUETTE_ORDER + 1])
{
	double area = 0, cx = 0, cy = 0;

	for (int y = silhouette->box.top; y < silhouette->box.bottom; y++)
	{
		area += silhouette->rows[y].powers[0];
		cx += silhouette->rows[y].powers[1];
		cy += (double) silhouette->rows[y].powers[0] * y;
	}
	cx /= area;
	cy /= area;
	for (int y = silhouette->box.top; y < silhouette->box.bottom; y++)
	{
		double powers[SILHOUETTE_ORDER + 1];

		UNROLLED_FOR(int i = 0; i <= SILHOUETTE_ORDER; i++)
			powers[i] = silhouette->rows[y].powers[i] / area;
		/* Shifts x to the centroid, one factor of (x - cx) at a time. */
		UNROLLED_FOR(int done = 0; done < SILHOUETTE_ORDER; done++)
			UNROLLED_FOR(int i = SILHOUETTE_ORDER; i > done; i--)
				powers[i] -= cx * powers[i - 1];
		UNROLLED_FOR(int i = 0; i <= SILHOUETTE_ORDER; i++)
			UNROLLED_FOR(int j = 0; j <= SILHOUETTE_ORDER - i; j++)
			{
				m[i][j] += powers[i];
				powers[i] *= y - cy;
			}
	}
}

static ComplexMoments
complex_moments(const Silhouette *silhouette)
{
	double m[SILHOUETTE_ORDER + 1][SILHOUETTE_ORDER + 1] = {0};

	central_moments(silhouette, m);

	double square = m[2][0] + m[0][2] + 1e-6, cube = square * sqrt(square);

	ComplexMoments moments = {
		.z2 = (m[2][0] - m[0][2] + 2 * I * m[1][1]) / square,
		.z3 = (m[3][0] - 3 * m[1][2] + I * (3 * m[2][1] - m[0][3])) / cube,
		.z4 = (m[4][0] - 6 * m[2][2] + m[0][4] + 4 * I * (m[3][1] - m[1][3])) / (square * square),
		.z2_conj = (m[3][0] + m[1][2] + I * (m[2][1] + m[0][3])) / cube,
		.radial4 = (m[4][0] + 2 * m[2][2] + m[0][4]) / (square * square) + 1e-6,
	};

	moments.roundness = fmax(1 - 2 * sqrt(creal(moments.z2 * conj(moments.z2))), 0);
	return moments;
}

/* How well a direction, given as e^(-i angle), serves as the first axis. */
static double
fitness(const ComplexMoments *moments, double complex turn)
{
	double complex twice = turn * turn;

	if (moments->roundness == 0)
		return creal(moments->z2 * twice);

	double threefold = creal(moments->z3 * twice * turn);

	/* A square's z^4 is negative along its sides. */
	return creal(moments->z2 * twice) +
		   moments->roundness * (0.3 * threefold * threefold -
								 0.3 * creal(moments->z4 * twice * twice) / moments->radial4);
}

static double complex
best_direction(const ComplexMoments *moments)
{
	double complex step = cexp(-I * M_PI / TRIAL_ANGLES), turn = 1, best = 1;
	double top = -INFINITY;

	for (int i = 0; i < TRIAL_ANGLES; i++, turn *= step)
	{
		double value = fitness(moments, turn);

		if (value > top)
		{
			top = value;
			best = turn;
		}
	}

	double before = fitness(moments, best * conj(step)), after = fitness(moments, best * step);
	double bend = before - 2 * top + after;
	double shift = bend < -1e-9 ? (before - after) / (2 * bend) : 0;

	return conj(best) * cexp(I * shift * M_PI / TRIAL_ANGLES);
}

void
silhouette_axes(const Silhouette *silhouette, float axes[2][2])
{
	ComplexMoments moments = complex_moments(silhouette);
	double complex direction = best_direction(&moments);

	for (int a = 0; a < 2; a++, direction *= I)
	{
		double complex turn = conj(direction);
		double skew = creal(moments.z3 * turn * turn * turn + 3 * moments.z2_conj * turn);

		axes[a][0] = (float) (skew < 0 ? -creal(direction) : creal(direction));
		axes[a][1] = (float) (skew < 0 ? -cimag(direction) : cimag(direction));
	}
}

void
silhouette_extent(const Silhouette *silhouette, const float axis[2], float extent[2])
{
	extent[0] = INFINITY;
	extent[1] = -INFINITY;
	for (int y = silhouette->box.top; y < silhouette->box.bottom; y++)
	{
		const RowSummary *row = &silhouette->rows[y];
		float left = (float) row->left * axis[0] + (float) y * axis[1];
		float right = (float) row->right * axis[0] + (float) y * axis[1];

		if (row->right < row->left)
			continue;
		extent[0] = MIN(extent[0], MIN(left, right));
		extent[1] = MAX(extent[1], MAX(left, right));
	}
}
