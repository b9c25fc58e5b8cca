/*
 * A mesh that is prepared to be sought in frames. All of it comes from rendered views, so it holds
 * only what a camera can see, and the winding of the triangles plays no part.
 */
#pragma once

#include "locate/look.h"
#include "match/votes.h"

#define ITEM_LOOKS 80
#define ITEM_EXTREMES 32

/* One of a locator's items. Lengths are in metres. */
typedef struct Sought
{
	Mesh mesh;
	Ball ball; /* holds every vertex */
	double diameter;
	Vec3 extremes[ITEM_EXTREMES]; /* the farthest vertex in each of so many directions */
	double spacing;               /* of the table's surfels */
	PairTable *table;
	Vec3 directions[ITEM_LOOKS]; /* from the mesh to each look's camera */
	Look looks[ITEM_LOOKS];
} Sought;

/* It refers to the mesh's arrays. The table is from mem_alloc(). */
void item_prepare(Sought *item, const Mesh *mesh);

/* The look from the direction that is nearest to the camera's, at this pose. */
const Look *item_look(const Sought *item, const Motion *pose, const Lens *lens);
