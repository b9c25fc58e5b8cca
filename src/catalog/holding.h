/*
 * Whether a row holds a query, as one of its bodies or as a piece of its surface. Extents and pair
 * counts propose rows, and an alignment decides.
 */
#pragma once

#include "catalog/entry.h"
#include "match/align.h"

typedef struct Sought
{
	Piece piece;
	double millimetres;     /* in its unit */
	double least_tolerance; /* in its unit too */
	PieceCounts counts[GRAINS];

	/* Its largest body, unless it is a cloud. That may be all of it. */
	bool has_body, is_one_body;
	Extent body;
	Piece body_piece;
} Sought;

/* From mem_alloc(). `assumed` is the length in millimetres of a unit that is not stated. */
Sought sought_mesh(const Mesh *mesh, double assumed);
Sought sought_cloud(const Cloud *cloud, double assumed);

/* How far the row's likest body is from the query's, or INFINITY if none could be a copy of it. */
double body_gap(const Sought *sought, const Sketch *row);

/* How hard to try a row. */
typedef struct Trial
{
	double least_overlap;
	int patience; /* so many of the query's keys must propose something that could reach that */
	bool by_body; /* only a body speaks for the row, so give up if that is not the query's */
} Trial;

/* From the query to the mesh, each in its own unit. The overlap is 0 if it gave up. */
Alignment lay_on_row(const Sought *sought, const Mesh *mesh, const Sketch *row, Trial trial);

/* How long a search all over the row takes, as a multiple of that over a small one. From 1 up. */
double search_work(const Sought *sought, const Sketch *row);

/* From 0 to 1: the share that is off the surface and, to break ties, how far off the rest is. */
double alignment_distance(const Alignment *alignment);
