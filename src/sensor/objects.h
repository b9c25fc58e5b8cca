/* The objects that stand on a table or floor. */
#pragma once

#include "base/settings.h"
#include "image/lens.h"

#define MAX_OBJECTS 1000

typedef struct SceneObject
{
	Bytes crop; /* a depth_image of the box that holds only this object */
	PixelBox box;
	Vec3 centre; /* of the least upright box on the support that holds it, in the camera's axes */
	Vec3 extent; /* that box's length, width and height */
} SceneObject;

extern const Option object_options[];

/*
 * Returns how many objects there are. They come from mem_alloc(), the one with most pixels first.
 * Things that are seen to touch are one object. Fails if no plane is found.
 */
int depth_objects(const DepthImage *depth, const Settings *given, SceneObject **objects);
