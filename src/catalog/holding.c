#include "catalog/holding.h"

#include "mesh/strays.h"

/* A body that takes this much of the query leaves no reason to search the rest of the mesh. */
#define SETTLED 0.95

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

	count_mesh_piece(&kept, sought.millimetres, sought.counts);
	for (uint32_t body = 0; body < bodies.count; body++)
	{
		Extent extent = body_extent(&bodies, body, sought.millimetres);

		if (!sought.has_body || extent.logs[0] > sought.body.logs[0])
			sought.body = extent;
		sought.has_body = true;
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
	double least = extent_gap(sought->body, row->extent, 0);

	for (int body = 0; body < row->body_count; body++)
	{
		double gap = extent_gap(sought->body, row->bodies[body], 0);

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
		double gap = extent_gap(sought->body, body_extent(&bodies, body, millimetres), 0);

		if (gap < least)
		{
			least = gap;
			likest = body;
		}
	}
	return bodies.count > 0 ? body_mesh(&bodies, likest) : *mesh;
}

Alignment
lay_on_row(const Sought *sought, const Mesh *mesh, const Sketch *row)
{
	ScratchMark mark = scratch_mark();
	const Piece *piece = &sought->piece;
	Mesh shape = mesh_without_strays(mesh);
	Target *whole = target_create(&shape);
	SearchPlan plan = usual_plan(piece);
	Alignment best = {.overlap = -1};

	plan.tolerance = fmax(plan.tolerance, sought->least_tolerance);
	plan.scale = sought->millimetres / row->millimetres;
	if (row->body_count > 0 && isfinite(body_gap(sought, row)))
	{
		Mesh body = likest_body(sought, &shape, row->millimetres);
		Target *target = target_create(&body);

		best = measure_alignment(piece, whole, search_motion(piece, target, plan), plan.tolerance);
		target_free(target);
	}
	if (best.overlap < SETTLED)
	{
		Alignment rival = align_piece(piece, whole, plan);

		best = rival.overlap > best.overlap ? rival : best;
	}
	target_free(whole);
	scratch_release(mark);
	return best;
}

double
alignment_distance(const Alignment *alignment)
{
	double slip = fmin(alignment->deviation / alignment->tolerance, 1);

	return 1 - alignment->overlap * (1 - DEVIATION_WEIGHT * slip);
}
