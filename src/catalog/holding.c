#include "catalog/holding.h"

#include "mesh/strays.h"

/* A body that takes this much of the query leaves no reason to search the rest of the mesh. */
#define SETTLED 0.95

/* A row that nearly fits takes all the keys that it is given, so those are limited too. */
#define EFFORT_PER_PATIENCE 3

/* In squared spacings of the query's keys: about four times its own. Past it, time follows area. */
#define SMALL_AREA 1000

/* A deviation as large as the tolerance weighs as much as this share off the surface. */
#define DEVIATION_WEIGHT 0.05

/*
 * A depth camera's errors vary slowly across a view, so the noise between neighbours understates
 * them. Nine in ten points of simulated views are within this share of their distance.
 */
#define CAMERA_ERROR 0.004

Sought
sought_mesh(const Mesh *mesh, double assumed)
{
	ScratchMark mark = scratch_mark();
	Mesh shape = mesh_without_strays(mesh), kept = mesh_decode(mesh_encode(&shape));
	Sought sought = {piece_of_mesh(&kept), unit_millimetres(mesh->unit, assumed)};
	Bodies bodies = mesh_bodies(&kept);
	uint32_t largest = 0;

	count_mesh_piece(&kept, sought.millimetres, sought.counts);
	for (uint32_t body = 0; body < bodies.count; body++)
	{
		Extent extent = body_extent(&bodies, body, sought.millimetres);

		if (!sought.has_body || extent.logs[0] > sought.body.logs[0])
		{
			sought.body = extent;
			largest = body;
		}
		sought.has_body = true;
	}
	sought.body_piece = sought.piece;
	sought.is_one_body = bodies.count <= 1;
	if (!sought.is_one_body)
	{
		Mesh body = body_mesh(&bodies, largest);

		body = mesh_decode(mesh_encode(&body));
		sought.body_piece = piece_of_mesh(&body);
	}
	scratch_release(mark);
	return sought;
}

Sought
sought_cloud(const Cloud *cloud, double assumed)
{
	Sought sought = {piece_of_cloud(cloud), unit_millimetres(cloud->unit, assumed)};

	if (cloud->coverage == COVERAGE_VIEW)
		sought.least_tolerance = CAMERA_ERROR * vec3_length(sought.piece.ball.centre);
	count_cloud_piece(cloud, sought.millimetres, sought.counts);
	return sought;
}

double
body_gap(const Sought *sought, const Sketch *row)
{
	double least = extent_gap(sought->body, row->extent);

	for (int body = 0; body < row->body_count; body++)
	{
		double gap = extent_gap(sought->body, row->bodies[body]);

		least = MIN(least, gap);
	}
	return sought->has_body && least <= REMESHED ? least : INFINITY;
}

/* In scratch memory. */
static Mesh
likest_body(const Sought *sought, const Mesh *mesh, double millimetres)
{
	Bodies bodies = mesh_bodies(mesh);
	double least = INFINITY;
	uint32_t likest = 0;

	for (uint32_t body = 0; body < bodies.count; body++)
	{
		double gap = extent_gap(sought->body, body_extent(&bodies, body, millimetres));

		if (gap < least)
		{
			least = gap;
			likest = body;
		}
	}
	return bodies.count > 0 ? body_mesh(&bodies, likest) : *mesh;
}

Alignment
lay_on_row(const Sought *sought, const Mesh *mesh, const Sketch *row, Trial trial)
{
	ScratchMark mark = scratch_mark();
	const Piece *piece = &sought->piece;
	Mesh shape = mesh_without_strays(mesh);
	Target *whole = target_create(&shape);
	SearchPlan plan = usual_plan(piece);
	Alignment best = {0};
	Motion motion;
	bool try_whole = true;

	plan.tolerance = fmax(plan.tolerance, sought->least_tolerance);
	plan.scale = sought->millimetres / row->millimetres;
	plan.least_overlap = trial.least_overlap;
	plan.patience = trial.patience;
	plan.effort = MIN(plan.effort, EFFORT_PER_PATIENCE * trial.patience);
	if (row->body_count > 0 && isfinite(body_gap(sought, row)))
	{
		Mesh body = likest_body(sought, &shape, row->millimetres);
		Target *target = target_create(&body);
		bool found = find_motion(&sought->body_piece, target, plan, &motion);

		if (found)
			best = measure_alignment(piece, whole, motion, plan.tolerance);
		if (trial.by_body && best.overlap < SETTLED)
			try_whole =
				found &&
				measure_alignment(&sought->body_piece, target, motion, plan.tolerance).overlap >=
					SETTLED;
		target_free(target);
	}

	/* A round body fits in many ways, of which only one puts the query's other bodies in place. */
	double enough = sought->is_one_body ? SETTLED : 1;

	if (try_whole && best.overlap < enough && find_motion(piece, whole, plan, &motion))
	{
		Alignment rival = measure_alignment(piece, whole, motion, plan.tolerance);

		best = rival.overlap > best.overlap ? rival : best;
	}
	target_free(whole);
	scratch_release(mark);
	return best;
}

double
search_work(const Sought *sought, const Sketch *row)
{
	double side = exp((double) row->extent.logs[0] / EXTENT_STEPS);
	double spacings = side / (sought->piece.spacing * sought->millimetres);

	return fmax(spacings * spacings / SMALL_AREA, 1);
}

double
alignment_distance(const Alignment *alignment)
{
	double slip = fmin(alignment->deviation / alignment->tolerance, 1);

	return 1 - alignment->overlap * (1 - DEVIATION_WEIGHT * slip);
}
