/*
 * Lays a look of a mesh on a frame. Each point of its faces is drawn to the plane of the cell that
 * it falls on (Blais and Levine 1995). Flat faces would still slide, so each point of its rim is
 * drawn to the nearest step in the frame, which is sought across the outline (Harris and Stennett
 * 1990). The middle of a step stays in place however the camera blurs it.
 */
#pragma once

#include "locate/item.h"
#include "locate/terrain.h"

typedef struct Effort
{
	int faces, rim; /* so many of the look's points take part */
	int steps;
	double first_width; /* of the gaps that count, in diameters. It shrinks to the tolerance. */
} Effort;

/* Returns false if it gave up, since too little of the look lies near the frame's surface. */
bool fit_look(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
			  Motion *pose);

/* Shares of the rim. The rest is hidden, or outside the frame. */
typedef struct RimShares
{
	double step;   /* the frame falls away behind it */
	double crease; /* it ends at some other border, as where it touches the floor */
	double bare;   /* the frame's surface runs on */
	double loose;  /* the frame has nothing there */
} RimShares;

RimShares rim_shares(const Terrain *terrain, const Sought *item, const Look *look, int count,
					 const Motion *pose);

/* From 0 to 1: how far the frame's steps are from the rim, where it has any. */
double rim_misfit(const Terrain *terrain, const Sought *item, const Look *look, const Motion *pose);

/* A quick verdict from the look's points alone. It is near 1 for a whole object that fits, and
 * only ranks guesses: fitting faces and a rim at a step count for it, and a bare or loose rim
 * against. */
double glance(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
			  const Motion *pose);
