/*
 * An affine map y = Wx + b, laid out once so that it can be applied to many small batches.
 * sgemm repacks W on every call, which at these sizes costs as much as the product.
 */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

/* Outputs are computed in blocks of this many. */
#define PANEL_BLOCK 64

typedef struct Panel
{
	int inputs;
	int outputs;
	int stride;     /* outputs, rounded up to PANEL_BLOCK */
	float *weights; /* [block][input][PANEL_BLOCK] */
	float *bias;    /* stride numbers; the padding is -FLT_MAX, so that it never wins */
} Panel;

/* weights has one row per output. bias may be NULL. */
Panel panel_create(const Matrix *weights, const float *bias);
void panel_free(Panel *panel);

/* x has `rows` rows of panel->inputs numbers; out gets as many rows of panel->stride numbers. */
DECLARE_KERNEL(void, panel_apply, (const Panel *panel, const float *x, size_t rows, float *out));
