/* Checked poses compete for a frame's cells, so that each cell serves one object. */
#pragma once

#include "locate/locator.h"
#include "locate/verdict.h"

/* A pose with lower odds is no rival, and needs no cells. */
#define LEAST_RIVAL_ODDS (-6)

typedef struct Found
{
	int item;
	Motion pose;  /* rigid, from the mesh in metres to the camera */
	float odds;   /* the log of the odds that it is there */
	double score; /* the same as a probability */
	Verdict verdict;
	float clues[CLUE_COUNT];
} Found;

typedef struct Findings
{
	int count;
	Found *found;    /* best first */
	int16_t *owners; /* for each pixel of the frame, the number of its object, or -1 */
} Findings;

typedef struct Contest
{
	Terrain *terrain;
	int count;
	Found *entries;
	int winner_count, *winners; /* numbers of entries, best first */
	int16_t *owners;            /* for each cell, the number of an entry, or -1 */
	float *gaps;                /* for each cell that has one, its gap from that */
} Contest;

/* With room for so many entries, in scratch memory. */
Contest contest_create(Terrain *terrain, int room);

/* Writes the clues from POSE_CLUES on, for each entry that has cells. */
void contest_compare(Contest *contest, const Locator *locator);

/* Chooses winners among the entries with at least this score, and marks their cells as claimed. */
void contest_decide(Contest *contest, double least_score);

/* The winners, with their pixels in the frame that the terrain was made of. In scratch memory. */
Findings contest_findings(const Contest *contest, const Image *frame);
