#include "catalog/copies.h"

#include "catalog/box_index.h"
#include "catalog/shortlist.h"
#include "encoder/distance.h"
#include "match/align.h"
#include "mesh/strays.h"

/* Raise it when mesh_diff's verdicts change, so that remembered ones lapse. */
#define JUDGE_VERSION 1

/* The most originals that one row is compared with, the likest first. */
#define COPY_TRIES 8
#define REVISION_TRIES 3

/* Vectors that are farther apart than this are not those of one shape, however it was meshed. */
#define UNLIKE 0.3

/*
 * Merging bodies takes away buried faces, which moves the invariants, but leaves the tight box. Few
 * other parts agree with that to this share, though a round one that is meshed again may not
 * either.
 */
#define SAME_BOX 0.002F
#define LEAST_AREA_KEPT 0.5
#define MOST_AREA_KEPT 1.02
#define THINNEST_SIDE 1e-3

/* Merging adds no face. So this share of the merged mesh lies on the other, as a few keys show. */
#define MERGED_OVERLAP 0.95
#define MERGED_KEYS 16

/*
 * The moments of an assembly hardly show its small bodies. So many of the largest must each have a
 * like one in a copy, unless they are mere specks. They may be coarser than the whole.
 */
#define CHECKED_BODIES 8
#define SPECK 0.02
#define LIKE_BODY (1.5 * REMESHED)

/* A revision's lengths are within this share of the original's, and so much of it is unchanged. */
#define REVISED 0.15F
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

typedef struct Finder
{
	const CopyRow *rows, *row; /* all, and the one at hand */
	bool mirrored, rescaled;
	CopyHost host;

	/* The scales that a copy may have, and the logarithms of their inverses. */
	double factors[1 + 2 * COUNT_OF(unit_ratios)], shifts[1 + 2 * COUNT_OF(unit_ratios)];
	int factor_count;

	Shortlist copy_of, revision_of;
} Finder;

void
log_sides(const double size[3], float out[3])
{
	for (int i = 0; i < 3; i++)
		out[i] = (float) log(fmin(fmax(size[i] + THINNEST_SIDE * size[0], 1e-100), 1e100));
}

uint64_t
question_hash(const Question *question)
{
	const CopyRow *a = question->original, *b = question->copy;
	Digest digests[] = {a->digest, b->digest};
	double terms[] = {a->millimetres,  b->millimetres,      question->factor,
					  question->edits, question->any_scale, question->if_merged};

	return hash64(terms, sizeof(terms), hash64(digests, sizeof(digests), JUDGE_VERSION));
}

/* Several times quicker than a comparison that must tell edits from merging. */
static bool
lies_on(const Mesh *merged, const Mesh *assembly, double scale)
{
	ScratchMark mark = scratch_mark();
	Mesh shapes[2] = {mesh_without_strays(merged), mesh_without_strays(assembly)};
	Piece piece = piece_of_mesh(&shapes[0]);
	Target *target = target_create(&shapes[1]);
	SearchPlan plan = usual_plan(&piece);
	Motion motion;

	plan.scale = scale;
	plan.least_overlap = MERGED_OVERLAP;
	plan.effort = MERGED_KEYS;

	bool does = find_motion(&piece, target, plan, &motion) &&
				measure_alignment(&piece, target, motion, plan.tolerance).overlap >= MERGED_OVERLAP;

	target_free(target);
	piece_free(&piece);
	scratch_release(mark);
	return does;
}

Verdict
judge_meshes(const Question *question, const Mesh *original, const Mesh *copy)
{
	double scale = question->factor * question->original->millimetres / question->copy->millimetres;
	bool copy_is_merged = question->copy->all_bodies < question->original->all_bodies;

	if (question->if_merged &&
		!(copy_is_merged ? lies_on(copy, original, 1 / scale) : lies_on(original, copy, scale)))
		return (Verdict){RELATION_DIFFERENT};

	Diff diff = mesh_diff_planned(original, copy,
								  (DiffPlan){scale, 0, !question->edits, !question->any_scale});

	if (diff.relation == RELATION_EDITED && diff.unchanged < UNCHANGED)
		diff.relation = RELATION_DIFFERENT;
	return (Verdict){diff.relation, motion_mirrors(&diff.motion), diff.scale};
}

