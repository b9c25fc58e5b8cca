#include "match/diff.h"

#include "match/align.h"
#include "mesh/measure.h"
#include "mesh/strays.h"

#define SETTLE_SAMPLES 384
#define SETTLE_STEPS 20
#define CHECKED_SAMPLES 1024
#define CHECKED_VERTICES 30000
#define WITNESS_ROUNDS 3

/* Against the share of the area: a fine mesh of a small feature has many vertices. */
#define VERTEX_WEIGHT 0.05

/* Copies that are meshed differently agree in size to within this share. */
#define SAME_SIZE 0.05

/* A fit that leaves more than this share of the samples off the surface lacks more than a detail.
 */
#define DETAIL 0.1

/* Past this share, the whole shapes' axes may have misled, and pieces are matched too. */
#define SMALL_EDIT 0.01

const char *const relation_names[] = {"same", "mirrored", "rescaled", "edited", "different"};

const Option diff_options[] = {
	{"tolerance", OPTION_NUMBER, "0", 0, MAX_COORDINATE},
	{"unit", OPTION_TEXT, ""},
	{0},
};

typedef struct Pair
{
	const Whole *wholes[2];
	DiffPlan plan;
	Fitting fitting; /* with the slack of each sample and triangle */
} Pair;

typedef struct Candidate
{
	Diff diff; /* only its motion, unless it was measured */
	bool measured;
	Gauge gauges[2];
	double samples_off; /* the share of both meshes' samples that are off the other */
	double off;         /* the same, with what the later checks found */
	Witnesses witnesses;
} Candidate;

static Pair
open_pair(const Whole *first, const Whole *second, DiffPlan plan)
{
	Pair pair = {
		{first, second}, plan, fitting_with(whole_fitting(first, second), CHECKED_SAMPLES)};

	for (int side = 0; side < 2; side++)
	{
		const Whole *whole = pair.wholes[side];
		const float *slack = target_faceting(whole->target)->slack;
		float *own = scratch_alloc(CHECKED_SAMPLES, sizeof(float));

		for (int i = 0; i < CHECKED_SAMPLES; i++)
			own[i] = slack[whole->triangles[i]];
		pair.fitting.sides[side].slack = own;
		pair.fitting.sides[!side].other_slack = slack;
	}
	return pair;
}

static void
move_changes(Changes *changes, const Motion *motion)
{
	for (size_t t = 0; t < changes->count; t++)
		for (int c = 0; c < 3; c++)
			changes->triangles[t].row[c] = motion_apply(motion, changes->triangles[t].row[c]);
	changes->area *= motion->scale * motion->scale;
	changes->largest *= motion->scale;
	changes->farthest = motion_apply(motion, changes->farthest);
}

/* The relation is `copy` if nothing has changed. */
static Diff
measure(const Gauge both_ways[2], DiffPlan plan, MeshRelation copy)
{
	ScratchMark mark = scratch_mark();
	Gauge gauges[2] = {both_ways[0], both_ways[1]};
	Motion motion = gauges[0].there;

	withdraw_false_slack(gauges);

	Diff diff = {copy,
				 motion,
				 motion.scale / plan.scale,
				 .deflection = gauges[0].deflection,
				 .added = find_changes(&gauges[1]),
				 .removed = find_changes(&gauges[0])};
	double areas[2] = {gauges[0].own->area * motion.scale * motion.scale, gauges[1].own->area};

	scratch_release(mark);
	move_changes(&diff.added, &motion);
	diff.largest = fmax(diff.removed.largest, diff.added.largest);
	diff.unchanged = fmax(fmin(areas[0] - diff.removed.area, areas[1] - diff.added.area), 0) /
					 fmin(areas[0], areas[1]);
	if (diff.removed.count + diff.added.count > 0)
		diff.relation = diff.unchanged >= 0.5 ? RELATION_EDITED : RELATION_DIFFERENT;
	return diff;
}

static void
pair_gauges(const Pair *pair, Motion motion, Gauge gauges[2])
{
	gauges_create(gauges, pair->wholes[0]->target, pair->wholes[1]->target, motion,
				  pair->plan.tolerance);
}

/* The points that are farthest off, one from each of several runs. */
typedef struct Worst
{
	Vec3 points[WITNESSES];
	double excess[WITNESSES];
} Worst;

