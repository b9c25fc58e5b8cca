/* Gives equal points one vertex. */
#pragma once

#include "mesh/builder.h"

typedef struct Welder
{
	MeshBuilder *builder; /* all of its vertices come from this welder */
	uint32_t *slots;      /* a hash table of vertex numbers, each plus one */
	int bits;
	uint64_t keys[3];
	ScratchMark mark;
} Welder;

/* Until it is closed, it must hold the latest scratch memory whenever it welds. */
Welder welder_open(MeshBuilder *builder);
void welder_close(Welder *welder);

#define WELD_BATCH 96

/* Writes the vertex number of each point, adding those that are new. count <= WELD_BATCH. */
void weld(Welder *welder, double *points, size_t count, uint32_t *vertices);
