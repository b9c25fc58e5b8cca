/*
 * What a catalog keeps of each mesh. It depends on that mesh alone, so it is stored in the mesh's
 * own row, and PostgreSQL's rules for rows need no help.
 *
 * The sketch is small enough to scan. Stored as: format version, the mesh's digest, the length of
 * its unit, its extent and invariants, the number of all bodies, the number and extents of those
 * listed, and the coarse pair counts.
 *
 * The details are read only for a shortlist. Stored as: format version, the fine pair counts, and
 * the views.
 */
#pragma once

#include "base/digest.h"
#include "catalog/invariants.h"
#include "catalog/pair_counts.h"
#include "encoder/encoder.h"

/* The largest distinct bodies are listed. Others are found as any piece of the surface is. */
#define MAX_BODIES 256

typedef struct Sketch
{
	Digest digest;      /* of the mesh's value */
	double millimetres; /* in the mesh's unit, as stated or assumed */
	Extent extent;
	const Invariants *invariants;
	uint32_t all_bodies;
	int body_count; /* of those that are listed; 0 if the mesh is one body */
	const Extent *bodies;
	PairCounts counts;
} Sketch;

typedef struct Details
{
	PairCounts counts;
	ShapeVec views;
} Details;

/* From mem_alloc(). */
typedef struct Entry
{
	double size[3]; /* of the tight box, in millimetres */
	Bytes vec, sketch, details;
} Entry;

/* The length of a unit; `assumed` if it is none. */
double unit_millimetres(const char *unit, double assumed);

/* Of the tight box around a mesh without its strays, longest first. */
void size_in_millimetres(const Mesh *mesh, double assumed, double size[3]);

/* The same for a scan, without its outliers. */
void cloud_size_in_millimetres(const Cloud *cloud, double assumed, double size[3]);

Digest mesh_digest(Bytes mesh);

Entry entry_of_mesh(const Encoder *encoder, Bytes value, double assumed);

/* These validate fully. The result points into the bytes. */
Sketch sketch_decode(Bytes bytes);
Details details_decode(Bytes bytes);
