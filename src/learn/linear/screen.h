/*
 * With many classes, nearly every row is far on the negative side of nearly every plane. A screen
 * finds the exceptions with one 16-bit product for a block of rows and a snapshot of all planes.
 */
#pragma once

#include "learn/method/method.h"
#include "linalg/panel.h"

#define SCREEN_PLANES PANEL_BLOCK

/* A row x, whose product with the common direction is `along`, passes a plane if this is >= 0. */
typedef struct ScreenPlanes
{
	Matrix weights;              /* weights.x */
	float shifts[SCREEN_PLANES]; /* + shift * along */
	float biases[SCREEN_PLANES]; /* + bias */
} ScreenPlanes;

typedef struct Screen Screen;

/* `rows` is a multiple of PANEL_TILE_ROWS, and `cols` is the set's dim or more. */
size_t screen_memory(size_t rows, int cols);

/* In scratch memory, apart from what screen_free() frees. */
Screen *screen_create(size_t rows, int cols);
void screen_free(Screen *screen);

void screen_load(Screen *screen, const ScreenPlanes *planes);

/* Takes a block's rows as they are stored. Those that are NULL are not asked about. */
void screen_rows(Screen *screen, const TrainingSet *set, const void **rows, size_t count);

/* A bit for each plane that a row of that block passes, or is within rounding of passing. */
uint64_t screen_passes(const Screen *screen, size_t row, float along);
