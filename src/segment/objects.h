/* The objects that stand on a table or floor. */
#pragma once

#include "segment/standing.h"

#define MAX_OBJECTS 1000

typedef struct SceneObject
{
	Bytes crop; /* a depth_image of the box that holds only this object */
	PixelBox box;

	/* The least upright box that holds it and stands on the support, or on the object below. */
	Vec3 centre; /* in the camera's axes */
	Vec3 extent; /* its length, width and height */
	Mat3 axes;   /* the direction of each of those, as a right-handed frame */
} SceneObject;

/*
 * Returns how many objects there are. They come from mem_alloc(), the one with most pixels first.
 * Fails if no plane is found.
 */
int depth_objects(const DepthImage *depth, const Settings *given, SceneObject **objects);
