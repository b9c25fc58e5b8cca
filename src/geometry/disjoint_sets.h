/*
 * Union-find over the numbers from 0, in which each member is either like its set's root or flipped
 * against it, as a triangle is wound like its neighbour or against it. The root is the lowest
 * member.
 */
#pragma once

#include "base/base.h"

typedef struct DisjointSets
{
	uint32_t *parent;
	bool *flipped; /* against the parent */
} DisjointSets;

/* Each number by itself, in scratch memory. */
static inline DisjointSets
sets_create(size_t count)
{
	DisjointSets sets = {scratch_alloc(count, sizeof(uint32_t)), scratch_zero(count, sizeof(bool))};

	for (size_t i = 0; i < count; i++)
		sets.parent[i] = (uint32_t) i;
	return sets;
}

/* Inverts *flipped if the member is flipped against the root. Halves the path as it goes. */
static inline uint32_t
sets_root(const DisjointSets *sets, uint32_t member, bool *flipped)
{
	for (; sets->parent[member] != member; member = sets->parent[member])
	{
		uint32_t parent = sets->parent[member];

		sets->flipped[member] ^= sets->flipped[parent];
		sets->parent[member] = sets->parent[parent];
		*flipped ^= sets->flipped[member];
	}
	return member;
}

/* Returns false if they were in one set already, and `flipped` contradicts it. */
static inline bool
sets_join(const DisjointSets *sets, uint32_t a, uint32_t b, bool flipped)
{
	a = sets_root(sets, a, &flipped);
	b = sets_root(sets, b, &flipped);
	if (a == b)
		return !flipped;
	sets->parent[MAX(a, b)] = MIN(a, b);
	sets->flipped[MAX(a, b)] = flipped;
	return true;
}

/*
 * Ends the joining: each parent becomes the number of the set, in the order of the roots, and
 * `flipped` is then against the root. Returns the number of sets.
 */
static inline uint32_t
sets_number(const DisjointSets *sets, size_t count)
{
	uint32_t found = 0;

	for (size_t i = 0; i < count; i++)
	{
		uint32_t parent = sets->parent[i];

		sets->parent[i] = parent == i ? found++ : sets->parent[parent];
		sets->flipped[i] ^= sets->flipped[parent];
	}
	return found;
}
