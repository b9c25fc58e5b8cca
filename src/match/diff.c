#include "match/diff.h"

#include "match/align.h"
#include "mesh/measure.h"
#include "mesh/strays.h"
#include "mesh/volume.h"

#define SETTLE_SAMPLES 256
#define SETTLE_CENTRES 128
#define SETTLE_STEPS 20
#define CHECKED_SAMPLES 1024
#define CHECKED_VERTICES 30000
#define WITNESS_ROUNDS 3

/* Against the share of the area: a fine mesh of a small feature has many vertices. */
#define VERTEX_WEIGHT 0.05

/* Copies that are meshed differently agree in size to within this share. */
#define SAME_SIZE 0.05

/* A fit that leaves over this share of the samples off the surface lacks more than a detail. */
#define DETAIL 0.1

/* Past this share, the whole shapes' axes may have misled, and pieces are matched too. */
#define SMALL_EDIT 0.01

/* Where nearly all of two shapes agrees, nearly every key proposes their motion, so few will do. */
#define NEAR_MISS_EFFORT 8

/* Facets are of unlike sizes if the usual slack of one mesh is under this share of the other's. */
#define UNLIKE_FACETS 0.75

/* A gap of so many times what is allowed anywhere is clearly more than rounding. */
#define CLEAR_GAP 10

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
	double most_deflection;
	Fitting checked, settled; /* both with the slack of each point and triangle */
} Pair;

typedef struct Candidate
{
	Diff diff; /* only its motion, unless it was measured */
	bool measured;
	Gauge gauges[2];
	double samples_off; /* the share of both meshes' samples that are off the other */
	double off;         /* the same, with what the later checks found */
	Witnesses witnesses;
	double worst; /* the most that one of them is off */
} Candidate;

/*
 * The first samples, and then the centres of some triangles: the edges of a thin sheet decide where
 * it lies, and get no samples. Returns scratch memory.
 */
static Probes
probes_of(const Whole *whole, const Whole *other, size_t samples, size_t centres)
{
	const Mesh *mesh = &whole->target->mesh;
	const float *all_slack = target_faceting(whole->target)->slack;
	Vec3 *points = scratch_alloc(samples + centres, sizeof(Vec3));
	float *slack = scratch_alloc(samples + centres, sizeof(float));

	for (size_t i = 0; i < samples; i++)
	{
		points[i] = whole->samples[i];
		slack[i] = all_slack[whole->triangles[i]];
	}
	centres = MIN(centres, mesh->triangle_count);
	for (size_t i = 0; i < centres; i++)
	{
		size_t triangle = i * mesh->triangle_count / centres;

		points[samples + i] = triangle_centre(mesh, triangle);
		slack[samples + i] = all_slack[triangle];
	}
	return (Probes){points, (int) (samples + centres), other->target->tree, slack,
					target_faceting(other->target)->slack};
}

