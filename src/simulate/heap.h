/*
 * Lays objects on a floor, and on each other. There is no dynamics: an object is lowered onto a map
 * of heights, at several places and tilts, and stays where it came lowest. z is up.
 */
#pragma once

#include "geometry/motion.h"
#include "mesh/mesh.h"

typedef struct Heap
{
	double reach; /* the map covers x and y from -reach to reach */
	float *heights;
} Heap;

/* Points of a mesh around their centroid, in metres. */
typedef struct Body
{
	Vec3 *points;
	Motion centring; /* from the mesh to those points */
	double radius;
} Body;

/* Both are in scratch memory. `metres` is the length of the mesh's unit. */
Heap heap_create(double reach);
Body body_create(const Mesh *mesh, double metres);

typedef struct Drop
{
	double spread; /* its centre is within this of the middle, each way */
	bool walled;   /* and so is all of it, if it fits */
	bool tumbled;  /* it may lean on others; if not, it rests as on a bare floor */
} Drop;

/* Returns the motion from the mesh to its place. */
Motion heap_drop(Heap *heap, const Body *body, Drop drop, Rng *rng);
