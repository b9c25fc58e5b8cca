/*
 * The nearest word to each row of a sample, pass after pass, while the words move (after Ding et
 * al. 2015). Words that lie together form a group. A row remembers how far the nearest of each
 * group was, and skips the group until its words may have moved enough to beat the row's own. The
 * answers are those of nearest_centres(), ties included.
 */
#pragma once

#include "codebook/sample.h"

typedef struct WordSearch WordSearch;

/* What the rows remember takes at most `memory` bytes, and spills past that. */
WordSearch *word_search_create(const Matrix *centres, size_t memory);
void word_search_free(WordSearch *search);

/* Call it whenever the centres have moved. */
void word_search_update(WordSearch *search, const Matrix *centres);

/* Writes the nearest word to each row of the sweep's block. */
void word_search_assign(WordSearch *search, const Sweep *sweep, int *nearest);
