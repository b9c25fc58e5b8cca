/*
 * Both histograms take their gradients from a 16x16 grid in the keypoint's own frame, so their cost
 * does not depend on the scale, and each sample's share of each cell is known beforehand. The
 * image is blurred by one scale, and the grid's spacing is less than that.
 */
#include "feature/describe/sift.h"

#include "base/simd.h"
#include "linalg/vector.h"

#define GRID 16
#define CORNERS (GRID + 1)
#define CORNER_ROOM ROUND_UP((CORNERS) * (CORNERS), LANES)
#define ROW_VECTORS (GRID / LANES)

#define CELLS 4
#define DIRECTIONS 8
#define CLIP 0.2F

/* The Gaussian window of the orientation histogram, in scales. The grid spans 3 on each side. */
#define ORIENTATION_WINDOW 1.5F

/* A descriptor shorter than this, before it is scaled, holds only rounding errors. */
#define LEAST_LENGTH 1e-5F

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
static void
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
static void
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

void
Kernel(orientation_histogram)(const Image *image, Keypoint point, float *bins)
{
	Gradients gradients;
	float weights[GRID];

	/* One for each column of the grid, so that no sum waits for the one before. */
	float partial[GRID][ORIENTATION_BINS + 2] = {0};

	point.angle = 0;
	sample_gradients(image, point, 6 * ORIENTATION_WINDOW * point.scale, &gradients);
	for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
		vf_store(weights + k * LANES, window((int) k, GRID / 6.0F));
	for (int row = 0; row < GRID; row++)
		for (ptrdiff_t k = 0; k < ROW_VECTORS; k++)
		{
			vf weight = gradients.magnitude[row][k] * weights[row] * vf_load(weights + k * LANES);
			vf place = gradients.turns[row][k] * ORIENTATION_BINS;
			vi bin = vi_from_float(place);
			vf next = weight * (place - vf_from_int(bin));

			weight -= next;
#pragma GCC unroll 1
			EACH_LANE(i)
			{
				partial[i][bin[i]] += weight[i];
				partial[i][bin[i] + 1] += next[i];
			}
		}
	memset(bins, 0, ORIENTATION_BINS * sizeof(float));
	EACH_LANE(i)
	{
		partial[i][0] += partial[i][ORIENTATION_BINS];
		for (int bin = 0; bin < ORIENTATION_BINS; bin++)
			bins[bin] += partial[i][bin];
	}
}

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
	vf cells[CELLS][CELLS] = {0};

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
				cells[y][x] += columns[y] * vf_load(weights[x] + k * LANES);
	}
	for (int y = 0; y < CELLS; y++)
		for (int x = 0; x < CELLS; x++)
			out[(y * CELLS + x) * DIRECTIONS + direction] = vf_sum(cells[y][x]);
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
