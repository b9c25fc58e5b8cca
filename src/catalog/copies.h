/*
 * Finds the duplicates among a catalog's rows. Rows are taken from the oldest on, and each is
 * compared only with earlier rows that are not copies themselves. So every pair that is reported
 * was confirmed, and no chain of near matches leads from one size to the next.
 *
 * Invariants propose the copies, tight boxes those whose bodies were merged, and extents the
 * revisions. mesh_diff decides.
 */
#pragma once

#include "catalog/entry.h"
#include "match/diff.h"

extern const Option duplicate_options[];

typedef struct CopyRow
{
	int64_t id;
	Digest digest;
	double millimetres;
	Invariants invariants;
	uint32_t all_bodies;
	int body_count;
	const Extent *bodies; /* as in its sketch */
	float sides[3];       /* of the tight box, from log_sides() */
	ShapeVec vec;
} CopyRow;

/* The logarithms of a size in millimetres, which are finite whatever that is. */
void log_sides(const double size[3], float out[3]);

/* Is the second a copy of the first, once that has grown by the factor? */
typedef struct Question
{
	const CopyRow *original, *copy;
	double factor;
	bool edits;     /* tell an edited or merged one from a different one, which takes longer */
	bool any_scale; /* look for one on top of the factor */
	bool if_merged; /* it can be a copy only if one is the other with its bodies merged */
} Question;

typedef struct Verdict
{
	MeshRelation relation;
	bool mirrored;
	double scale; /* on top of the factor */
} Verdict;

/* Equal for questions about the same meshes, whichever rows hold them. */
uint64_t question_hash(const Question *question);

Verdict judge_meshes(const Question *question, const Mesh *original, const Mesh *copy);

/* No scratch memory is held while these run. */
typedef struct CopyHost
{
	Verdict (*judge)(void *arg, const Question *question);
	void (*report)(void *arg, const Question *question, MeshRelation relation, double scale);
	void *arg;
} CopyHost;

/* The rows are oldest first, and the settings resolved. */
void find_copies(const CopyRow *rows, size_t count, const Settings *settings, CopyHost host);
