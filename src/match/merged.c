/*
 * A union of solids loses its buried faces, which have a solid on both sides. An exporter that only
 * welds the bodies may instead drop all triangles at the edges that more than two share. That loses
 * buried faces too, and leaves holes beside them. An edit of solids leaves none.
 *
 * A point is within a body if a line through it crosses that body an odd number of times each way.
 * So the winding plays no part, and a cavity is not within its solid.
 */
#include "match/changes.h"

#include "cloud/sample.h"
#include "geometry/box_tree.h"
#include "geometry/facet.h"
#include "mesh/bodies.h"
#include "mesh/volume.h"

/* Each triangle is tried at its centre, and this share of the way to each corner. */
#define NEAR_CORNER 0.9

/*
 * Holes count as seams if this share of all that is lost is buried, and they take at most this
 * share of what any body showed.
 */
#define LEAST_BURIED 0.1
#define MOST_HOLES 0.5

#define BODY_SAMPLES 256

#define NO_BODY UINT32_MAX

/* Past so many tests of a line and a triangle, the answer is no. */
#define MOST_TESTS 200000000

/* Nearly along z: its box is thin, yet it lies in no face of a block. */
static const Vec3 direction = {M_1_PI * 1e-4, M_LOG10E * 1e-4, 1};

typedef struct Solids
{
	const Mesh *mesh;
	Faceting faceting;
	BoxTree *tree;    /* of the triangles */
	uint32_t *bodies; /* of each triangle */
	double reach;     /* of a line, either way */
	int64_t tests_left;

	/* The line at hand. `odd` has a bit for each body and way, and `met` the bodies crossed. */
	Vec3 point;
	uint8_t *odd;
	uint32_t *met, met_count;
} Solids;

/* Returns scratch memory, but for the faceting. */
static Solids
solids_of(const Bodies *assembly)
{
	const Mesh *mesh = &assembly->mesh;
	uint32_t count = assembly->starts[assembly->count];
	Boxed *boxes = scratch_alloc(count, sizeof(Boxed));
	Solids solids = {mesh,
					 mesh_faceting(mesh),
					 .bodies = scratch_alloc(mesh->triangle_count, sizeof(uint32_t)),
					 .tests_left = MOST_TESTS,
					 .odd = scratch_zero(assembly->count, 1),
					 .met = scratch_alloc(count, sizeof(uint32_t))};
	Vec3 low, high;

	for (uint32_t body = 0; body < assembly->count; body++)
		for (uint32_t i = assembly->starts[body]; i < assembly->starts[body + 1]; i++)
		{
			Mat3 corners = mesh_corners(mesh, assembly->triangles[i]);

			allow_cancel(i);
			solids.bodies[assembly->triangles[i]] = body;
			boxes[i] = (Boxed){bounds_around(corners.row, 3, 0), assembly->triangles[i]};
		}
	mesh_extents(mesh, &MAT3_IDENTITY, &low, &high);
	solids.reach = vec3_length(vec3_sub(high, low));
	solids.tree = box_tree_create(boxes, count);
	return solids;
}

static bool
count_crossing(uint32_t triangle, void *arg)
{
	Solids *solids = arg;
	Mat3 corners = mesh_corners(solids->mesh, triangle);
	double s = line_meets(solids->point, direction, &corners);

	allow_cancel((size_t) --solids->tests_left);
	if (!isnan(s))
	{
		solids->odd[solids->bodies[triangle]] ^= s > 0 ? 1 : 2;
		solids->met[solids->met_count++] = solids->bodies[triangle];
	}
	return false;
}

static uint32_t
body_at(Solids *solids, Vec3 point)
{
	Vec3 ends[] = {vec3_step(point, direction, solids->reach),
				   vec3_step(point, direction, -solids->reach)};
	Bounds line = bounds_around(ends, 2, 0);
	uint32_t body = NO_BODY;

	solids->point = point;
	solids->met_count = 0;
	(void) box_tree_search(solids->tree, &line, count_crossing, solids);
	for (uint32_t i = 0; i < solids->met_count; i++)
	{
		body = solids->odd[solids->met[i]] == 3 ? solids->met[i] : body;
		solids->odd[solids->met[i]] = 0;
	}
	return body;
}

/*
 * The body that begins on that side of a point. Facets leave gaps between a pin and its hole, so it
 * may be as far off as their slack.
 */
static uint32_t
body_beside(Solids *solids, Vec3 point, Vec3 side)
{
	double rounding = solids->faceting.rounding;
	uint32_t body = body_at(solids, vec3_step(point, side, rounding));

	return body != NO_BODY
			   ? body
			   : body_at(solids, vec3_step(point, side, rounding + solids->faceting.usual));
}

