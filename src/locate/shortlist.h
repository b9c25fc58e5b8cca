/*
 * Ranks all meshes for a piece of a frame, at a cost of one byte for each mesh and pair of points.
 * A pair's key is its length, on a log scale, and the three angles of its normals. The table holds
 * the log of how often each mesh shows each key, so a sum over pairs is a naive Bayes likelihood.
 */
#pragma once

#include "locate/item.h"

typedef struct Shortlist
{
	int count;
	double shortest;     /* the length at which the scale starts */
	uint8_t *likelihood; /* by key, and then by item */
} Shortlist;

/* From mem_alloc(). */
Shortlist shortlist_create(const Sought *items, int count);

/* Writes the numbers of all items, the likeliest first. The normals point to the camera's side. */
void shortlist_rank(const Shortlist *list, const Surfel *surfels, int count, Rng *rng, int *order);