/* Returns whether the point is off. */
static bool
note_excess(Worst *worst, size_t number, Vec3 point, double excess)
{
	if (excess > worst->excess[number % WITNESSES])
	{
		worst->excess[number % WITNESSES] = excess;
		worst->points[number % WITNESSES] = point;
	}
	return excess > 0;
}

static double
samples_off(const Gauge *gauge, const Probes *samples, Worst *worst)
{
	double off = 0;

	for (size_t i = 0; i < CHECKED_SAMPLES; i++)
	{
		Vec3 point = motion_apply(&gauge->there, samples->points[i]);
		Nearest nearest = surface_nearest(gauge->other->tree, point, INFINITY);

		check_interrupts();
		off += note_excess(worst, i, samples->points[i],
						   nearest.distance -
							   gauge_allowance(gauge, point, &nearest, samples->slack[i]));
	}
	return off / CHECKED_SAMPLES;
}

static double
vertices_off(const Gauge *gauge, Worst *worst)
{
	const Mesh *mesh = &gauge->own->mesh;
	size_t count = MIN(mesh->vertex_count, CHECKED_VERTICES);
	Nearest latest = {0};
	double off = 0;

	for (size_t i = 0; i < count; i++)
	{
		size_t v = i * mesh->vertex_count / count;

		off += note_excess(worst, i, vec3_add(mesh_origin(mesh), vec3_load(mesh->vertices + 3 * v)),
						   vertex_excess(gauge, v, &latest));
	}
	return off / (double) count;
}

/* Checks the samples; then the vertices, which small features have too; and then all the surface.
 */
static Candidate
check_motion(const Pair *pair, Motion motion, MeshRelation copy)
{
	Candidate result = {.diff = {RELATION_DIFFERENT, motion}};
	Diff *diff = &result.diff;
	const Gauge *gauges = result.gauges;
	Worst worst[2] = {0};

	pair_gauges(pair, motion, result.gauges);
	allow_deflection(result.gauges, measure_deflection(gauges, pair->fitting.sides));
	for (int side = 0; side < 2; side++)
		result.samples_off +=
			samples_off(&gauges[side], &pair->fitting.sides[side], &worst[side]) / 2;
	result.off = result.samples_off;
	for (int side = 0; side < 2; side++)
		result.off += VERTEX_WEIGHT *
					  (result.samples_off > DETAIL ? 1 : vertices_off(&gauges[side], &worst[side]));
	if (result.off == 0)
	{
		*diff = measure(gauges, pair->plan, copy);
		result.measured = true;
		result.off = 1 - diff->unchanged;
		(void) note_excess(&worst[0], 0, motion_apply(&gauges[0].back, diff->removed.farthest),
						   (double) diff->removed.count);
		(void) note_excess(&worst[1], 0, diff->added.farthest, (double) diff->added.count);
	}
	for (int side = 0; side < 2; side++)
		for (int run = 0; run < WITNESSES; run++)
			if (worst[side].excess[run] > 0)
				result.witnesses.points[side][result.witnesses.count[side]++] =
					worst[side].points[run];
	return result;
}

static bool
is_copy(const Candidate *candidate)
{
	return candidate->diff.relation < RELATION_EDITED;
}

/* Refines the motion on what agrees, with flat faces counting most, and checks it. */
static Candidate
settle(const Pair *pair, Motion motion, MeshRelation copy)
{
	Fitting fitting = fitting_with(pair->fitting, SETTLE_SAMPLES);
	Vec3 centre = fitting.ball.centre;
	Gauge gauges[2];

	fitting.free_scale = copy == RELATION_RESCALED;
	if (!fitting.free_scale)
		motion =
			motion_taking(motion.turn, pair->plan.scale, centre, motion_apply(&motion, centre));
	pair_gauges(pair, motion, gauges);
	(void) refine_motion(
		&fitting, &motion,
		(Schedule){UNRELATED * pair->wholes[1]->ball.radius, gauges[0].least / 2, SETTLE_STEPS});
	return check_motion(pair, motion, copy);
}

