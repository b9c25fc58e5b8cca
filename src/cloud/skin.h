/* A stand-in for the surface that a cloud was taken from, to render and to pose. */
#pragma once

#include "cloud/cloud.h"

/*
 * Joins each of up to 30,000 points to its Delaunay neighbours in its own tangent plane (Gopi,
 * Krishnan and Silva 2000). The fans of two points need not agree, so triangles may overlap, and
 * the result is no solid. Stray points are left out. From mem_alloc(); fails unless the points
 * spread in two directions.
 */
Mesh cloud_skin(const Cloud *cloud);
