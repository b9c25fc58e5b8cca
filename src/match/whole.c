#include "match/whole.h"

#include "cloud/sample.h"
#include "match/gauge.h"
#include "mesh/measure.h"
#include "mesh/pose.h"
#include "mesh/volume.h"

#define POLISH_SAMPLES 512
#define PROBES 64
#define RANKING_PROBES 32
#define SHORTLIST 6
#define ROUNDS 4

#define CIRCLE_STARTS 90
#define SPHERE_STARTS 2000

/* Decimation may turn axes whose variances are in a higher ratio than this. */
#define NEARLY_EQUAL 0.8

/* The deviation of rounding error. */
#define EXACT 2e-5

/* Past so many triangles, a search for a mirrored fit is quicker than ruling one out. */
#define MOST_REFLECTED 20000

/* A rival must cut the error on the probes to this share. */
#define IMPROVEMENT 0.7

typedef struct Start
{
	Motion motion;
	double error; /* the mean squared distance, in the second surface's unit */
} Start;

typedef struct Search
{
	const Whole *wholes[2];
	Fitting sampled;
	Fitting probed; /* a few of the samples, and witnesses in place of the first */
	Vec3 probes[2][PROBES];
	Motion base;                /* that starts are turned from */
	bool posed;                 /* the base still makes the two poses coincide */
	Start shortlist[SHORTLIST]; /* best first */
	Rng rng;
} Search;

Whole *
whole_create(const Mesh *mesh)
{
	Whole *whole = mem_alloc(1, sizeof(Whole));
	Pose pose = pose_from_surface(mesh);
	ScratchMark mark = scratch_mark();
	Cloud sample = mesh_sample(mesh, WHOLE_SAMPLES, 0, whole->triangles);
	Vec3 origin = mesh_origin(mesh);
	Mat3 squares = {0};

	whole->target = target_create(mesh);
	whole->ball = (Ball){vec3_add(origin, vec3_load(pose.centre)), pose.radius};
	whole->pose =
		motion_taking(pose_axes(&pose), 1.0 / pose.radius, whole->ball.centre, vec3(0, 0, 0));
	whole->pose = motion_made_rigid(&whole->pose, whole->ball.centre);
	for (size_t i = 0; i < WHOLE_SAMPLES; i++)
	{
		whole->samples[i] = cloud_point(&sample, i);
		mat3_add_square(&squares, motion_apply(&whole->pose, whole->samples[i]),
						1.0 / WHOLE_SAMPLES);
	}
	whole->variances = vec3(squares.row[0].x, squares.row[1].y, squares.row[2].z);
	scratch_release(mark);
	return whole;
}

void
whole_free(Whole *whole)
{
	target_free(whole->target);
	mem_free(whole);
}

Fitting
whole_fitting(const Whole *first, const Whole *second)
{
	return (Fitting){{{first->samples, WHOLE_SAMPLES, second->target->tree},
					  {second->samples, WHOLE_SAMPLES, first->target->tree}},
					 first->ball,
					 .free_scale = true};
}

static void
open_search(Search *search, const Whole *first, const Whole *second)
{
	*search = (Search){{first, second}, whole_fitting(first, second)};
	search->probed = fitting_with(search->sampled, PROBES);
	for (int side = 0; side < 2; side++)
	{
		memcpy(search->probes[side], search->wholes[side]->samples, sizeof(Vec3[PROBES]));
		search->probed.sides[side].points = search->probes[side];
	}
}

static double
deviation(const Search *search, const Start *start)
{
	return sqrt(start->error) /
		   (search->wholes[0]->ball.radius * start->motion.scale + search->wholes[1]->ball.radius);
}

static Start
refined(const Fitting *fitting, Motion motion, int steps)
{
	double error = refine_motion(fitting, &motion, (Schedule){INFINITY, INFINITY, steps});

	return (Start){motion, error};
}

/* The motion that `map` is between two posed frames. */
static Motion
between_poses(const Whole *from, Motion map, const Whole *to)
{
	Motion back = motion_inverse(&to->pose);

	map = motion_product(&map, &from->pose);
	return motion_product(&back, &map);
}

