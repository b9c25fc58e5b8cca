/*
 * Both meshes are posed, so a copy is aligned from the start. Other starts exchange or reverse the
 * principal axes, and turn about those that are nearly equal. The most promising are refined.
 *
 * A nearly symmetric part, such as a gear with a keyway, fits well in many ways that a few points
 * cannot tell apart. So the search is repeated with the points that fitted worst among its probes.
 */
#include "match/compare.h"

#include "match/align.h"

#define SAMPLES 4096
#define POLISH_SAMPLES 512
#define PROBES 64
#define RANKING_PROBES 32
#define SHORTLIST 6
#define ROUNDS 4
#define WITNESSES 4 /* of each side, in each round */

#define CIRCLE_STARTS 90
#define SPHERE_STARTS 2000

/* Decimation may turn axes whose variances are in a higher ratio than this. */
#define NEARLY_EQUAL 0.8

/* Deviations: of rounding error, of faceting, and one that no small feature explains. */
#define EXACT 2e-5
#define NEGLIGIBLE 2e-4
#define UNRELATED 0.01

/* A rival must cut the error on the probes to this share. */
#define IMPROVEMENT 0.7

/* How much better a reflection must fit. */
#define MIRROR_ADVANTAGE 1.5

typedef struct Search
{
	Probed sampled[2];
	Probed probed[2]; /* a few of the samples */
	Vec3 variances[2];
	Alignment base;                 /* the alignment that starts are turned from */
	Alignment shortlist[SHORTLIST]; /* best first */
} Search;

static double
deviation(const Alignment *alignment)
{
	return sqrt(alignment->error) / (1 + alignment->scale);
}

static void
prepare_side(Search *search, int side, const Mesh *mesh, const Pose *pose)
{
	SurfaceTree *tree = surface_tree_create(mesh, pose);
	Vec3 *samples = scratch_alloc(SAMPLES, sizeof(Vec3));
	Mat3 squares = {0};

	surface_samples(tree, SAMPLES, samples);
	for (int i = 0; i < SAMPLES; i++)
		mat3_add_square(&squares, samples[i], 1.0 / SAMPLES);
	search->sampled[side] = (Probed){tree, samples};
	search->probed[side] = (Probed){tree, scratch_alloc(PROBES, sizeof(Vec3))};
	search->variances[side] = vec3(squares.row[0].x, squares.row[1].y, squares.row[2].z);
}

static Alignment
posed_alignment(const Search *search, int hand)
{
	Vec3 ones = {1, 1, 1};

	return (Alignment){
		.turn = mat3_reverse_rows(&MAT3_IDENTITY, hand < 0 ? 4 : 0),
		.scale = sqrt(vec3_dot(search->variances[1], ones) / vec3_dot(search->variances[0], ones))};
}

static void
consider(Search *search, Alignment start)
{
	Alignment *list = search->shortlist;
	int place = SHORTLIST - 1;

	start.error = alignment_error(search->probed, &start, RANKING_PROBES, list[place].error);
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
	const Alignment *base = &search->base;

	for (int signs = 0; signs < 8; signs++)
	{
		Mat3 symmetry = mat3_reverse_rows(&turn, signs);

		if (mat3_determinant(&symmetry) < 0)
			continue;
		consider(search,
				 (Alignment){mat3_product(&base->turn, &symmetry), base->shift, base->scale});

		/* While the poses still coincide, the other order adds nothing. */
		if (vec3_length(base->shift) > 0)
			consider(search, (Alignment){mat3_product(&symmetry, &base->turn),
										 mat3_apply(&symmetry, base->shift), base->scale});
	}
}

static void
shortlist_starts(Search *search, Rng *rng)
{
	const Vec3 *unit = MAT3_IDENTITY.row, *v = search->variances;
	bool about_z = v[0].y > NEARLY_EQUAL * v[0].x || v[1].y > NEARLY_EQUAL * v[1].x;
	bool about_x = v[0].z > NEARLY_EQUAL * v[0].y || v[1].z > NEARLY_EQUAL * v[1].y;
	double phase = rng_uniform(rng);

	for (int i = 0; i < SHORTLIST; i++)
		search->shortlist[i].error = INFINITY;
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
		consider_signs(search, mat3_random_rotation(rng));
}

