/*
 * For *.simd.c files. SIFT takes gradients on a 16x16 grid in the keypoint's own frame, so its cost
 * does not depend on the scale, and each sample's share of each cell is known beforehand. The
 * image is blurred by one scale, and the grid's spacing is less than that.
 */
#pragma once

#include "base/simd.h"
#include "feature/feature.h"

#define GRID 16
#define CORNERS (GRID + 1)
#define CORNER_ROOM ROUND_UP((CORNERS) * (CORNERS), LANES)
#define ROW_VECTORS (GRID / LANES)

typedef struct Gradients
{
	vf magnitude[GRID][ROW_VECTORS];
	vf turns[GRID][ROW_VECTORS]; /* the direction, from 0 to 1 */
} Gradients;

/* A pixel and the next, then the two below them. */
typedef struct Square
{
	float upper[2], lower[2];
} Square;

/* Copying pairs of pixels takes half the time of gathering each. The image is at least 2x2. */
static inline void
sample_corners(const Image *image, Keypoint point, float cosine, float sine, float *restrict out)
{
	float right = (float) image->width - 1;
	float bottom = (float) image->height - 1;
	int32_t places[CORNER_ROOM];
	float across[CORNER_ROOM];
	float down[CORNER_ROOM];
	Square squares[CORNER_ROOM];

	for (int i = 0; i < CORNER_ROOM; i += LANES)
	{
		vf index = vf_from_int(vi_iota() + i);
		vf grid_y = vf_from_int(vi_from_float((index + 0.5F) * (1.0F / CORNERS)));
		vf u = index - grid_y * CORNERS - GRID / 2.0F;
		vf v = grid_y - GRID / 2.0F;
		vf x = vf_min(vf_max(point.x + (cosine * u - sine * v), vf_set(0)), vf_set(right));
		vf y = vf_min(vf_max(point.y + (sine * u + cosine * v), vf_set(0)), vf_set(bottom));
		vi column = vi_from_float(vf_min(x, vf_set(right - 1)));
		vi row = vi_from_float(vf_min(y, vf_set(bottom - 1)));

		vi_store(places + i, row * image->width + column);
		vf_store(across + i, x - vf_from_int(column));
		vf_store(down + i, y - vf_from_int(row));
	}
#pragma GCC unroll 4
	for (int i = 0; i < CORNER_ROOM; i++)
	{
		memcpy(squares[i].upper, image_row(image, 0) + places[i], sizeof(squares[i].upper));
		memcpy(squares[i].lower, image_row(image, 1) + places[i], sizeof(squares[i].lower));
	}
	for (int i = 0; i < CORNER_ROOM; i++)
	{
		const Square *square = &squares[i];
		float upper = square->upper[0] + across[i] * (square->upper[1] - square->upper[0]);
		float lower = square->lower[0] + across[i] * (square->lower[1] - square->lower[0]);

		out[i] = upper + down[i] * (lower - upper);
	}
}

/* The centres of one vector's squares, in squares from the grid's centre. */
SIMD_INLINE vf
grid_columns(int vector)
{
	return vf_from_int(vi_iota() + vector * LANES) - (GRID - 1) / 2.0F;
}

SIMD_INLINE float
grid_row(int row)
{
	return (float) row - (GRID - 1) / 2.0F;
}

/* Each square's gradient comes from its four corners. Squares outside the image have none. */
static inline void
sample_gradients(const Image *image, Keypoint point, float width, Gradients *out)
{
	float cosine = width / GRID * cosf(point.angle);
	float sine = width / GRID * sinf(point.angle);
	float corners[CORNER_ROOM];

	if (MIN(image->width, image->height) < 2)
	{
		*out = (Gradients){0};
		return;
	}
	sample_corners(image, point, cosine, sine, corners);
	for (ptrdiff_t row = 0; row < GRID; row++)
		for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
		{
			const float *corner = corners + row * CORNERS + k * LANES;
			vf falling = vf_load(corner + CORNERS + 1) - vf_load(corner);
			vf rising = vf_load(corner + 1) - vf_load(corner + CORNERS);
			vf dx = falling + rising;
			vf dy = falling - rising;
			vf x = point.x - sine * grid_row((int) row) + cosine * grid_columns((int) k);
			vf y = point.y + cosine * grid_row((int) row) + sine * grid_columns((int) k);
			vi inside = (x >= 0) & (x <= (float) image->width - 1) & (y >= 0) &
						(y <= (float) image->height - 1);

			out->magnitude[row][k] = vf_keep(inside, vf_sqrt(dx * dx + dy * dy));
			out->turns[row][k] = vf_turns(dy, dx);
		}
}

/* A Gaussian over one axis of the grid, with sigma in squares. */
SIMD_INLINE vf
window(int vector, float sigma)
{
	return vf_exp(grid_columns(vector) * grid_columns(vector) * (-0.5F / (sigma * sigma)));
}