static void
consider(Search *search, Motion motion)
{
	Start *list = search->shortlist;
	Fitting few = fitting_with(search->probed, RANKING_PROBES);
	int place = SHORTLIST - 1;
	Start start = {motion, motion_cost(&few, &motion, INFINITY, list[place].error)};

	if (!(start.error < list[place].error))
		return;
	for (; place > 0 && start.error < list[place - 1].error; place--)
		list[place] = list[place - 1];
	list[place] = start;
}

/* Takes each rotation that reverses some of the turn's axes for a symmetry of either surface. */
static void
consider_signs(Search *search, Mat3 turn)
{
	for (int signs = 0; signs < 8; signs++)
	{
		Motion symmetry = {mat3_reverse_rows(&turn, signs), .scale = 1};

		for (int side = 0; side < (search->posed ? 1 : 2) && !motion_mirrors(&symmetry); side++)
		{
			Motion own = between_poses(search->wholes[side], symmetry, search->wholes[side]);

			consider(search, side == 0 ? motion_product(&search->base, &own)
									   : motion_product(&own, &search->base));
		}
	}
}

static void
shortlist_starts(Search *search)
{
	const Vec3 *unit = MAT3_IDENTITY.row;
	Vec3 a = search->wholes[0]->variances, b = search->wholes[1]->variances;
	bool about_z = a.y > NEARLY_EQUAL * a.x || b.y > NEARLY_EQUAL * b.x;
	bool about_x = a.z > NEARLY_EQUAL * a.y || b.z > NEARLY_EQUAL * b.y;
	double phase = rng_uniform(&search->rng);

	for (int i = 0; i < SHORTLIST; i++)
		search->shortlist[i] = (Start){search->base, INFINITY};
	for (int first = 0; first < 3; first++)
		for (int way = 1; way <= 2; way++)
			consider_signs(search, (Mat3){{unit[first], unit[(first + way) % 3],
										   unit[(first + 2 * way) % 3]}});

	/* Reversing two axes supplies the other half of the circle. */
	for (int i = 0; i < CIRCLE_STARTS / 2; i++)
	{
		double half = M_PI * (i + phase) / CIRCLE_STARTS;

		if (about_x)
			consider_signs(search, mat3_from_quaternion(cos(half), vec3(sin(half), 0, 0)));
		if (about_z)
			consider_signs(search, mat3_from_quaternion(cos(half), vec3(0, 0, sin(half))));
	}
	for (int i = 0; about_x && about_z && i < SPHERE_STARTS / 4; i++)
		consider_signs(search, mat3_random_rotation(&search->rng));
}

/* Refines the best starts around the base. Returns false if none beats the motion on the probes. */
static bool
beat_on_probes(Search *search, Motion *motion)
{
	double bound = IMPROVEMENT * motion_cost(&search->probed, motion, INFINITY, INFINITY);
	bool beaten = false;

	shortlist_starts(search);
	for (int i = 0; i < SHORTLIST; i++)
	{
		Start rival = refined(&search->probed, search->shortlist[i].motion, 8);

		if (rival.error < bound)
		{
			*motion = rival.motion;
			bound = rival.error;
			beaten = true;
		}
	}
	return beaten;
}

/*
 * Refines a motion and measures it, on all the samples unless the shapes are unrelated. The
 * worst-fitting sample in each of several runs of them becomes a witness.
 */
static Start
polish(Search *search, Motion rough, int round)
{
	Fitting some = fitting_with(search->sampled, POLISH_SAMPLES);
	Start polished = refined(&some, rough, 10);
	double worst[2][WITNESSES] = {0};

	if (deviation(search, &polished) > UNRELATED)
		return polished;
	polished.error = 0;
	for (int side = 0; side < 2; side++)
		for (int i = 0; i < WHOLE_SAMPLES; i++)
		{
			double gap = probe_cost(&search->sampled, &polished.motion, side, i, INFINITY);
			int run = i * WITNESSES / WHOLE_SAMPLES;

			polished.error += gap / (2 * WHOLE_SAMPLES);
			if (gap > worst[side][run])
			{
				worst[side][run] = gap;
				search->probes[side][round * WITNESSES + run] = search->wholes[side]->samples[i];
			}
		}
	return polished;
}

