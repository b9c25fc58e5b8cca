#include "match/piece.h"

#include "cloud/planes.h"
#include "cloud/sample.h"
#include "geometry/quantile.h"

#define POINTS 4096
#define CLOUD_POINTS 16384 /* that normals are estimated from */
#define CANDIDATES 2048    /* for keys */
#define SURVEY_POINTS 128
#define NEIGHBOURS 12
#define WANTED_KEYS 250
#define MAX_KEYS 1024

/* A cloud whose thickness is a smaller share of its radius is flat, as floats go. */
#define FLAT 1e-5

/* Given normals are used if this share of them is within 8 degrees of their neighbours' plane. */
#define AGREEING 0.25
#define AGREEMENT 0.99

/* The share of estimated normals, from the flattest neighbourhoods, that are used. */
#define FLATTEST 0.6

/* A quarter of the differences between two standard normal numbers are smaller than this. */
#define LOWER_QUARTILE 0.45

static bool
normals_are_sound(const Cloud *sample, const KdTree *tree)
{
	size_t count = MIN(sample->count, SURVEY_POINTS), agreeing = 0;

	for (size_t i = 0; i < count && sample->normals; i++)
	{
		Vec3 normal = local_plane(tree, sample->points + 3 * i, NEIGHBOURS).normal;

		agreeing += fabs(vec3_dot(normal, vec3_load(sample->normals + 3 * i))) > AGREEMENT;
	}
	return (double) agreeing >= AGREEING * (double) count;
}

/*
 * From the heights of points above their neighbours. The lower quartile stays at zero on an exact
 * surface, though many neighbours lie round a corner or on the far side of a thin wall.
 */
static double
estimate_noise(const Cloud *sample, const KdTree *tree, bool given_normals)
{
	float heights[SURVEY_POINTS * NEIGHBOURS] = {0};
	size_t count = 0;

	for (size_t i = 0; i < MIN(sample->count, SURVEY_POINTS); i++)
	{
		Neighbour near[NEIGHBOURS];
		const float *point = sample->points + 3 * i;
		int found = kd_tree_nearest(tree, point, NEIGHBOURS, near);
		Vec3 normal =
			given_normals ? vec3_load(sample->normals + 3 * i) : plane_through(near, found).normal;

		for (int k = 1; k < found && vec3_length(normal) > 0; k++)
			heights[count++] = (float) fabs(
				vec3_dot(vec3_sub(vec3_load(near[k].point), vec3_load(point)), normal));
	}
	return quantile(heights, MAX(count, 1), 0.25) / LOWER_QUARTILE;
}

/* Returns their number. An outlier's neighbours are far off and scattered, so it is left out. */
static size_t
estimated_surfels(const Cloud *sample, const KdTree *tree, Surfel *out)
{
	size_t count = MIN(sample->count, CANDIDATES), kept = 0;
	LocalPlane *planes = scratch_alloc(count, sizeof(LocalPlane));
	float *roughness = scratch_alloc(count, sizeof(float));

	for (size_t i = 0; i < count; i++)
	{
		planes[i] = local_plane(tree, sample->points + 3 * i, NEIGHBOURS);
		roughness[i] = (float) planes[i].roughness;
	}

	float limit = quantile(roughness, count, FLATTEST);

	for (size_t i = 0; i < count; i++)
	{
		Vec3 normal = planes[i].normal;
		double height =
			vec3_dot(vec3_sub(vec3_load(sample->points + 3 * i), planes[i].centre), normal);

		if (roughness[i] <= limit)
			out[kept++] = (Surfel){vec3_step(cloud_point(sample, i), normal, -height), normal};
	}
	return kept;
}

/* The count of keys falls a little slower than the square of their spacing. */
static void
choose_keys(Piece *piece, const Surfel *candidates, size_t count)
{
	double wanted = fmin(WANTED_KEYS, (double) count / 2);

	piece->keys = mem_alloc(MAX_KEYS, sizeof(Surfel));
	piece->spacing = piece->ball.radius / 4;
	for (int attempt = 0;; attempt++)
	{
		piece->key_count =
			(int) thin_surfels(candidates, count, piece->spacing, piece->keys, MAX_KEYS);

		double excess = piece->key_count / wanted;

		if (attempt == 3 || fabs(excess - 1) < 0.2 || piece->key_count == 0)
			break;
		piece->spacing *= pow(excess, 0.6);
	}
	piece->voters = voters_create(piece->keys, (size_t) piece->key_count);
}

static Piece
piece_of_sample(const Cloud *sample)
{
	const KdTree *tree = kd_tree_build(sample->points, sample->count);
	bool given_normals = normals_are_sound(sample, tree);
	Piece piece = {sample_ball(sample), estimate_noise(sample, tree, given_normals),
				   (int) MIN(sample->count, POINTS)};
	Surfel *candidates = scratch_alloc(POINTS, sizeof(Surfel));
	size_t count = MIN(sample->count, CANDIDATES);

	piece.points = mem_alloc((size_t) piece.count, sizeof(Vec3));
	for (int i = 0; i < piece.count; i++)
		piece.points[i] = cloud_point(sample, (size_t) i);
	if (given_normals)
		for (size_t i = 0; i < count; i++)
			candidates[i] = cloud_surfel(sample, i);
	else
		count = estimated_surfels(sample, tree, candidates);
	choose_keys(&piece, candidates, count);
	if (piece.key_count == 0 || !(piece.ball.radius > 0))
		fail(BAD_DATA, "the query is not a surface: its points lie on lines, or repeat each other");
	return piece;
}

Piece
piece_of_mesh(const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	uint32_t *triangles = mem_alloc(POINTS, sizeof(uint32_t));
	Cloud sample = mesh_sample(mesh, POINTS, 0, triangles);
	Piece piece = piece_of_sample(&sample);

	piece.mesh = *mesh;
	piece.triangles = triangles;
	scratch_release(mark);
	return piece;
}

Piece
piece_of_cloud(const Cloud *cloud)
{
	ScratchMark mark = scratch_mark();
	Cloud sample = cloud_distinct_sample(cloud, CLOUD_POINTS);

	if (require_surface(&sample) < FLAT)
		fail_hint(BAD_DATA, "Scan more of the part, so that the cloud takes in an edge or a curve.",
				  "point cloud is flat, so it lies equally well anywhere on a flat face");

	Piece piece = piece_of_sample(&sample);

	scratch_release(mark);
	return piece;
}

void
piece_free(const Piece *piece)
{
	mem_free(piece->points);
	mem_free(piece->keys);
	mem_free(piece->voters.columns);
	mem_free(piece->triangles);
}