/* Refines the shortlist. Returns false if none of it beats the alignment on the probes. */
static bool
beat_on_probes(const Search *search, Alignment *alignment)
{
	double bound = IMPROVEMENT * alignment_error(search->probed, alignment, PROBES, INFINITY);

	alignment->error = bound;
	for (int i = 0; i < SHORTLIST; i++)
	{
		Alignment refined = refine_alignment(search->probed, search->shortlist[i], PROBES, 8);

		if (refined.error < alignment->error)
			*alignment = refined;
	}
	return alignment->error < bound;
}

/*
 * Refines an alignment and measures it, on all the samples unless the shapes are unrelated. The
 * worst-fitting sample in each of several runs of them becomes a probe.
 */
static Alignment
polish(Search *search, Alignment rough, int round)
{
	Alignment polished = refine_alignment(search->sampled, rough, POLISH_SAMPLES, 10);
	double worst[2][WITNESSES] = {0};

	if (deviation(&polished) > UNRELATED)
		return polished;
	polished.error = 0;
	for (int side = 0; side < 2; side++)
		for (int stratum = 0; stratum < SAMPLES; stratum++)
		{
			int i = sample_in_stratum(stratum, SAMPLES);
			Vec3 sample = search->sampled[side].points[i];
			double gap = squared_gap(search->sampled, &polished, side, sample);
			int run = i * WITNESSES / SAMPLES;

			check_interrupts();
			polished.error += gap / (2 * SAMPLES);
			if (gap > worst[side][run])
			{
				worst[side][run] = gap;
				search->probed[side].points[round * WITNESSES + run] = sample;
			}
		}
	return polished;
}

/* The best rotation if hand is 1, and the best with a reflection if it is -1. */
static Alignment
best_alignment(Search *search, int hand)
{
	Alignment best = posed_alignment(search, hand);
	Rng rng = {0};

	for (int side = 0; side < 2; side++)
		memcpy(search->probed[side].points, search->sampled[side].points, sizeof(Vec3[PROBES]));
	search->base = best;
	best = refine_alignment(search->probed, best, PROBES, 8);
	if (deviation(&best) > EXACT)
	{
		shortlist_starts(search, &rng);
		beat_on_probes(search, &best);
	}
	best = polish(search, best, 0);
	for (int round = 1; round < ROUNDS; round++)
	{
		Alignment rival = best;

		if (deviation(&best) <= EXACT || deviation(&best) > UNRELATED)
			break;
		search->base = best;
		shortlist_starts(search, &rng);
		if (!beat_on_probes(search, &rival))
			break;
		rival = polish(search, rival, round);
		if (rival.error < best.error)
			best = rival;
	}
	return best;
}

Comparison
mesh_compare(const Mesh *first, const Mesh *second)
{
	ScratchMark mark = scratch_mark();
	Pose poses[2] = {pose_from_surface(first), pose_from_surface(second)};
	Mat3 axes[2] = {pose_axes(&poses[0]), pose_axes(&poses[1])};
	int proper = mat3_determinant(&axes[0]) * mat3_determinant(&axes[1]) > 0 ? 1 : -1;
	Search search;

	prepare_side(&search, 0, first, &poses[0]);
	prepare_side(&search, 1, second, &poses[1]);

	Alignment best = best_alignment(&search, proper);
	bool mirrored = false;

	if (deviation(&best) > NEGLIGIBLE)
	{
		Alignment reflected = best_alignment(&search, -proper);

		mirrored = MIRROR_ADVANTAGE * deviation(&reflected) + NEGLIGIBLE < deviation(&best);
		if (mirrored)
			best = reflected;
	}
	scratch_release(mark);
	return (Comparison){deviation(&best), best.scale * poses[1].radius / poses[0].radius, mirrored};
}
