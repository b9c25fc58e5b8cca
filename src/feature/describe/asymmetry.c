#include "feature/describe/asymmetry.h"

/* It lets the cells vary among shapes about as much as the layers do. */
#define CELL_WEIGHT 0.6F

void
describe_asymmetry(const float *grid, float *out)
{
	for (int reversed = 1; reversed <= MIRRORINGS; reversed++)
	{
		uint16_t sources[OUTER_GRID_LENGTH];
		float layers[GRID_SIDE] = {0};

		turn_outer_grid(reversed, sources);
		for (int i = 0; i < OUTER_GRID_LENGTH; i++)
		{
			int cell = i / 3, x = cell / GRID_SIDE / GRID_SIDE, y = cell / GRID_SIDE % GRID_SIDE;
			float gap = fabsf(grid[i] - grid[sources[i]]);

			layers[cell % GRID_SIDE] += gap * gap;
			if (reversed <= LEVEL_MIRRORINGS && x < GRID_SIDE / 2 && y < GRID_SIDE / 2)
				*out++ = CELL_WEIGHT * sqrtf(gap);
		}
		for (int z = 0; z < GRID_SIDE; z++)
			*out++ = sqrtf(layers[z]);
	}
}
