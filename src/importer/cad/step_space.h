/* Units, points and placements in a STEP file (ISO 10303-41, -42 and -43). */
#pragma once

#include "geometry/space.h"
#include "importer/cad/entity.h"
#include "mesh/affine.h"

/* What the numbers of one representation mean. */
typedef struct Units
{
	double metres;      /* in a unit of length; 0 if none is stated */
	double radians;     /* in a unit of angle */
	double uncertainty; /* in metres: points that are nearer are the same; 0 if none is stated */
} Units;

Units units_of(const Entity *representation);

/* A list of three numbers, or of two with z = 0. */
Vec3 triple_in(const Entity *owner, const Value *list);

/*
 * The map from a placement's own axes to those of its representation, or the map that a
 * transformation operator states. The representation's lengths are multiplied by `scale`.
 */
Affine placement_of(const Entity *placement, double scale);

/* The map that moves the first of two such placements onto the second. */
Affine map_between(const Affine *from, const Affine *to);