static bool
has_bodies_of(const CopyRow *row, const CopyRow *other, double growth)
{
	for (int i = 0; i < MIN(other->body_count, CHECKED_BODIES); i++)
	{
		Extent body = other->bodies[i];
		bool found =
			(double) body.logs[0] / EXTENT_STEPS < other->invariants.values[0] + log(SPECK);

		for (int k = 0; k < EXTENT_LENGTHS; k++)
			body.logs[k] = extent_steps((double) body.logs[k] / EXTENT_STEPS + growth);
		for (int k = 0; k < row->body_count && !found; k++)
			found = extent_gap(body, row->bodies[k]) <= LIKE_BODY;
		if (!found)
			return false;
	}
	return true;
}

/* Whether the second could be the first, grown by e^growth. Seams may split bodies differently. */
static bool
could_be_remeshed(const CopyRow *a, const CopyRow *b, double growth)
{
	return could_be_copy(&a->invariants, &b->invariants, growth) &&
		   (a->all_bodies != b->all_bodies ||
			(has_bodies_of(b, a, growth) && has_bodies_of(a, b, -growth)));
}

static bool
could_be_merged(const CopyRow *a, const CopyRow *b, double growth)
{
	double area_ratio = exp(2 * (b->invariants.values[0] - a->invariants.values[0] - growth));
	double kept = b->all_bodies < a->all_bodies ? area_ratio : 1 / area_ratio;

	for (int i = 0; i < 3; i++)
		if (fabs(a->sides[i] + growth - b->sides[i]) > SAME_BOX)
			return false;
	return a->all_bodies != b->all_bodies && kept >= LEAST_AREA_KEPT && kept <= MOST_AREA_KEPT;
}

/* What to ask about the row at hand. The factor is 0 if it can be no copy of this original. */
static Question
copy_question(const Finder *finder, const CopyRow *original)
{
	const CopyRow *row = finder->row;

	for (int i = 0; i < finder->factor_count; i++)
	{
		bool merged = could_be_merged(original, row, -finder->shifts[i]);
		bool remeshed = could_be_remeshed(original, row, -finder->shifts[i]);

		if (merged || remeshed)
			return (Question){original,         row,      finder->factors[i], merged,
							  finder->rescaled, !remeshed};
	}

	bool may_be_rescaled =
		finder->rescaled &&
		could_be_remeshed(original, row, likeliest_growth(&original->invariants, &row->invariants));

	return (Question){original, row, may_be_rescaled, .any_scale = true};
}

/* Unless the two look unlike. The score is low if they have the same shape and proportions. */
static void
offer_original(const Finder *finder, Shortlist *list, uint32_t earlier)
{
	const CopyRow *original = &finder->rows[earlier], *row = finder->row;
	double distance = shapevec_cosine(&original->vec, &row->vec), gap = 0;
	double growth = likeliest_growth(&original->invariants, &row->invariants);

	for (int i = 0; i < EXTENT_LENGTHS; i++)
		gap = fmax(gap, fabs(original->invariants.values[i] + growth - row->invariants.values[i]));
	if (distance <= UNLIKE)
		shortlist_offer(list, earlier,
						digest_equal(original->digest, row->digest) ? -1 : distance + gap);
}

static void
consider_copy(void *arg, uint32_t earlier)
{
	Finder *finder = arg;

	if (copy_question(finder, &finder->rows[earlier]).factor > 0)
		offer_original(finder, &finder->copy_of, earlier);
}

static void
consider_revision(void *arg, uint32_t earlier)
{
	Finder *finder = arg;

	offer_original(finder, &finder->revision_of, earlier);
}

static void
box_for_copies(const CopyRow *row, float *low, float *high)
{
	copy_box(&row->invariants, low, high);
}

/* The longest side, and the others in proportion to it. */
static void
box_for_merging(const CopyRow *row, float *low, float *high)
{
	for (int i = 0; i < 3; i++)
	{
		low[i] = row->sides[i] - (i > 0 ? row->sides[0] : 0) - SAME_BOX;
		high[i] = low[i] + 2 * SAME_BOX;
	}
}

static void
box_for_revisions(const CopyRow *row, float *low, float *high)
{
	for (int i = 0; i < EXTENT_LENGTHS; i++)
	{
		low[i] = row->invariants.values[i] - REVISED / 2;
		high[i] = low[i] + REVISED;
	}
}

