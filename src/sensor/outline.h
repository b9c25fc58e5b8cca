/* Points as seen from above: how far they reach both ways along evenly spaced axes. */
#pragma once

#include "geometry/space.h"

#define OUTLINE_AXES 16

typedef struct Outline
{
	float low[OUTLINE_AXES], high[OUTLINE_AXES];
} Outline;

Outline outline_empty(void);
void outline_add(Outline *outline, Vec3 place);
bool outline_holds(const Outline *outline, Vec3 place, double margin);

/* The rectangle of least area round the outline: its middle, and its sides, the longer first. */
void outline_rectangle(const Outline *outline, Vec3 *middle, double sides[2]);
