#include "codebook/codebook.h"

#include "linalg/vector.h"

void
prepare_centres(Codebook *codebook)
{
	Matrix centres = {codebook->words, codebook->dim, (float *) codebook->means};
	float *bias = mem_alloc(codebook->words, sizeof(float));

	for (int k = 0; k < codebook->words; k++)
		bias[k] = -Kernel(dot)(matrix_row(&centres, k), matrix_row(&centres, k), centres.cols) / 2;
	panel_free(&codebook->panel);
	codebook->panel = panel_with_precision(&centres, bias, PANEL_NARROW);
	mem_free(bias);
}

void
nearest_centres(const Codebook *codebook, const Matrix *rows, int *nearest)
{
	const Panel *panel = &codebook->panel;
	size_t batch = panel_batch(panel);
	ScratchMark mark = scratch_mark();
	float *scores = scratch_alloc(batch * panel->stride, sizeof(float));

	for (size_t first = 0; first < rows->rows; first += batch)
	{
		size_t count = MIN(batch, rows->rows - first);

		check_interrupts();
		Kernel(panel_apply)(panel, matrix_row(rows, first), count, scores);
		for (size_t r = 0; r < count; r++)
		{
			int word = Kernel(largest_output)(scores + r * panel->stride, panel->stride);

			nearest[first + r] = word < codebook->words ? word : 0; /* if every score overflowed */
		}
	}
	scratch_release(mark);
}
