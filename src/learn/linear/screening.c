#include "learn/linear/screening.h"

#include "linalg/vector.h"

struct Screening
{
	Panel panel;
	float shifts[SCREENING_PLANES];
	Matrix x;
	float *outputs;
};

size_t
screening_memory(size_t rows, int cols)
{
	/* The panel and its copy of the rows are of 16-bit integers. */
	return sizeof(Screening) + (SCREENING_PLANES + rows) * cols * sizeof(int16_t) +
		   rows * (cols + SCREENING_PLANES) * sizeof(float);
}

Screening *
screening_create(size_t rows, int cols)
{
	Screening *screening = scratch_zero(1, sizeof(Screening));

	screening->x = (Matrix){rows, cols, scratch_zero(rows * cols, sizeof(float))};
	screening->outputs = scratch_alloc(rows * SCREENING_PLANES, sizeof(float));
	return screening;
}

void
screening_free(Screening *screening)
{
	panel_free(&screening->panel);
}

void
screening_load(Screening *screening, const ScreeningPlanes *planes)
{
	panel_free(&screening->panel);
	screening->panel = panel_with_precision(&planes->weights, planes->biases, PANEL_UPPER_BOUND);
	memcpy(screening->shifts, planes->shifts, sizeof(screening->shifts));
}

void
screening_rows(Screening *screening, const TrainingSet *set, const void **rows, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (rows[i])
			training_row_floats(set, rows[i], matrix_row(&screening->x, i));
	Kernel(panel_apply)(&screening->panel, screening->x.data, screening->x.rows,
						screening->outputs);
}

PlaneSet
screening_passes(const Screening *screening, size_t row, float along)
{
	const float *outputs = screening->outputs + row * screening->panel.stride;
	PlaneSet passes = 0;

	for (int m = 0; m < screening->panel.outputs; m++)
		if (!(outputs[m] + screening->shifts[m] * along < 0))
			passes |= plane_bit(m);
	return passes;
}
