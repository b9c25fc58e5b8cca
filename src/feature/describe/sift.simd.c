#include "feature/describe/sift.h"

#include "feature/gradient_grid.h"
#include "linalg/vector.h"

#define CELLS 4
#define DIRECTIONS 8
#define CLIP 0.2F

/* A descriptor shorter than this, before it is scaled, holds only rounding errors. */
#define LEAST_LENGTH 1e-5F

SIMD_INLINE vf
tent(vf distance)
{
	return vf_max(1 - vf_abs(distance), vf_set(0));
}

/* The grid is a cell wider than the descriptor, since a cell takes a share of its neighbours. */
static void
cell_weights(float weights[CELLS][GRID])
{
	float squares = (float) GRID / (CELLS + 1);

	for (int cell = 0; cell < CELLS; cell++)
		for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
			vf_store(weights[cell] + k * LANES, window((int) k, squares * CELLS / 2) *
													tent(grid_columns((int) k) / squares -
														 ((float) cell - (CELLS - 1) / 2.0F)));
}

static void
pool_direction(const Gradients *gradients, float weights[CELLS][GRID], int direction, float *out)
{
	WideSum cells[CELLS][CELLS] = {0};

	for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
	{
		vf columns[CELLS] = {0};

		for (int row = 0; row < GRID; row++)
		{
			vf distance = vf_abs(gradients->turns[row][k] * DIRECTIONS - (float) direction);
			vf share = gradients->magnitude[row][k] * tent(vf_min(distance, DIRECTIONS - distance));

			for (int y = 0; y < CELLS; y++)
				columns[y] += weights[y][row] * share;
		}
		for (int y = 0; y < CELLS; y++)
			for (int x = 0; x < CELLS; x++)
				wide_add(&cells[y][x], k * LANES, columns[y] * vf_load(weights[x] + k * LANES));
	}
	for (int y = 0; y < CELLS; y++)
		for (int x = 0; x < CELLS; x++)
			out[(y * CELLS + x) * DIRECTIONS + direction] = wide_total(cells[y][x]);
}

bool
Kernel(sift_histograms)(const Image *image, Keypoint point, float *out)
{
	Gradients gradients;
	float weights[CELLS][GRID];

	sample_gradients(image, point, (CELLS + 1) * SIFT_CELL_SCALES * point.scale, &gradients);
	cell_weights(weights);
	for (int direction = 0; direction < DIRECTIONS; direction++)
		pool_direction(&gradients, weights, direction, out);
	if (Kernel(normalise)(out, SIFT_DIM) < LEAST_LENGTH)
		return false;
	for (int i = 0; i < SIFT_DIM; i += LANES)
		vf_store(out + i, vf_min(vf_load(out + i), vf_set(CLIP)));
	(void) Kernel(normalise)(out, SIFT_DIM);
	return true;
}
