/* How alike a query and a catalog's rows look, with their size or without. */
#pragma once

#include "encoder/corpus.h"
#include "encoder/encoder.h"

/* Stored search data holds its vectors. Another encoder would need another format version. */
#define CATALOG_ENCODER "v2"

typedef struct Likeness
{
	ShapeVec vec;
	ShapeVec views; /* as in view_set.h; a candidate's have a dim of 0 if they are not needed */
} Likeness;

/* Of a mesh or a depth image, from mem_alloc(). */
Likeness likeness_of(const Encoder *encoder, Input input);

/* Whether it is CATALOG_ENCODER, or was fitted to a library from that. */
bool serves_catalogs(const Encoder *encoder);

/* What such an encoder makes of the mesh that has this stored vector. From mem_alloc(). */
ShapeVec adapted_vector(const Encoder *encoder, const ShapeVec *stored);

/* The first stage. The query may be one view, though the row is a whole mesh. */
double rough_distance(const ShapeVec *query, const ShapeVec *row);

/* How many of the nearest rows the second stage orders, unless the caller says. */
int usual_candidates(const Likeness *query);

/* How many of those, from the nearest, need their views. */
int candidates_with_views(const Likeness *query, int count, bool use_graph);

/* Without the neighbour graph, a distance does not depend on the other candidates. */
void second_stage(const Likeness *query, const Likeness *candidates, int count, bool use_graph,
				  double *distances);

/* To add to a distance of shapes. The sides of two tight boxes, longest first. */
double size_distance(const double query[3], const double row[3], Subject subject);

/* The sides that a row within this distance may have. Returns how many of them count. */
int size_window(const double query[3], Subject subject, double distance, double low[3],
				double high[3]);