/* Settles the motion, or a near symmetry of it that leaves less off the surface. */
static Candidate
try_relation(const Pair *pair, Motion motion, MeshRelation copy)
{
	Candidate best = settle(pair, motion, copy);

	for (int round = 0; round < WITNESS_ROUNDS && !is_copy(&best) && best.samples_off <= DETAIL;
		 round++)
	{
		motion = best.diff.motion;
		if (!heed_witnesses(pair->wholes[0], pair->wholes[1], &best.witnesses, &motion))
			break;

		Candidate rival = settle(pair, motion, copy);

		if (rival.off >= best.off && !is_copy(&rival))
			break;
		best = rival;
	}
	return best;
}

/* Lays the smaller shape on the larger as a piece, which needs no likeness of the wholes. */
static Motion
fit_as_piece(const Pair *pair)
{
	double scale = pair->plan.scale;
	int side = pair->wholes[0]->target->area * scale * scale > pair->wholes[1]->target->area;
	Piece piece = piece_of_mesh(&pair->wholes[side]->target->mesh);
	SearchPlan plan = usual_plan(&piece);

	plan.scale = side == 0 ? scale : 1 / scale;
	plan.tolerance /= 4;

	Motion motion = search_motion(&piece, pair->wholes[!side]->target, plan);

	piece_free(&piece);
	return side == 0 ? motion : motion_inverse(&motion);
}

static Diff
diff_pair(const Pair *pair)
{
	WholeFit fits[2];
	Candidate rigid = {.samples_off = 1, .off = INFINITY};

	for (int mirrored = 0; mirrored < 2; mirrored++)
	{
		fits[mirrored] = whole_fit(pair->wholes[0], pair->wholes[1], mirrored);
		if (fits[mirrored].deviation > UNRELATED ||
			fabs(fits[mirrored].motion.scale / pair->plan.scale - 1) > SAME_SIZE)
			continue;

		Candidate candidate =
			try_relation(pair, fits[mirrored].motion, mirrored ? RELATION_MIRRORED : RELATION_SAME);

		if (is_copy(&candidate))
			return candidate.diff;
		rigid = mirrored ? rigid : candidate;
	}

	/* A change of size would show nearly everywhere. */
	for (int mirrored = 0; mirrored < 2 && rigid.samples_off > SMALL_EDIT; mirrored++)
	{
		if (fits[mirrored].deviation > UNRELATED)
			continue;

		Candidate candidate = try_relation(pair, fits[mirrored].motion, RELATION_RESCALED);

		if (is_copy(&candidate))
			return candidate.diff;
	}
	if (pair->plan.copies_only)
		return (Diff){RELATION_DIFFERENT, fits[0].motion, fits[0].motion.scale / pair->plan.scale,
					  NAN, NAN};
	if (rigid.samples_off > SMALL_EDIT)
	{
		Candidate rival = try_relation(pair, fit_as_piece(pair), RELATION_SAME);

		rigid = rival.off < rigid.off ? rival : rigid;
	}
	return rigid.measured ? rigid.diff : measure(rigid.gauges, pair->plan, RELATION_SAME);
}

Diff
diff_wholes(const Whole *first, const Whole *second, DiffPlan plan)
{
	ScratchMark mark = scratch_mark();
	Pair pair = open_pair(first, second, plan);
	Diff diff = diff_pair(&pair);

	scratch_release(mark);
	return diff;
}

Diff
mesh_diff(const Mesh *first, const Mesh *second, const Settings *given)
{
	ScratchMark mark = scratch_mark();
	Settings settings = {0};

	settings_resolve(&settings, given, diff_options);

	DiffPlan plan = {unit_factor(first->unit, second->unit, given),
					 setting_number(&settings, "tolerance")};
	Mesh shapes[2] = {mesh_without_strays(first), mesh_without_strays(second)};
	Whole *a = whole_create(&shapes[0]), *b = whole_create(&shapes[1]);
	Diff diff = diff_wholes(a, b, plan);

	whole_free(a);
	whole_free(b);
	if (shapes[0].triangle_count < first->triangle_count ||
		shapes[1].triangle_count < second->triangle_count)
	{
		Target *all[2] = {target_create(first), target_create(second)};
		Gauge gauges[2];

		gauges_create(gauges, all[0], all[1], diff.motion, plan.tolerance);
		allow_deflection(gauges, diff.deflection);
		diff = measure(gauges, plan, diff.relation);
		target_free(all[0]);
		target_free(all[1]);
	}
	scratch_release(mark);
	return diff;
}
