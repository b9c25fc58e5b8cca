#include "learn/linear/screen.h"

#include "linalg/vector.h"

struct Screen
{
	Panel panel;
	float shifts[SCREEN_PLANES];
	Matrix x;
	float *outputs;
};

size_t
screen_memory(size_t rows, int cols)
{
	/* The panel and the rows' copy in it are floats with the portable kernels. */
	return sizeof(Screen) +
		   ((SCREEN_PLANES + 2 * rows) * cols + rows * SCREEN_PLANES) * sizeof(float);
}

Screen *
screen_create(size_t rows, int cols)
{
	Screen *screen = scratch_zero(1, sizeof(Screen));

	screen->x = (Matrix){rows, cols, scratch_zero(rows * cols, sizeof(float))};
	screen->outputs = scratch_alloc(rows * SCREEN_PLANES, sizeof(float));
	return screen;
}

void
screen_free(Screen *screen)
{
	panel_free(&screen->panel);
}

void
screen_load(Screen *screen, const ScreenPlanes *planes)
{
	panel_free(&screen->panel);
	screen->panel = panel_with_precision(&planes->weights, planes->biases, PANEL_UPPER_BOUND);
	memcpy(screen->shifts, planes->shifts, sizeof(screen->shifts));
}

void
screen_rows(Screen *screen, const TrainingSet *set, const void **rows, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (rows[i])
			training_row_floats(set, rows[i], matrix_row(&screen->x, i));
	Kernel(panel_apply)(&screen->panel, screen->x.data, screen->x.rows, screen->outputs);
}

uint64_t
screen_passes(const Screen *screen, size_t row, float along)
{
	const float *outputs = screen->outputs + row * SCREEN_PLANES;
	uint64_t passes = 0;

	for (int m = 0; m < SCREEN_PLANES; m++)
		passes |= (uint64_t) !(outputs[m] + screen->shifts[m] * along < 0) << m;
	return passes;
}
