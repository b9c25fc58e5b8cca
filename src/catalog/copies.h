/*
 * Finds the duplicates among a catalog's rows. Rows are taken from the oldest on, and each is
 * compared only with earlier rows that are not copies themselves. So every pair that is reported
 * was confirmed, and no chain of near matches leads from one size to the next.
 *
 * Extents propose the pairs, through a grid on their proportions, and mesh_diff decides.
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
	Extent extent;
	ShapeVec vec;
} CopyRow;

/* Is the second a copy of the first, once that has grown by the factor? */
typedef struct Question
{
	const CopyRow *original, *copy;
	double factor;
	bool edits; /* tell an edited one from a different one, which takes longer */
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
