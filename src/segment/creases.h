/*
 * Where two things touch, the surface that the camera sees has a concave crease, while the edges of
 * one thing are mostly convex (Stein et al. 2014). So surfaces are cut along sharp concave creases.
 * The cuts only propose: merging.h decides which of them lie between objects.
 */
#pragma once

#include "segment/grouping.h"

/* Replaces the scene's pieces with the cut ones. */
void cut_at_creases(Tabletop *scene);
