#include "feature/detect/extrema.h"

#define MAX_MOVES 5

/* The fit can raise a sample's value, so samples somewhat short of the threshold are tried. */
#define SAMPLE_SHARE 0.8F

/* A fit that lands further away than this is tried again from the neighbour. */
#define MOVE_BEYOND 0.6

typedef struct Quadratic
{
	double value;
	double gradient[3];
	double hessian[3][3];
} Quadratic;

static Quadratic
fit_quadratic(const Stack *stack, const int at[3])
{
	static const int step[3] = {1, 3, 9};
	float cube[27];
	const float *centre = cube + 13;

	for (int i = 0; i < 27; i++)
		cube[i] = stack_sample(stack, at[0] + i % 3 - 1, at[1] + i / 3 % 3 - 1, at[2] + i / 9 - 1);

	Quadratic fit = {*centre};

	for (int i = 0; i < 3; i++)
	{
		const float *ahead = centre + step[i];
		const float *behind = centre - step[i];

		fit.gradient[i] = ((double) *ahead - *behind) / 2;
		fit.hessian[i][i] = (double) *ahead + *behind - 2 * fit.value;
		for (int j = 0; j < i; j++)
			fit.hessian[i][j] = fit.hessian[j][i] =
				((double) ahead[step[j]] - ahead[-step[j]] - behind[step[j]] + behind[-step[j]]) /
				4;
	}
	return fit;
}

/* offset = -hessian^-1 gradient, by cofactors. Returns false if the Hessian is singular. */
static bool
stationary_point(const Quadratic *fit, double offset[3])
{
	double determinant = 0;

	for (int i = 0; i < 3; i++)
	{
		const double *a = fit->hessian[(i + 1) % 3];
		const double *b = fit->hessian[(i + 2) % 3];
		double cofactors[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
							   a[0] * b[1] - a[1] * b[0]};

		offset[i] = 0;
		for (int j = 0; j < 3; j++)
			offset[i] -= cofactors[j] * fit->gradient[j];
		determinant += cofactors[0] * fit->hessian[i][0];
	}
	if (determinant == 0)
		return false;
	for (int i = 0; i < 3; i++)
		offset[i] /= determinant;
	return true;
}

/* Steps towards the offset, within the layer and off its edge. Returns false if it stays. */
static bool
move_towards(const Stack *stack, const double offset[3], int at[3])
{
	int sizes[2] = {stack->images->width, stack->images->height};
	bool moved = false;

	for (int i = 0; i < 2; i++)
	{
		int next = at[i] + (offset[i] > MOVE_BEYOND) - (offset[i] < -MOVE_BEYOND);

		next = CLAMP(next, 1, sizes[i] - 2);
		moved |= next != at[i];
		at[i] = next;
	}
	return moved;
}

static bool
refine(const Stack *stack, int at[3], Extremum *out)
{
	Quadratic fit;
	double offset[3];
	int moves = 0;

	do
	{
		fit = fit_quadratic(stack, at);
		if (!stationary_point(&fit, offset))
			return false;
	} while (++moves < MAX_MOVES && move_towards(stack, offset, at));

	double value = fit.value;

	for (int i = 0; i < 3; i++)
	{
		if (!(fabs(offset[i]) < 1))
			return false;
		value += fit.gradient[i] * offset[i] / 2;
	}
	*out = (Extremum){
		.x = (float) (at[0] + offset[0]),
		.y = (float) (at[1] + offset[1]),
		.layer = (float) (at[2] + offset[2]),
		.value = (float) value,
		.trace = (float) (fit.hessian[0][0] + fit.hessian[1][1]),
		.determinant =
			(float) (fit.hessian[0][0] * fit.hessian[1][1] - fit.hessian[0][1] * fit.hessian[0][1]),
	};
	return true;
}

void
find_extrema(const Stack *stack, float threshold,
			 void (*found)(const Extremum *extremum, void *arg), void *arg)
{
	ScratchMark mark = scratch_mark();
	int *columns = scratch_alloc(stack->images->width, sizeof(int));

	for (int y = 1; y < stack->images->height - 1; y++)
	{
		check_interrupts();
		for (int layer = 1; layer < stack->layers - 1; layer++)
		{
			int count = Kernel(extreme_samples)(stack, layer, y, SAMPLE_SHARE * threshold, columns);
			Extremum extremum;

			for (int i = 0; i < count; i++)
				if (refine(stack, (int[]){columns[i], y, layer}, &extremum) &&
					fabsf(extremum.value) > threshold)
					found(&extremum, arg);
		}
	}
	scratch_release(mark);
}
