#include "catalog/copies.h"

#include "catalog/shortlist.h"
#include "encoder/distance.h"

/* Raise it when mesh_diff's verdicts change, so that remembered ones lapse. */
#define JUDGE_VERSION 1

/* The most originals that one row is compared with, the likest first. */
#define COPY_TRIES 8
#define REVISION_TRIES 3

/* Vectors that are farther apart than this are not those of one shape, however it was meshed. */
#define UNLIKE 0.3

/* A revision's lengths are within this share of the original's, and so much of it is unchanged. */
#define REVISED 0.15
#define UNCHANGED 0.7

const Option duplicate_options[] = {
	{"mirrored", OPTION_FLAG, "true"},
	{"units", OPTION_FLAG, "true"},
	{"rescaled", OPTION_FLAG, "false"},
	{"revisions", OPTION_FLAG, "false"},
	{0},
};

/* Between millimetres, centimetres, metres and inches, and from feet to millimetres. */
static const double unit_ratios[] = {2.54, 10, 25.4, 1000 / 25.4, 100, 304.8, 1000};

/* The originals so far, chained by the hash of the cell of their proportions. */
typedef struct Finder
{
	const CopyRow *rows;
	bool mirrored, units, rescaled, revisions;
	CopyHost host;
	double cell;          /* its width, in an extent's steps */
	size_t *heads, *next; /* numbers of rows, each plus one */
	size_t mask;
	Shortlist copy_of, revision_of;
} Finder;

uint64_t
question_hash(const Question *question)
{
	const CopyRow *a = question->original, *b = question->copy;
	Digest digests[] = {a->digest, b->digest};
	double terms[] = {a->millimetres, b->millimetres, question->factor, question->edits};

	return hash64(terms, sizeof(terms), hash64(digests, sizeof(digests), JUDGE_VERSION));
}

Verdict
judge_meshes(const Question *question, const Mesh *original, const Mesh *copy)
{
	double scale = question->factor * question->original->millimetres / question->copy->millimetres;
	Diff diff = mesh_diff_planned(original, copy, (DiffPlan){scale, 0, !question->edits});

	if (diff.relation == RELATION_EDITED && diff.unchanged < UNCHANGED)
		diff.relation = RELATION_DIFFERENT;
	return (Verdict){diff.relation, motion_mirrors(&diff.motion), diff.scale};
}

/* 1, or the ratio of two units, if that takes the first extent to the second; and else 0. */
static double
plausible_factor(const Finder *finder, Extent a, Extent b)
{
	double growth = extent_growth(a, b);

	if (extent_gap(a, b, 0) <= REMESHED)
		return 1;
	if (extent_gap(a, b, growth) > 2 * REMESHED)
		return 0;
	for (size_t i = 0; i < COUNT_OF(unit_ratios) && finder->units; i++)
	{
		double factor = growth > 0 ? unit_ratios[i] : 1 / unit_ratios[i];

		if (extent_gap(a, b, log(factor)) <= REMESHED)
			return factor;
	}
	return finder->rescaled && extent_gap(a, b, growth) <= REMESHED;
}

/*
 * Corner 0 is the extent's own cell, and 1 to 7 are those beside it on the sides to which it is
 * nearest. Together they hold all proportions within half a cell.
 */
static size_t *
cell_head(const Finder *finder, Extent extent, int corner)
{
	int64_t cell[3];

	for (int axis = 0; axis < 3; axis++)
	{
		double place = (extent.logs[1 + axis] - extent.logs[0]) / finder->cell;

		cell[axis] = (int64_t) floor(place);
		if (corner >> axis & 1)
			cell[axis] += place - floor(place) < 0.5 ? -1 : 1;
	}
	return &finder->heads[hash64(cell, sizeof(cell), 0) & finder->mask];
}