static BoxIndex *
index_rows(const CopyRow *rows, size_t count, int dims,
		   void (*box_of)(const CopyRow *, float *low, float *high))
{
	Matrix boxes = {count, 2 * dims, mem_alloc(count + 1, 2 * sizeof(float) * dims)};

	for (size_t i = 0; i < count; i++)
		box_of(&rows[i], matrix_row(&boxes, i), matrix_row(&boxes, i) + dims);
	return box_index_create(&boxes);
}

static bool
report_if_copy(const Finder *finder, const CopyRow *original)
{
	const CopyRow *row = finder->row;
	Question question = copy_question(finder, original);
	bool identical =
		digest_equal(original->digest, row->digest) && original->millimetres == row->millimetres;
	Verdict verdict = identical ? (Verdict){RELATION_SAME, false, 1}
								: finder->host.judge(finder->host.arg, &question);

	if (verdict.relation > RELATION_RESCALED || (verdict.mirrored && !finder->mirrored))
		return false;
	finder->host.report(
		finder->host.arg, &question, question.factor == 1 ? verdict.relation : RELATION_RESCALED,
		question.factor * (verdict.relation == RELATION_RESCALED ? verdict.scale : 1));
	return true;
}

static bool
report_if_revision(const Finder *finder, const CopyRow *original)
{
	Question question = {original, finder->row, 1, true, true};

	if (finder->host.judge(finder->host.arg, &question).relation != RELATION_EDITED)
		return false;
	finder->host.report(finder->host.arg, &question, RELATION_EDITED, 1);
	return true;
}

static bool
any_reported(const Finder *finder, const Shortlist *originals,
			 bool (*report_if)(const Finder *, const CopyRow *))
{
	for (int i = 0; i < originals->count; i++)
		if (report_if(finder, &finder->rows[originals->items[i].id]))
			return true;
	return false;
}

static void
allow_factor(Finder *finder, double factor)
{
	finder->shifts[finder->factor_count] = -log(factor);
	finder->factors[finder->factor_count++] = factor;
}

void
find_copies(const CopyRow *rows, size_t count, const Settings *settings, CopyHost host)
{
	Finder finder = {rows,
					 .mirrored = setting_flag(settings, "mirrored"),
					 .rescaled = setting_flag(settings, "rescaled"),
					 .host = host,
					 .copy_of = shortlist_create(COPY_TRIES),
					 .revision_of = shortlist_create(REVISION_TRIES)};
	BoxIndex *for_copies = index_rows(rows, count, INVARIANTS, box_for_copies);
	BoxIndex *for_merging = index_rows(rows, count, 3, box_for_merging);
	BoxIndex *for_revisions = setting_flag(settings, "revisions")
								  ? index_rows(rows, count, EXTENT_LENGTHS, box_for_revisions)
								  : NULL;

	allow_factor(&finder, 1);
	for (size_t i = 0; i < COUNT_OF(unit_ratios) && setting_flag(settings, "units"); i++)
	{
		allow_factor(&finder, unit_ratios[i]);
		allow_factor(&finder, 1 / unit_ratios[i]);
	}
	for (uint32_t i = 0; i < count; i++)
	{
		report_progress("comparing rows", i, count);
		finder.row = &rows[i];
		finder.copy_of.count = finder.revision_of.count = 0;
		box_index_search(for_copies,
						 &(BoxQuery){i, finder.shifts, finder.rescaled ? 0 : finder.factor_count,
									 consider_copy, &finder});
		box_index_search(for_merging, &(BoxQuery){i, finder.shifts, finder.factor_count,
												  consider_copy, &finder});
		if (any_reported(&finder, &finder.copy_of, report_if_copy))
			continue;

		/* A revision is a part in its own right, of which later rows may be copies. */
		box_index_admit(for_copies, i);
		box_index_admit(for_merging, i);
		if (!for_revisions)
			continue;
		box_index_search(for_revisions,
						 &(BoxQuery){i, finder.shifts, 1, consider_revision, &finder});
		(void) any_reported(&finder, &finder.revision_of, report_if_revision);
		box_index_admit(for_revisions, i);
	}
}
