/*
 * Which of the pieces between creases make one object. Small pieces join what they touch most. For
 * each pair of the parts so made that are near each other, a net judges whether they are one thing:
 * by their shapes, how each is held up, and the border between them. The surest pairs merge first,
 * and are then judged anew against their neighbours (Nunez-Iglesias et al. 2013).
 *
 * eval/segment_weights.c fits the net on simulated scenes.
 */
#pragma once

#include "segment/grouping.h"

#define PART_CLUES 17
#define PAIR_CLUES (2 * PART_CLUES + 23)

/* Joins the scene's sets, and sets its bases. The contacts are those of find_neighbours(). */
void merge_parts(Tabletop *scene);

/* The log of the odds that two parts with these clues are one object. */
float pair_odds(const float *clues);
