/*
 * A set of labelled meshes to find in frames.
 *
 * Stored as: format version, digest, the labels, the number of meshes, and for each its label's
 * number and the mesh, in metres. What the search needs is worked out from those when a locator is
 * prepared, so a stored one gains from every later improvement.
 */
#pragma once

#include "base/settings.h"
#include "learn/method/labels.h"
#include "locate/shortlist.h"

/* Each session that uses a locator holds all of it, prepared. */
#define MAX_LOCATOR_MESHES 1000

typedef struct Locator
{
	Labels labels;
	int count;
	int *label_of; /* each mesh */
	Mesh *meshes;

	/* Only once it is prepared. */
	Sought *items;
	Shortlist shortlist;
	double smallest, typical, largest; /* diameters; the second is the median */
} Locator;

/* Validates fully. The result is from mem_alloc(), and points into the bytes. */
Locator *locator_decode(Bytes bytes);

/* About so many bytes, from mem_alloc(), for each mesh. */
#define PREPARED_MESH_BYTES (800 << 10)

void locator_prepare(Locator *locator);

/* Meshes being collected. Start one with {0}. */
typedef struct LocatorDraft
{
	size_t count, capacity;
	struct DraftMesh
	{
		const char *label;
		Bytes mesh;
	} * meshes;
} LocatorDraft;

extern const Option locator_options[];

/* Keeps copies, from mem_alloc(). The settings are checked already. */
void draft_add(LocatorDraft *draft, const Mesh *mesh, const char *label, const Settings *given);

/* The same meshes in any order give the same bytes, from mem_alloc(). There is at least one. */
Bytes draft_finish(LocatorDraft *draft);
