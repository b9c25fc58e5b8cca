/* Libraries of parts to locate, scenes of them, and the error of a pose. */
#pragma once

#include "locate/locator.h"
#include "match/nearest.h"
#include "simulate/simulate.h"

/*
 * Meshes `first` and on of the library that the seed stands for, 8 to 25 cm across, from
 * mem_alloc(). They are things that one can pick up, and the first 32 are all of different kinds.
 */
void generate_library(uint64_t seed, int first, int count, Mesh *out);

/* A stock or printed part; a plain box, can or bottle; a flat machined part. From mem_alloc(). */
Mesh generate_machine_part(uint64_t seed);
Mesh generate_package(uint64_t seed);
Mesh generate_plate(uint64_t seed, bool mirrored);

/* Prepared, from mem_alloc(). Item i is mesh i. */
Locator *locator_of(const Mesh *meshes, int count);

/* As simulate_scene(), but each object is up to 2% larger or smaller each way than its mesh. */
Simulation simulate_imperfect(const Mesh *meshes, int count, uint64_t seed, const Settings *given);

/* Adds faults of some cameras: near things swell or shrink, spots are lost, low relief fades. */
void wear_frame(DepthImage *frame, bool stereo, Rng *rng);

#define ERROR_POINTS 200

/* The mean distance from one placed copy to the surface of the other (ADD-S), in diameters. */
double pose_error(const Sought *item, const Motion *pose, const Motion *truth);

/* The same from so many points, with a tree of the item's mesh. */
double pose_error_on(SurfaceTree *tree, const Sought *item, const Motion *pose, const Motion *truth,
					 int points);
