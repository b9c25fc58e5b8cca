/* The points of a frame that vote: they are spread over all but its backdrops, and its outlines. */
#pragma once

#include "locate/terrain.h"

typedef struct Key
{
	float point[3], normal[3];
	float span;                /* of its cell */
	int32_t cell, patch, blob; /* that of an outline is a little inside it */
	bool outline;
} Key;

typedef struct Keys
{
	int count;
	Key *keys; /* in random order */
} Keys;

/* In scratch memory. */
Keys choose_keys(const Terrain *terrain, double spacing, Rng *rng);

static inline Surfel
key_surfel(const Key *key)
{
	return (Surfel){vec3_load(key->point), vec3_load(key->normal)};
}
