#include "linalg/panel.h"

#include <float.h>

Panel
panel_with_precision(const Matrix *weights, const float *bias, Precision precision)
{
	Panel panel = {.inputs = weights->cols, .outputs = (int) weights->rows, .precision = precision};
	ScratchMark mark = scratch_mark();
	int16_t *narrowed = scratch_zero(panel.inputs + 1, sizeof(int16_t));

	panel.stride = ROUND_UP(panel.outputs, PANEL_BLOCK);
	panel.steps = precision == PANEL_FLOAT ? panel.inputs : (panel.inputs + 1) / 2;
	panel.weights = mem_zero((size_t) panel.stride * panel.steps, sizeof(uint32_t));
	panel.units = mem_zero(panel.stride, sizeof(float));
	panel.bias = mem_alloc(panel.stride, sizeof(float));
	for (int o = 0; o < panel.outputs; o++)
	{
		const uint32_t *row = (const uint32_t *) matrix_row(weights, o);
		uint32_t *column =
			(uint32_t *) panel.weights + (size_t) (o - o % PANEL_BLOCK) * panel.steps;

		if (precision != PANEL_FLOAT)
		{
			panel.units[o] = Kernel(narrow)(matrix_row(weights, o), panel.inputs, narrowed);
			row = (const uint32_t *) narrowed;
		}
		for (size_t i = 0; i < (size_t) panel.steps; i++)
			column[i * PANEL_BLOCK + o % PANEL_BLOCK] = row[i];
		panel.bias[o] = bias ? bias[o] : 0;
	}
	for (int o = panel.outputs; o < panel.stride; o++)
		panel.bias[o] = -FLT_MAX;
	scratch_release(mark);
	return panel;
}

void
panel_free(Panel *panel)
{
	mem_free(panel->weights);
	mem_free(panel->units);
	mem_free(panel->bias);
	*panel = (Panel){0};
}
