/* Depth frames of objects on a table, in a pile or in a bin, with the truth about each object. */
#pragma once

#include "base/settings.h"
#include "render/sprite.h"

typedef struct Placed
{
	int mesh;       /* its number among those given, or -1 for clutter */
	Motion pose;    /* rigid, from the mesh in metres to the camera */
	double visible; /* the share of its outline's pixels that is in the frame and not hidden */
} Placed;

typedef struct Simulation
{
	DepthImage frame;
	int count;
	Placed *objects;
	int16_t *owners; /* the number of the object at each pixel, or -1 */
} Simulation;

extern const Option simulation_options[];

/* The settings are checked already. Returns scratch memory. */
Simulation simulate_scene(const Mesh *meshes, int count, uint64_t seed, const Settings *given);

/* The length of a mesh's unit in metres: its own, or else the option "unit". Fails with neither. */
double mesh_metres(const Mesh *mesh, const Settings *given);
