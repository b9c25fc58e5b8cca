#include "learn/method/margins.h"

/* Two numbers are fitted, which takes few rows, and fewer where each has many margins. */
#define MIN_VALIDATION_ROWS 100
#define MAX_MARGINS 50000

Validation
validation_choose(const TrainingSet *set)
{
	size_t most = CLAMP(MAX_MARGINS / set->classes, MIN_VALIDATION_ROWS, MOST_VALIDATION_ROWS);
	Validation validation = {.rows = scratch_alloc(most, sizeof(uint32_t))};

	if (memchr(set->held_out, true, set->rows))
		validation.skip = set->held_out;
	for (size_t row = 0; row < set->rows && validation.count < most; row++)
		if (!validation.skip || validation.skip[row])
			validation.rows[validation.count++] = (uint32_t) row;
	return validation;
}

/* A row for each validation row, in scratch memory. */
static Matrix
validation_margins(const TrainingSet *set, const Validation *validation, MarginFunction *margins,
				   const void *model)
{
	Matrix values = {validation->count, set->classes,
					 scratch_alloc(validation->count * set->classes, sizeof(float))};
	float *x = scratch_alloc(set->dim, sizeof(float));

	for (size_t p = 0; p < validation->count; p++)
	{
		report_progress("trying held-out rows", p, validation->count);
		training_row(set, validation->rows[p], x);
		margins(model, x, matrix_row(&values, p));
	}
	return values;
}

size_t
validation_right(const TrainingSet *set, const Validation *validation, MarginFunction *margins,
				 const void *model)
{
	ScratchMark mark = scratch_mark();
	Matrix values = validation_margins(set, validation, margins, model);
	size_t right = 0;

	for (size_t p = 0; p < validation->count; p++)
	{
		const float *row = matrix_row(&values, p);
		int above = 0;

		for (int c = 0; c < set->classes; c++)
			above += row[c] >= row[set->labels[validation->rows[p]]];
		right += above == 1;
	}
	scratch_release(mark);
	return right;
}

Calibration
margins_calibrate(const TrainingSet *set, const Validation *validation, MarginFunction *margins,
				  const void *model)
{
	ScratchMark mark = scratch_mark();
	Matrix values = validation_margins(set, validation, margins, model);
	Calibration calibration =
		sigmoid_calibrate(set, validation->rows, validation->count, values.data);

	scratch_release(mark);
	return calibration;
}

void
margins_to_probabilities(Sigmoid sigmoid, float *margins, int classes)
{
	float margin = NAN, probability = 0;

	/* The neighbour methods give most classes one margin. Only overflow makes one NaN. */
	for (int c = 0; c < classes; c++)
	{
		if (margins[c] != margin)
		{
			margin = margins[c];
			probability = isnan(margin) ? 0 : sigmoid_apply(sigmoid, margin);
		}
		margins[c] = probability;
	}
}
