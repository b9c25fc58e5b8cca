/* Libraries of parts to locate, scenes of them, and the error of a pose. */
#pragma once

#include "locate/locator.h"
#include "locate/simulate.h"

/*
 * Meshes `first` and on of the library that the seed stands for, 8 to 25 cm across, from
 * mem_alloc(). They are things that one can pick up, and the first 32 are all of different kinds.
 */
void generate_library(uint64_t seed, int first, int count, Mesh *out);

/* Prepared, from mem_alloc(). Item i is mesh i. */
Locator *locator_of(const Mesh *meshes, int count);

/* As simulate_scene(), but each object is up to 2% larger or smaller each way than its mesh. */
Simulation simulate_imperfect(const Mesh *meshes, int count, uint64_t seed, const Settings *given);

/* The mean distance from one placed copy to the surface of the other (ADD-S), in diameters. */
double pose_error(const Sought *item, const Motion *pose, const Motion *truth);