/* Opens a search from the motion between the two poses, and refines that. */
static Start
start_posed(Search *search, const Whole *first, const Whole *second, bool mirrored)
{
	Vec3 ones = {1, 1, 1};
	bool reverse = mirrored != (motion_mirrors(&first->pose) != motion_mirrors(&second->pose));
	Motion posed = {mat3_reverse_rows(&MAT3_IDENTITY, reverse ? 4 : 0),
					.scale =
						sqrt(vec3_dot(second->variances, ones) / vec3_dot(first->variances, ones))};

	open_search(search, first, second);
	search->base = between_poses(first, posed, second);
	search->posed = true;
	return refined(&search->probed, search->base, 8);
}

WholeFit
posed_fit(const Whole *first, const Whole *second)
{
	Search search;
	Start start = start_posed(&search, first, second, false);

	return (WholeFit){start.motion, deviation(&search, &start)};
}

WholeFit
whole_fit(const Whole *first, const Whole *second, bool mirrored)
{
	Search search;
	Start best = start_posed(&search, first, second, mirrored);

	if (deviation(&search, &best) > EXACT)
		(void) beat_on_probes(&search, &best.motion);
	best = polish(&search, best.motion, 0);
	search.posed = false;
	for (int round = 1; round < ROUNDS; round++)
	{
		Start rival = best;

		search.base = best.motion;
		if (deviation(&search, &best) <= EXACT || deviation(&search, &best) > UNRELATED ||
			!beat_on_probes(&search, &rival.motion))
			break;
		rival = polish(&search, rival.motion, round);
		if (rival.error < best.error)
			best = rival;
	}
	return (WholeFit){best.motion, deviation(&search, &best)};
}

/* Corners alone would miss a hole on one side, since its rim lies on the other side's faces. */
static bool
is_mirror_plane(const Whole *whole, Vec3 normal)
{
	const Mesh *mesh = &whole->target->mesh;
	double reach = target_faceting(whole->target)->rounding;
	Nearest latest = {0};

	for (size_t i = 0; i < (size_t) mesh->triangle_count + mesh->vertex_count; i++)
	{
		Vec3 point = i < mesh->triangle_count
						 ? triangle_centre(mesh, i)
						 : vec3_add(mesh_origin(mesh),
									vec3_load(mesh->vertices + 3 * (i - mesh->triangle_count)));

		check_interrupts();
		point =
			vec3_step(point, normal, -2 * vec3_dot(vec3_sub(point, whole->ball.centre), normal));
		latest = surface_nearest_after(whole->target->tree, point, reach, &latest);
		if (isinf(latest.distance))
			return false;
	}
	return true;
}

/* The normal of the plane through a principal axis and the vertex that is farthest from it. */
static Vec3
across_farthest(const Whole *whole, Vec3 axis)
{
	const Mesh *mesh = &whole->target->mesh;
	Vec3 start = vec3_sub(mesh_origin(mesh), whole->ball.centre), longest = {0};

	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		Vec3 normal = vec3_cross(axis, vec3_add(start, vec3_load(mesh->vertices + 3 * v)));

		if (vec3_dot(normal, normal) > vec3_dot(longest, longest))
			longest = normal;
	}
	return vec3_unit(longest);
}

/* About the axis of a round part the principal planes may be any, so a facet suggests one too. */
bool
has_mirror_plane(const Whole *whole)
{
	const Mesh *mesh = &whole->target->mesh;

	for (int k = 0; k < 3 && mesh->triangle_count <= MOST_REFLECTED; k++)
	{
		Vec3 axis = whole->pose.turn.row[k], across = across_farthest(whole, axis);

		if (is_mirror_plane(whole, axis) ||
			(vec3_length(across) > 0 && is_mirror_plane(whole, across)))
			return mesh_is_closed(mesh);
	}
	return false;
}

bool
heed_witnesses(const Whole *first, const Whole *second, const Witnesses *witnesses, Motion *motion)
{
	Search search;

	open_search(&search, first, second);
	search.base = *motion;
	for (int side = 0; side < 2; side++)
		memcpy(search.probes[side], witnesses->points[side], witnesses->count[side] * sizeof(Vec3));
	return beat_on_probes(&search, motion);
}
