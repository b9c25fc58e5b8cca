/* Simulated table-top scenes of touching and stacked things, with the truth for each pixel. */
#pragma once

#include "segment/objects.h"
#include "support/kinect.h"

#define MAX_THINGS 16

typedef struct Staged
{
	double tilt;
	DepthImage ideal;
	uint8_t *labels; /* for each pixel: the number of the thing that shows, from 1, or 0 */
	int count;
} Staged;

/* An empty table, as kinect_draw_table() draws it. */
Staged stage_table(double tilt);

/*
 * Adds a mesh with y up, in metres, turned about the vertical. The middle of its underside is at
 * `place`: to the right of the table's middle, up from it, and towards the camera.
 */
void stage_add(Staged *stage, const Mesh *mesh, Vec3 place, double turn);

/* The Kinect's frame, with each pixel then averaged over its surface within `blur` pixels. */
DepthImage stage_measure(const Staged *stage, int blur, Rng *rng);

/* A thing's best intersection over union with any object. It is NAN if under 300 pixels show. */
double stage_overlap(const Staged *stage, const DepthImage *frame, int thing,
					 const SceneObject *objects, int count);

/* An upright cylinder, closed or open at the top. */
Mesh cylinder(double radius, double height, bool open);

/* The mesh scaled so that the longest side of its bounds has this length. Writes the sides. */
Mesh resized(const Mesh *mesh, double length, Vec3 *sides);
