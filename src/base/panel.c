#include "base/panel.h"

#include <float.h>

Panel
panel_create(const Matrix *weights, const float *bias)
{
	Panel panel = {.inputs = weights->cols, .outputs = (int) weights->rows};

	panel.stride = ROUND_UP(panel.outputs, PANEL_BLOCK);
	panel.weights = mem_zero((size_t) panel.stride * panel.inputs, sizeof(float));
	panel.bias = mem_alloc(panel.stride, sizeof(float));
	for (int o = 0; o < panel.outputs; o++)
	{
		const float *row = matrix_row(weights, o);
		float *column = panel.weights + (size_t) (o - o % PANEL_BLOCK) * panel.inputs;

		for (size_t i = 0; i < (size_t) panel.inputs; i++)
			column[i * PANEL_BLOCK + o % PANEL_BLOCK] = row[i];
		panel.bias[o] = bias ? bias[o] : 0;
	}
	for (int o = panel.outputs; o < panel.stride; o++)
		panel.bias[o] = -FLT_MAX;
	return panel;
}

void
panel_free(Panel *panel)
{
	mem_free(panel->weights);
	mem_free(panel->bias);
	*panel = (Panel){0};
}
