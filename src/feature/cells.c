#include "feature/cells.h"

#define MAX_SCALES 6

const Option centred_grid_options[] = {
	{"cell", OPTION_INTEGER, "4", 2, 64},
	{"scales", OPTION_INTEGER, "3", 1, MAX_SCALES},
	{"fold", OPTION_FLAG, "false"},
	{0},
};

static Cells
cleared(Cells cells)
{
	size_t count = (size_t) cells.columns * cells.rows;

	cells.values =
		memset(descriptor_rows(count, cells.bins).data, 0, count * cells.bins * sizeof(float));
	return cells;
}

Cells
cells_within(const Image *image, int bins, int width, int step)
{
	int spacing = MIN(width, step);

	while (width % spacing != 0 || step % spacing != 0)
		spacing--;
	return cleared((Cells){.bins = bins,
						   .width = width,
						   .step = step,
						   .spacing = spacing,
						   .columns = (image->width - 1) / spacing + 1,
						   .rows = (image->height - 1) / spacing + 1});
}

Cells
cells_around(const Image *image, int bins, int width)
{
	int middle[2] = {image->width / 2, image->height / 2};
	int reach[2] = {(middle[0] + width / 2) / width + 1, (middle[1] + width / 2) / width + 1};

	return cleared((Cells){.bins = bins,
						   .width = width,
						   .step = width,
						   .spacing = width,
						   .origin = {middle[0] - reach[0] * width, middle[1] - reach[1] * width},
						   .columns = 2 * reach[0] + 1,
						   .rows = 2 * reach[1] + 1});
}

/* Each cell gets the mean, over its tent, of a Gaussian whose sigma is half the patch. */
static void
gaussian_window(int width, float *window)
{
	float line[PATCH_SIDE] = {0};

	for (int cell = 0; cell < PATCH_SIDE; cell++)
		for (int x = 1 - width; x < width; x++)
		{
			float z = ((float) x / (float) width + (float) cell - 1.5F) / 2;

			line[cell] += expf(-z * z / 2);
		}
	for (int cell = 0; cell < PATCH_CELLS; cell++)
		window[cell] = line[cell % PATCH_SIDE] * line[cell / PATCH_SIDE];
}

/*
 * Writes the fold of each patch of a row, whose cells are neighbours in the grid. On a plane,
 * rounding decides it, so stored vectors need the sums to keep their order.
 */
static void
find_folds(const float *top, size_t columns, uint32_t *restrict folds)
{
	for (size_t first = 0; first + PATCH_SIDE <= columns; first++)
	{
		float x = 0, y = 0;

		for (size_t j = 0; j < PATCH_SIDE; j++)
			for (size_t i = 0; i < PATCH_SIDE; i++)
			{
				x += top[j * columns + first + i] * ((float) i - 1.5F);
				y += top[j * columns + first + i] * ((float) j - 1.5F);
			}
		folds[first] = (x < 0) * FLIP_X + (y < 0) * FLIP_Y + (fabsf(y) > fabsf(x)) * EXCHANGE;
	}
}

Patch *
list_patches(Level *level, PatchNorm norm, Keypoints *keypoints)
{
	Cells *cells = &level->cells;
	int apart = cells->width / cells->spacing, stride = cells->step / cells->spacing;
	size_t columns = cells->columns, count = columns * cells->rows, found = 0;
	Patch *patches = scratch_alloc(count, sizeof(Patch));
	float *masses = scratch_alloc(count, sizeof(float));
	float *strip = scratch_alloc(columns, sizeof(float));
	uint32_t *folds = scratch_zero(columns, sizeof(uint32_t));
	float centre[2] = {(float) cells->origin[0] + 1.5F * (float) cells->width + 0.5F,
					   (float) cells->origin[1] + 1.5F * (float) cells->width + 0.5F};
	uint32_t allowed = norm == NORM_FOLDED ? FOLDS - 1 : norm == NORM_MIRRORED ? FLIP_X : 0;

	Kernel(weigh_cells)(cells, norm, masses);
	for (int y = 0; y + 3 * apart < cells->rows; y += stride, check_interrupts())
	{
		const float *top = masses + y * columns;
		size_t down = apart * columns;

		for (size_t x = 0; x < columns; x++)
			strip[x] = (top[x] + top[x + down]) + (top[x + 2 * down] + top[x + 3 * down]);
		if (allowed)
			find_folds(top, columns, folds);
		for (int x = 0; x + 3 * apart < cells->columns; x += stride)
		{
			float mass =
				(strip[x] + strip[x + apart]) + (strip[x + 2 * apart] + strip[x + 3 * apart]);

			if (mass <= LEAST_MASS)
				continue;
			patches[found++] = (Patch){(uint32_t) (y * columns + x), folds[x] & allowed, mass};
			keypoints_add(
				keypoints,
				(Keypoint){(centre[0] + (float) (x * cells->spacing)) * level->zoom[0] - 0.5F,
						   (centre[1] + (float) (y * cells->spacing)) * level->zoom[1] - 0.5F,
						   (float) cells->width / 3 * level->zoom[0], 0, mass});
		}
	}
	return patches;
}

Matrix
describe_patches(Level *levels, int count, PatchNorm norm, Keypoints *keypoints)
{
	Patch **patches = scratch_alloc(count, sizeof(Patch *));
	size_t *ends = scratch_alloc(count, sizeof(size_t));

	for (int l = 0; l < count; l++)
	{
		patches[l] = list_patches(&levels[l], norm, keypoints);
		ends[l] = keypoints->count;
	}

	Matrix rows = descriptor_rows(keypoints->count, PATCH_CELLS * levels[0].cells.bins);

	for (size_t l = 0, row = 0; l < (size_t) count; row = ends[l++])
	{
		float window[PATCH_CELLS];

		check_interrupts();
		if (norm == NORM_SIFT)
		{
			gaussian_window(levels[l].cells.width, window);
			Kernel(write_sift_patches)(&levels[l].cells, patches[l], ends[l] - row, window,
									   matrix_row(&rows, row));
		}
		else
			Kernel(write_root_patches)(&levels[l].cells, patches[l], ends[l] - row,
									   matrix_row(&rows, row));
	}
	return rows;
}

Matrix
describe_centred(const Image *image, Voter *voter, int bins, PatchNorm norm,
				 const Settings *settings, Keypoints *keypoints)
{
	int count = setting_int(settings, "scales"), finest = setting_int(settings, "cell");
	Cells grids[MAX_SCALES];
	Level levels[MAX_SCALES] = {0};

	for (int s = 0; s < count; s++)
		grids[s] = cells_around(image, bins, (int) lrint(finest * pow(1.5, s)));
	Kernel(fill_cells)(image, voter, grids, count);
	for (int s = 0; s < count; s++)
		levels[s] = (Level){grids[s], {1, 1}};
	return describe_patches(levels, count, norm, keypoints);
}
