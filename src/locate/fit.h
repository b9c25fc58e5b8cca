/*
 * Lays a look of a mesh on a frame. Each point of its faces is drawn to the plane of the cell that
 * it falls on (Blais and Levine 1995). Flat faces would still slide, so each point of its rim is
 * drawn to the nearest step in the frame, which is sought across the outline (Harris and Stennett
 * 1990). The middle of a step stays in place however the camera blurs it.
 */
#pragma once

#include "locate/clues.h"
#include "locate/item.h"
#include "locate/terrain.h"

typedef struct Guess
{
	int item;
	Motion pose;  /* rigid, from the mesh in metres to the camera */
	int cell;     /* of the reference that it came from */
	int planes;   /* a bit for each backdrop that is seen near that cell, and lies behind it */
	double merit; /* the log of the odds that it leads to a new object */
} Guess;

typedef struct Effort
{
	int faces, rim; /* so many of the look's points take part */
	int steps;
	double first_width; /* of the gaps that count, in diameters. It shrinks to the tolerance. */
} Effort;

/* Returns false if it gave up, since too little of the look lies near the frame's surface. */
bool fit_look(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
			  Motion *pose);

/* Writes the first GLANCE_CLUES, from the look's points alone. */
void glance(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
			const Guess *guess, float *clues);

/* The log of the determinant of the fit's equations. It is low if the look could slide or turn. */
float firmness(const Terrain *terrain, const Sought *item, const Look *look, const Motion *pose);
