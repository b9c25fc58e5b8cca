/* The dual variables of a batch of SVMs, [row][plane]. What memory cannot hold is in a file. */
#pragma once

#include "base/spill.h"

typedef struct Alphas
{
	size_t rows, planes;
	size_t block;  /* the most rows that are open at once */
	Spill *pages;  /* NULL if all fit */
	float *values; /* of all rows or, with pages, of the open block */
} Alphas;

/* In scratch memory, apart from what alphas_free() frees. Clear them before use. */
Alphas alphas_create(size_t rows, size_t planes, size_t block, size_t memory);
void alphas_free(Alphas *alphas);

void alphas_clear(Alphas *alphas);

/* The block of rows that starts at `first`. alphas_close() keeps the changes to it. */
float *alphas_open(Alphas *alphas, size_t first);
void alphas_close(Alphas *alphas, size_t first);