static Fitting
fitting_of(const Whole *first, const Whole *second, size_t samples, size_t centres)
{
	return (Fitting){
		{probes_of(first, second, samples, centres), probes_of(second, first, samples, centres)},
		first->ball};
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

/* Refines the motion as if no facet had slack, from this width down to that of rounding. */
static Motion
fit_strictly(const Pair *pair, Motion motion, double first_width, bool free_scale)
{
	Fitting exact = pair->settled;
	Gauge gauges[2];

	pair_gauges(pair, motion, gauges);
	exact.free_scale = free_scale;
	for (int side = 0; side < 2; side++)
		exact.sides[side].slack = exact.sides[side].other_slack = NULL;
	(void) refine_motion(&exact, &motion,
						 (Schedule){first_width, gauges[0].least / 2, SETTLE_STEPS});
	return motion;
}

/*
 * A bump on a coarse facet is within its slack. But between meshes that are otherwise faceted
 * alike, slack excuses nothing. Only a fit that ignores the slack shows whether they are.
 */
static Diff
measure_strictly_if_alike(const Pair *pair, Diff copy)
{
	Gauge gauges[2];

	pair_gauges(pair, copy.motion, gauges);
	if (copy.largest <= CLEAR_GAP * gauges[0].least)
		return copy;
	pair_gauges(pair,
				fit_strictly(pair, copy.motion, copy.largest, copy.relation == RELATION_RESCALED),
				gauges);

	/* A flat sheet with a finer rim covers all triangles of a coarser one. */
	if (!are_faceted_alike(gauges) || !mesh_is_closed(&gauges[0].own->mesh))
		return copy;
	for (int side = 0; side < 2; side++)
		gauges[side].most = CLEAR_GAP * gauges[side].least;
	return measure(gauges, pair->plan, copy.relation);
}

/* Checks the samples, then the vertices, which small features have too, and then all of it. */
static Candidate
check_motion(const Pair *pair, Motion motion, MeshRelation copy)
{
	Candidate result = {.diff = {RELATION_DIFFERENT, motion}};
	Diff *diff = &result.diff;
	const Gauge *gauges = result.gauges;
	Worst worst[2] = {0};

	pair_gauges(pair, motion, result.gauges);
	allow_deflection(result.gauges,
					 fmin(measure_deflection(gauges, pair->checked.sides), pair->most_deflection));
	for (int side = 0; side < 2; side++)
		result.samples_off +=
			samples_off(&gauges[side], &pair->checked.sides[side], &worst[side]) / 2;
	result.off = result.samples_off;
	for (int side = 0; side < 2; side++)
		result.off += VERTEX_WEIGHT *
					  (result.samples_off > DETAIL ? 1 : vertices_off(&gauges[side], &worst[side]));
	if (result.off == 0)
	{
		*diff = measure(gauges, pair->plan, copy);
		if (diff->relation == copy)
			*diff = measure_strictly_if_alike(pair, *diff);
		result.measured = true;
		result.off = 1 - diff->unchanged;
		(void) note_excess(&worst[0], 0, motion_apply(&gauges[0].back, diff->removed.farthest),
						   diff->removed.count > 0 ? diff->removed.largest : 0);
		(void) note_excess(&worst[1], 0, diff->added.farthest,
						   diff->added.count > 0 ? diff->added.largest / motion.scale : 0);
	}
	for (int side = 0; side < 2; side++)
		for (int run = 0; run < WITNESSES; run++)
			if (worst[side].excess[run] > 0)
			{
				result.witnesses.points[side][result.witnesses.count[side]++] =
					worst[side].points[run];
				result.worst =
					fmax(result.worst, worst[side].excess[run] * (side == 0 ? 1 : motion.scale));
			}
	return result;
}

static bool
is_copy(const Candidate *candidate)
{
	return candidate->diff.relation < RELATION_EDITED;
}

static Motion
at_planned_scale(const Pair *pair, Motion motion)
{
	Vec3 centre = pair->settled.ball.centre;

	return motion_taking(motion.turn, pair->plan.scale, centre, motion_apply(&motion, centre));
}

/* Refines the motion on what agrees, with flat faces counting most. Returns the cost. */
static double
narrow_down(const Pair *pair, Motion *motion, double first_width, bool free_scale)
{
	Fitting fitting = pair->settled;
	Gauge gauges[2];

	fitting.free_scale = free_scale;
	pair_gauges(pair, *motion, gauges);
	return refine_motion(&fitting, motion,
						 (Schedule){first_width, gauges[0].least / 2, SETTLE_STEPS});
}

static Candidate
settle(const Pair *pair, Motion motion, MeshRelation copy)
{
	if (copy != RELATION_RESCALED)
		motion = at_planned_scale(pair, motion);
	(void) narrow_down(pair, &motion, UNRELATED * pair->wholes[1]->ball.radius,
					   copy == RELATION_RESCALED);
	return check_motion(pair, motion, copy);
}

/*
 * Least squares leave a sheet in the middle of a thicker one, where no face agrees. So the motion
 * is shifted until one witness or another touches, and refined from there.
 */
static Candidate
snap(const Pair *pair, Motion between, const Witnesses *witnesses)
{
	Motion best = between = at_planned_scale(pair, between);
	double least = INFINITY;

	for (int i = 0; i < witnesses->count[0]; i++)
	{
		Vec3 point = witnesses->points[0][i];
		Nearest nearest =
			surface_nearest(pair->wholes[1]->target->tree, motion_apply(&between, point), INFINITY);
		Motion motion = motion_taking(between.turn, between.scale, point, nearest.point);
		double cost = isinf(nearest.distance)
						  ? INFINITY
						  : narrow_down(pair, &motion, nearest.distance / 4, false);

		if (cost < least)
		{
			least = cost;
			best = motion;
		}
	}
	return check_motion(pair, best, RELATION_SAME);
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
fit_as_piece(const Pair *pair, int effort)
{
	double scale = pair->plan.scale;
	int side = pair->wholes[0]->target->area * scale * scale > pair->wholes[1]->target->area;
	Piece piece = piece_of_mesh(&pair->wholes[side]->target->mesh);
	SearchPlan plan = usual_plan(&piece);

	plan.scale = side == 0 ? scale : 1 / scale;
	plan.tolerance /= 4;
	plan.effort = effort;

	Motion motion = search_motion(&piece, pair->wholes[!side]->target, plan);

	motion = motion_made_rigid(&motion, piece.ball.centre);
	piece_free(&piece);
	return side == 0 ? motion : motion_inverse(&motion);
}

static bool
is_one_size(const Pair *pair, const WholeFit *fit)
{
	return fit->deviation <= UNRELATED &&
		   fabs(fit->motion.scale / pair->plan.scale - 1) <= SAME_SIZE;
}

static Candidate
better(Candidate a, Candidate b)
{
	return !is_copy(&a) && (is_copy(&b) || b.off < a.off) ? b : a;
}

/* Whether the candidate is off only here and there, and by no more than facets are. */
static bool
is_near_miss(const Candidate *candidate)
{
	return candidate->samples_off <= SMALL_EDIT && candidate->worst <= candidate->gauges[0].most;
}

/* The best rigid motion near that of least squares, or near one of its symmetries. */
static Candidate
fit_rigidly(const Pair *pair, const WholeFit *fit)
{
	if (!is_one_size(pair, fit))
		return (Candidate){{RELATION_DIFFERENT}, .samples_off = 1, .off = INFINITY};

	Candidate best = try_relation(pair, fit->motion, RELATION_SAME);

	if (best.samples_off > DETAIL)
		return pair->plan.copies_only ? best
									  : better(best, snap(pair, fit->motion, &best.witnesses));
	if (!is_copy(&best) && is_near_miss(&best))
		return better(best,
					  try_relation(pair, fit_as_piece(pair, NEAR_MISS_EFFORT), RELATION_SAME));
	return best;
}

/*
 * On a round part, most of a search goes into bringing the facets into step, which those of unlike
 * sizes cannot be. For such meshes the motion between their poses is worth a try.
 */
static Candidate
try_poses(const Pair *pair)
{
	double slack[2] = {target_faceting(pair->wholes[0]->target)->usual * pair->plan.scale,
					   target_faceting(pair->wholes[1]->target)->usual};
	double coarser = fmax(slack[0], slack[1]);

	if (fmin(slack[0], slack[1]) < UNLIKE_FACETS * coarser)
	{
		WholeFit fit = posed_fit(pair->wholes[0], pair->wholes[1]);

		if (is_one_size(pair, &fit) &&
			fit.deviation * 2 * pair->wholes[1]->ball.radius <= coarser / 2)
			return settle(pair, fit.motion, RELATION_SAME);
	}
	return (Candidate){{RELATION_DIFFERENT}};
}

/*
 * Slack lets a curved part settle a little askew, and its flat faces then count as changed. Where
 * an edit has left the other facets as they were, a strict fit brings them into step.
 */
static Candidate
straighten(const Pair *pair, Candidate edit)
{
	const Gauge *gauge = &edit.gauges[0];
	Motion motion = fit_strictly(pair, edit.diff.motion, gauge->most, false);

	if (motion_distance(&motion, &edit.diff.motion, pair->settled.ball) <= gauge->rounding)
		return edit;

	Candidate rival = check_motion(pair, motion, RELATION_SAME);

	return rival.samples_off < edit.samples_off && !is_copy(&rival) ? rival : edit;
}

static Diff
diff_pair(Pair *pair)
{
	Candidate posed = try_poses(pair);

	if (is_copy(&posed))
		return posed.diff;

	WholeFit fits[2] = {whole_fit(pair->wholes[0], pair->wholes[1], false)};
	Candidate rigid = fit_rigidly(pair, &fits[0]), other = rigid;

	if (is_copy(&rigid))
		return rigid.diff;

	/* A close fit shows how the faceting differs. No other may hide an edit behind more. */
	if (rigid.samples_off <= SMALL_EDIT)
		pair->most_deflection = 2 * rigid.gauges[0].deflection;

	/* If a shape is its own mirror image, no reflection fits better than a rotation. */
	int hands = has_mirror_plane(pair->wholes[0]) ? 1 : 2;

	if (hands == 2)
		fits[1] = whole_fit(pair->wholes[0], pair->wholes[1], true);
	if (hands == 2 && is_one_size(pair, &fits[1]))
		other = try_relation(pair, fits[1].motion, RELATION_MIRRORED);

	/* A change of size would show nearly everywhere. */
	bool may_be_rescaled = !pair->plan.fixed_scale && rigid.samples_off > DETAIL;

	for (int mirrored = 0; mirrored < hands && !is_copy(&other) && may_be_rescaled; mirrored++)
		if (fits[mirrored].deviation <= UNRELATED)
			other = try_relation(pair, fits[mirrored].motion, RELATION_RESCALED);
	if (is_copy(&other))
		return other.diff;
	if (pair->plan.copies_only)
		return (Diff){RELATION_DIFFERENT, fits[0].motion, fits[0].motion.scale / pair->plan.scale,
					  NAN, NAN};
	if (rigid.samples_off > SMALL_EDIT)
		rigid = better(rigid, try_relation(pair, fit_as_piece(pair, USUAL_EFFORT), RELATION_SAME));
	if (!rigid.measured)
		rigid = straighten(pair, rigid);
	return rigid.measured ? rigid.diff : measure(rigid.gauges, pair->plan, RELATION_SAME);
}

Diff
diff_wholes(const Whole *first, const Whole *second, DiffPlan plan)
{
	ScratchMark mark = scratch_mark();
	Pair pair = {{first, second},
				 plan,
				 INFINITY,
				 fitting_of(first, second, CHECKED_SAMPLES, 0),
				 fitting_of(first, second, SETTLE_SAMPLES, SETTLE_CENTRES)};
	Diff diff = diff_pair(&pair);

	scratch_release(mark);
	return diff;
}

/* Whether one mesh is the other with some of its bodies merged, which adds no face. */
static bool
differ_by_merging(const Mesh *first, const Mesh *second, const Diff *diff)
{
	Motion back = motion_inverse(&diff->motion);

	if (diff->added.count == 0)
		return lost_by_merging(&diff->removed, &back, first, second);
	return diff->removed.count == 0 &&
		   lost_by_merging(&diff->added, &(Motion){MAT3_IDENTITY, .scale = 1}, second, first);
}

Diff
mesh_diff_planned(const Mesh *first, const Mesh *second, DiffPlan plan)
{
	ScratchMark mark = scratch_mark();
	Mesh shapes[2] = {mesh_without_strays(first), mesh_without_strays(second)};
	Whole *a = whole_create(&shapes[0]), *b = whole_create(&shapes[1]);
	Diff diff = diff_wholes(a, b, plan);
	bool strays = shapes[0].triangle_count < first->triangle_count ||
				  shapes[1].triangle_count < second->triangle_count;

	whole_free(a);
	whole_free(b);
	if (strays && !(plan.copies_only && diff.relation == RELATION_DIFFERENT))
	{
		Target *all[2] = {target_create(first), target_create(second)};
		Gauge gauges[2];

		gauges_create(gauges, all[0], all[1], diff.motion, plan.tolerance);
		allow_deflection(gauges, diff.deflection);

		Diff whole = measure(gauges, plan, diff.relation);

		/* A bump that was found with no slack is not found again. */
		if (diff.relation < RELATION_EDITED || whole.added.count + whole.removed.count > 0)
			diff = whole;
		target_free(all[0]);
		target_free(all[1]);
	}
	if (diff.relation == RELATION_EDITED && differ_by_merging(first, second, &diff))
		diff.relation = RELATION_SAME;
	scratch_release(mark);
	return diff;
}

Diff
mesh_diff(const Mesh *first, const Mesh *second, const Settings *given)
{
	Settings settings = {0};

	settings_resolve(&settings, given, diff_options);
	return mesh_diff_planned(first, second,
							 (DiffPlan){unit_factor(first->unit, second->unit, given),
										setting_number(&settings, "tolerance")});
}