static void
consider(Finder *finder, size_t earlier, const CopyRow *row)
{
	const CopyRow *original = &finder->rows[earlier];
	bool may_be_copy = plausible_factor(finder, original->extent, row->extent) > 0;
	bool may_be_revision =
		finder->revisions && extent_gap(original->extent, row->extent, 0) <= REVISED;

	if (!may_be_copy && !may_be_revision)
		return;

	double distance = shapevec_cosine(&original->vec, &row->vec);
	double score = distance + extent_gap(original->extent, row->extent,
										 extent_growth(original->extent, row->extent));

	if (may_be_copy && distance <= UNLIKE)
		shortlist_offer(&finder->copy_of, (int64_t) earlier,
						digest_equal(original->digest, row->digest) ? -1 : score);
	if (may_be_revision && distance <= UNLIKE)
		shortlist_offer(&finder->revision_of, (int64_t) earlier, score);
}

static void
list_candidates(Finder *finder, const CopyRow *row)
{
	const size_t *heads[8];

	finder->copy_of.count = finder->revision_of.count = 0;
	for (int corner = 0; corner < 8; corner++)
	{
		bool seen = false;

		heads[corner] = cell_head(finder, row->extent, corner);
		for (int k = 0; k < corner; k++)
			seen |= heads[k] == heads[corner];
		for (size_t i = seen ? 0 : *heads[corner]; i; i = finder->next[i - 1])
			consider(finder, i - 1, row);
	}
}

static bool
report_if_copy(const Finder *finder, const CopyRow *original, const CopyRow *row)
{
	Question question = {original, row, plausible_factor(finder, original->extent, row->extent)};
	bool identical =
		digest_equal(original->digest, row->digest) && original->millimetres == row->millimetres;
	Verdict verdict = identical ? (Verdict){RELATION_SAME, false, 1}
								: finder->host.judge(finder->host.arg, &question);

	if (verdict.relation > RELATION_RESCALED || (verdict.mirrored && !finder->mirrored) ||
		(verdict.relation == RELATION_RESCALED && !finder->rescaled))
		return false;
	finder->host.report(
		finder->host.arg, &question, question.factor == 1 ? verdict.relation : RELATION_RESCALED,
		question.factor * (verdict.relation == RELATION_RESCALED ? verdict.scale : 1));
	return true;
}

static bool
report_if_revision(const Finder *finder, const CopyRow *original, const CopyRow *row)
{
	Question question = {original, row, 1, true};

	if (finder->host.judge(finder->host.arg, &question).relation != RELATION_EDITED)
		return false;
	finder->host.report(finder->host.arg, &question, RELATION_EDITED, 1);
	return true;
}

static bool
any_reported(const Finder *finder, const Shortlist *originals, const CopyRow *row,
			 bool (*report_if)(const Finder *, const CopyRow *, const CopyRow *))
{
	for (int i = 0; i < originals->count; i++)
		if (report_if(finder, &finder->rows[originals->items[i].id], row))
			return true;
	return false;
}

void
find_copies(const CopyRow *rows, size_t count, const Settings *settings, CopyHost host)
{
	size_t buckets = (size_t) 4 << (63 - __builtin_clzll(count | 1));
	Finder finder = {rows,
					 setting_flag(settings, "mirrored"),
					 setting_flag(settings, "units"),
					 setting_flag(settings, "rescaled"),
					 setting_flag(settings, "revisions"),
					 host,
					 .heads = mem_zero(buckets, sizeof(size_t)),
					 .next = mem_alloc(count + 1, sizeof(size_t)),
					 .mask = buckets - 1,
					 .copy_of = shortlist_create(COPY_TRIES),
					 .revision_of = shortlist_create(REVISION_TRIES)};

	/* A proportion is off by at most the sum of what its two lengths are. */
	finder.cell = 4 * EXTENT_STEPS * (finder.revisions ? REVISED : REMESHED);
	for (size_t i = 0; i < count; i++)
	{
		report_progress("comparing rows", i, count);
		list_candidates(&finder, &rows[i]);
		if (any_reported(&finder, &finder.copy_of, &rows[i], report_if_copy))
			continue;

		/* A revision is a part in its own right, of which later rows may be copies. */
		(void) any_reported(&finder, &finder.revision_of, &rows[i], report_if_revision);

		size_t *head = cell_head(&finder, rows[i].extent, 0);

		finder.next[i] = *head;
		*head = i + 1;
	}
}
