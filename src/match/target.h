/* A mesh that is prepared once, for any number of queries to be laid on it. */
#pragma once

#include "match/faceting.h"
#include "match/nearest.h"
#include "match/votes.h"

#define TABLE_LEVELS 12 /* of spacing */

typedef struct Target
{
	Mesh mesh;
	SurfaceTree *tree;
	Ball ball;
	double area;

	/* These are made when they are first needed. */
	Faceting faceting;
	PairTable *tables[TABLE_LEVELS];
} Target;

/*
 * It refers to the mesh's arrays, and grows in memory from mem_alloc(), so each use of it must be
 * where that memory lasts as long as it does. Fails on a mesh with no area.
 */
Target *target_create(const Mesh *mesh);
void target_free(Target *target);

const Faceting *target_faceting(Target *target);

/*
 * The pairs of surfels that are within 12% of this far apart, unless that would be fewer than about
 * a hundred surfels, or more than about ten thousand.
 */
const PairTable *target_table(Target *target, double spacing);
