/*
 * An affine map y = Wx + b, laid out once so that it can be applied to many small batches.
 * sgemm repacks W on every call, which at these sizes costs as much as the product.
 */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

/* Outputs are computed in blocks of this many. */
#define PANEL_BLOCK 64

/* Rows are fastest in multiples of this. */
#define PANEL_TILE_ROWS 6

typedef enum Precision
{
	PANEL_FLOAT,
	PANEL_NARROW,      /* 16-bit integers: twice as fast, with errors of about 1e-5 |w| |x| */
	PANEL_UPPER_BOUND, /* the same, raised by five times that error */
} Precision;

typedef struct Panel
{
	int inputs;
	int outputs;
	int stride; /* outputs, rounded up to PANEL_BLOCK */
	Precision precision;
	int steps;     /* inputs, or pairs of them if narrow */
	void *weights; /* [block][step][PANEL_BLOCK]: a float, or two 16-bit integers */
	float *units;  /* if narrow, what 1 stands for in each output's weights */
	float *bias;   /* stride numbers; the padding is -FLT_MAX, so that it never wins */
} Panel;

/* weights has one row per output. bias may be NULL. */
Panel panel_with_precision(const Matrix *weights, const float *bias, Precision precision);
void panel_free(Panel *panel);

static inline Panel
panel_create(const Matrix *weights, const float *bias)
{
	return panel_with_precision(weights, bias, PANEL_FLOAT);
}

/* How many rows to apply at a time, so that they and their outputs stay in cache. */
static inline size_t
panel_batch(const Panel *panel)
{
	return panel->stride > 512 ? 24 : 48;
}

/* x has `rows` rows of panel->inputs numbers; out gets as many rows of panel->stride numbers. */
DECLARE_KERNEL(void, panel_apply, (const Panel *panel, const float *x, size_t rows, float *out));

/*
 * The same for a narrow panel whose inputs are each number of a row, followed by its square. A row
 * has a multiple of 16 numbers. The two share a step, so one zero is enough to skip it.
 */
DECLARE_KERNEL(void, panel_apply_quadratic,
			   (const Panel *panel, const float *x, size_t rows, float *out));

/* Rows as a panel multiplies them: `steps` floats each, or pairs of integers and their unit. */
typedef struct PanelRows
{
	const int32_t *steps;
	const float *units; /* NULL for floats */
} PanelRows;

/* For rows that meet several parts of one panel. In scratch memory, or pointing into x. */
DECLARE_KERNEL(PanelRows, panel_load, (const Panel *panel, const float *x, size_t rows));

typedef struct Winner
{
	uint32_t output;
	float score;
} Winner;

/* For each chosen row, as largest_output() finds it. If all overflow, it may be the padding. */
DECLARE_KERNEL(void, best_outputs,
			   (const Panel *panel, PanelRows x, const uint32_t *chosen, size_t rows, Winner *out));

/* At most `count` outputs from `first`, both multiples of PANEL_BLOCK. It shares the memory. */
static inline Panel
panel_part(const Panel *panel, int first, int count)
{
	Panel part = *panel;

	part.outputs = MIN(count, panel->outputs - first);
	part.stride = MIN(count, panel->stride - first);
	part.weights = (uint32_t *) panel->weights + (size_t) first * panel->steps;
	part.units += first;
	part.bias += first;
	return part;
}

/* Rounds x to integers of total length under 2^15, and returns what 1 stands for. */
DECLARE_KERNEL(float, narrow, (const float *x, int count, int16_t *out));

/* The first of the largest of `count` numbers, where count is a multiple of PANEL_BLOCK. */
DECLARE_KERNEL(int, largest_output, (const float *outputs, int count));
