/* A query that is prepared once, to be laid on any number of targets. */
#pragma once

#include "cloud/cloud.h"
#include "match/votes.h"

typedef struct Piece
{
	Ball ball;
	double noise; /* the standard deviation of its points from its own surface */

	/* Spread evenly over it, outliers and all, as is each prefix of them. */
	int count;
	Vec3 *points;

	/* Fewer, about `spacing` apart, with sound normals. Small faces have more than their share. */
	int key_count;
	Surfel *keys;
	double spacing;
	Voters voters;

	/* Unless it is a cloud: its mesh, and the triangle of each point. */
	Mesh mesh;
	uint32_t *triangles;
} Piece;

/* From mem_alloc(). A piece refers to its mesh's arrays. These fail unless it is a surface. */
Piece piece_of_mesh(const Mesh *mesh);
Piece piece_of_cloud(const Cloud *cloud);

void piece_free(const Piece *piece);
