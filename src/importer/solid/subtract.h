/*
 * The difference of two solids, after Smith and Dodgson (2007). With w_A and w_B for how often each
 * surface winds around a point, the surface of A - B is A's taken 1 - w_B times, and B's taken w_A
 * times and turned over. Only exact tests decide what joins what, so closed surfaces give a closed
 * one, even where they touch, share planes or cross themselves.
 */
#pragma once

#include "mesh/builder.h"

/*
 * Takes the cutters out of the solid. Each is triangulated, may hold several bodies that overlap,
 * and may have gaps away from the cut. Fails if a gap or a reversed triangle is in the cut's way.
 */
void subtract_solids(MeshBuilder *solid, const MeshBuilder *cutters, size_t count);
