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

typedef struct Rectangle
{
	Vec3 middle;
	Vec3 along; /* the direction of its length */
	double length, width;
} Rectangle;

/* The one of least area round the places, to about a degree. There is at least one. */
Rectangle least_rectangle(const Vec3 *places, size_t count);
