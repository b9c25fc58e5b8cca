/*
 * How two meshes are related, and what changed from one to the other. The motion follows what did
 * not change, and the verdict rests on the largest local gap, not on a mean.
 */
#pragma once

#include "base/settings.h"
#include "match/changes.h"
#include "match/whole.h"

typedef enum MeshRelation
{
	RELATION_SAME,
	RELATION_MIRRORED,
	RELATION_RESCALED, /* and perhaps mirrored too */
	RELATION_EDITED,   /* at least half of the smaller surface is unchanged */
	RELATION_DIFFERENT,
} MeshRelation;

extern const char *const relation_names[];

typedef struct DiffPlan
{
	double scale;     /* from the first mesh's unit to the second's */
	double tolerance; /* allowed on top of rounding and faceting, in the second's unit */

	/*
	 * Edits are not measured, which is much faster. All but a copy is then `different`, and so is a
	 * copy whose bodies were merged.
	 */
	bool copies_only;
	bool fixed_scale; /* rescaled copies are not looked for */
} DiffPlan;

/* Lengths and surfaces are in the second mesh's frame and unit. */
typedef struct Diff
{
	MeshRelation relation;
	Motion motion; /* from the first mesh to the second */
	double scale;  /* the motion's, less the change of unit */
	double largest;
	double unchanged;  /* the share of the smaller surface that lies on the other */
	double deflection; /* the gap that was put down to faceting, wherever either mesh is curved */
	Changes added, removed;
} Diff;

/* Of prepared shapes, whose strays play no part. */
Diff diff_wholes(const Whole *first, const Whole *second, DiffPlan plan);

/*
 * A stray that only one of them has is an edit. The loss of faces in merging bodies is none, though
 * they are listed among the changes.
 */
Diff mesh_diff_planned(const Mesh *first, const Mesh *second, DiffPlan plan);

extern const Option diff_options[];

/* The settings are checked already. */
Diff mesh_diff(const Mesh *first, const Mesh *second, const Settings *given);

/* A PNG file of the second mesh in grey, with the added surface green and the removed red. */
Bytes diff_thumbnail(const Mesh *second, const Diff *diff, int size, const char *up);