/* Returns false if it is buried. Otherwise *body is the one that it bounds, if any. */
static bool
is_point_exposed(Solids *solids, Vec3 point, Vec3 normal, uint32_t *body)
{
	uint32_t front = body_beside(solids, point, normal);
	uint32_t behind = body_beside(solids, point, vec3_scale(normal, -1));

	*body = MIN(front, behind);
	return front == NO_BODY || behind == NO_BODY;
}

/* The same for any part of a triangle. */
static bool
is_exposed(Solids *solids, const Mat3 *corners, uint32_t *body)
{
	Vec3 centre = mat3_apply_transposed(corners, vec3(1.0 / 3, 1.0 / 3, 1.0 / 3));
	Vec3 normal = vec3_unit(triangle_normal(corners));

	for (int c = -1; c < 3; c++)
	{
		Vec3 point =
			c < 0 ? centre : vec3_mix(centre, 1 - NEAR_CORNER, corners->row[c], NEAR_CORNER);

		if (is_point_exposed(solids, point, normal, body))
			return true;
	}
	return false;
}

/* The area of a body that is not buried in others. */
static double
exposed_area(Solids *solids, const Bodies *assembly, uint32_t number)
{
	Surfel surfels[BODY_SAMPLES];
	ScratchMark mark = scratch_mark();
	Mesh mesh = body_mesh(assembly, number);
	Cloud sample = mesh_sample(&mesh, BODY_SAMPLES, 0, NULL);
	double area = mesh_area(&mesh), exposed = 0;
	uint32_t body;

	for (size_t i = 0; i < BODY_SAMPLES; i++)
		surfels[i] = cloud_surfel(&sample, i);

	/* The tree grows in scratch memory as it is searched, so this cannot wait. */
	scratch_release(mark);
	for (const Surfel *at = surfels; at < surfels + BODY_SAMPLES && solids->tests_left > 0; at++)
		exposed += is_point_exposed(solids, vec3_sub(at->point, mesh_origin(solids->mesh)),
									at->normal, &body);
	return area * exposed / BODY_SAMPLES;
}

/* Writes the exposed area that each body lost, and then that of none. Returns the buried area. */
static double
sort_losses(Solids *solids, const Changes *lost, const Motion *back, uint32_t bodies, double *holes)
{
	double buried = 0;

	for (size_t t = 0; t < lost->count && solids->tests_left > 0; t++)
	{
		Mat3 corners;
		uint32_t body;

		check_interrupts();
		for (int c = 0; c < 3; c++)
			corners.row[c] =
				vec3_sub(motion_apply(back, lost->triangles[t].row[c]), mesh_origin(solids->mesh));

		/* A sliver has no normal to speak of. */
		if (!triangle_has_area(&corners) || facet_of(corners).apex.y <= solids->faceting.rounding)
			continue;

		double area = vec3_length(triangle_normal(&corners)) / 2;

		if (is_exposed(solids, &corners, &body))
			holes[MIN(body, bodies)] += area;
		else
			buried += area;
	}
	return buried;
}

static bool
explains_losses(const Changes *lost, const Motion *back, const Bodies *assembly, bool allow_holes)
{
	double *holes = scratch_zero((size_t) assembly->count + 1, sizeof(double));
	Solids solids = solids_of(assembly);
	double buried = sort_losses(&solids, lost, back, assembly->count, holes), exposed = 0;

	for (uint32_t i = 0; i <= assembly->count; i++)
		exposed += holes[i];

	bool explained = buried > 0 &&
					 (exposed == 0 || (allow_holes && buried >= LEAST_BURIED * (buried + exposed)));

	for (uint32_t i = 0; i < assembly->count && explained; i++, check_interrupts())
		explained = holes[i] == 0 || holes[i] <= MOST_HOLES * exposed_area(&solids, assembly, i);
	mem_free(solids.faceting.slack);
	return explained && solids.tests_left > 0;
}

bool
lost_by_merging(const Changes *lost, const Motion *back, const Mesh *assembly, const Mesh *merged)
{
	ScratchMark mark = scratch_mark();
	Bodies bodies = mesh_bodies(assembly);
	bool explained =
		mesh_bodies(merged).count < bodies.count &&
		explains_losses(lost, back, &bodies, mesh_is_closed(assembly) && !mesh_is_closed(merged));

	scratch_release(mark);
	return explained;
}
