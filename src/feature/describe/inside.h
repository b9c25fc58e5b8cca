/*
 * Describes a mesh right through: its bores, cavities and walls, which no view from outside shows.
 *
 * The mesh is posed, and stretched until it is about as wide along each of its axes (Kazhdan,
 * Funkhouser and Rusinkiewicz 2004). That opens up the section of a long bar and the rim of a thin
 * washer. Rays along the four diagonals of a cube then sample all its surface; a sample is hidden
 * if its ray meets others before and after it. Three histograms follow, each square-rooted:
 *
 *		pairs	the distance of two samples, and the angles of their normals and the line between
 *		places	where samples lie, the axis that they face, and whether they are hidden
 *		chords	the distance from a sample to the next on its ray, and the slopes of the two
 *
 * None depends on placement, scale, mirroring or winding, nor on how flat faces are cut up.
 */
#pragma once

#include "mesh/mesh.h"

#define INSIDE_LENGTH 2168

/* Writes INSIDE_LENGTH numbers of unit length, or zeros if no ray meets the mesh. */
void describe_inside(const Mesh *mesh, float *out);
