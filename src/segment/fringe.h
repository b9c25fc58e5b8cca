/*
 * A mask that is a few pixels too wide takes in a strip of table, wall or neighbour. The strip lies
 * along the mask's edge, and a jump or a concave crease parts it from the object's core.
 */
#pragma once

#include "image/lens.h"

/* Erases such strips, if they make much of the edge, and returns whether it did. */
bool erase_fringe(Image *image, const Lens *lens, float noise);
