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

/* Rounds x to integers of total length under 2^15, and returns what 1 stands for. */
DECLARE_KERNEL(float, narrow, (const float *x, int count, int16_t *out));

/* The first of the largest of `count` numbers, where count is a multiple of PANEL_BLOCK. */
DECLARE_KERNEL(int, largest_output, (const float *outputs, int count));
