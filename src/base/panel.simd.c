#include "base/panel.h"

#include "base/simd.h"

/* A tile of sums that fills the registers: 24 of AVX-512's 32, otherwise 12 of 16. */
#define TILE_ROWS 6
#define TILE_VECTORS (LANES == 16 ? 4 : 2)

SIMD_INLINE void
apply_tile(const Panel *panel, int first, const float *x, int rows, float *out)
{
	const float *weights = panel->weights + (size_t) (first - first % PANEL_BLOCK) * panel->inputs +
						   first % PANEL_BLOCK;
	size_t inputs = panel->inputs;
	vf sums[TILE_ROWS][TILE_VECTORS];

	for (int r = 0; r < rows; r++)
		for (size_t v = 0; v < TILE_VECTORS; v++)
			sums[r][v] = vf_load(panel->bias + first + v * LANES);
	for (size_t i = 0; i < inputs; i++, weights += PANEL_BLOCK)
		for (int r = 0; r < rows; r++)
			for (size_t v = 0; v < TILE_VECTORS; v++)
				sums[r][v] += x[r * inputs + i] * vf_load(weights + v * LANES);
	for (size_t r = 0; r < (size_t) rows; r++)
		for (size_t v = 0; v < TILE_VECTORS; v++)
			vf_store(out + r * panel->stride + first + v * LANES, sums[r][v]);
}

void
KERNEL(panel_apply)(const Panel *panel, const float *x, size_t rows, float *out)
{
	for (int first = 0; first < panel->stride; first += TILE_VECTORS * LANES)
	{
		size_t r = 0;

		for (; r + TILE_ROWS <= rows; r += TILE_ROWS)
			apply_tile(panel, first, x + r * panel->inputs, TILE_ROWS, out + r * panel->stride);
		for (; r < rows; r++)
			apply_tile(panel, first, x + r * panel->inputs, 1, out + r * panel->stride);
	}
}
