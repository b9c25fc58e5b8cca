#include "importer/cad/face_mesh.h"

#include "geometry/delaunay.h"
#include "geometry/holes.h"
#include "geometry/point_tree.h"
#include "importer/cad/face_grid.h"

/* How near a new point may come to the outline, in cells. Nearer ones would make slivers. */
#define GRID_CLEARANCE 0.25
#define LEAST_CLEARANCE 0.005

/* In cells. At a crease or an apex no edge is short enough to turn little. */
#define SHORTEST_TURNING 0.5
#define SHORTEST_STRAYING 0.001

/* An inner edge may be a cell's diagonal, so it may turn further than a segment of the outline. */
#define INNER_ANGLE_FACTOR 2

/* On an evenly curved surface, the gap at a triangle's centre is at least 8/9 of its largest. */
#define CENTRE_SHARE (8. / 9)

#define MAX_ROUNDS 40 /* each about halves the edges that need it */

typedef struct Patch
{
	const BodyFace *face;
	Grid grid;
	Delaunay plane; /* in cells */
	Site *sites;    /* one for each point of the plane */
	size_t site_count, site_capacity;
} Patch;

static Site
site_in_plane(const Patch *patch, Point2 point)
{
	return site_at(patch->face, point.x / patch->grid.stretch[0], point.y / patch->grid.stretch[1]);
}

static void
add_site(Patch *patch, Site site)
{
	if (patch->site_count == MAX_FACE_POINTS)
		fail_hint(PAST_LIMIT, "Give a larger tolerance.",
				  "%s needs more than the limit of %d points", face_name(patch->face),
				  MAX_FACE_POINTS);
	patch->sites =
		mem_grow(patch->sites, &patch->site_capacity, patch->site_count + 1, sizeof(Site));
	patch->sites[patch->site_count++] = site;
}

static void
add_outline_site(Patch *patch, FacePoint point)
{
	Site site = site_at(patch->face, point.uv[0], point.uv[1]);

	site.point = point;
	add_site(patch, site);
}

/* A segment of no length, at a pole, belongs to no other face. So it can take the grid's points. */
static void
add_pole_sites(Patch *patch, FacePoint from, const FacePoint *to)
{
	const Grid *grid = &patch->grid;
	int axis = fabs(in_cells(grid, to, 1) - in_cells(grid, &from, 1)) >
			   fabs(in_cells(grid, to, 0) - in_cells(grid, &from, 0));
	const Lines *lines = &grid->lines[axis];
	double start = in_cells(grid, &from, axis), end = in_cells(grid, to, axis);

	for (size_t i = 0; i < lines->count; i++)
	{
		double at = lines->at[start < end ? i : lines->count - 1 - i];

		from.uv[axis] = at / grid->stretch[axis];
		if (at > fmin(start, end) + NEAREST_LINES && at < fmax(start, end) - NEAREST_LINES)
			add_outline_site(patch, from);
	}
}

static void
cut_outline(Patch *patch, const Outline *outline)
{
	uint32_t *ends = scratch_alloc(outline->loop_count, sizeof(uint32_t));
	size_t count;

	for (size_t loop = 0, first = 0; loop < outline->loop_count; first = outline->loop_ends[loop++])
	{
		for (size_t i = first; i < outline->loop_ends[loop]; i++)
		{
			const FacePoint *here = &outline->points[i];
			const FacePoint *next =
				&outline->points[i + 1 < outline->loop_ends[loop] ? i + 1 : first];

			add_outline_site(patch, *here);
			if (here->xyz[0] == next->xyz[0] && here->xyz[1] == next->xyz[1] &&
				here->xyz[2] == next->xyz[2])
				add_pole_sites(patch, *here, next);
		}
		ends[loop] = (uint32_t) patch->site_count;
	}

	Point2 *points = scratch_alloc(patch->site_count, sizeof(Point2));

	for (size_t i = 0; i < patch->site_count; i++)
		points[i] = (Point2){in_cells(&patch->grid, &patch->sites[i].point, 0),
							 in_cells(&patch->grid, &patch->sites[i].point, 1)};

	const uint32_t *triangles = triangulate_with_holes(points, ends, outline->loop_count, &count);

	patch->plane = delaunay_open(points, patch->site_count, triangles, count);
}

/* Each way to refine is given an inner edge and its midpoint, and may split it. */
typedef void Refiner(Patch *patch, uint32_t edge, Point2 middle);

static void
split_at_grid(Patch *patch, uint32_t edge, Point2 middle)
{
	const Lines *lines = patch->grid.lines;
	Point2 point = {nearest_line(&lines[0], middle.x), nearest_line(&lines[1], middle.y)};

	if (delaunay_split(&patch->plane, edge, point, GRID_CLEARANCE))
		add_site(patch, site_in_plane(patch, point));
}

static void
split_if_straying(Patch *patch, uint32_t edge, Point2 middle)
{
	HalfEdge *half = &patch->plane.edges[edge], *twin = &patch->plane.edges[half->twin];

	if (half->checked)
		return;

	Fineness fineness = patch->face->fineness;
	const Site *a = &patch->sites[half->from], *b = &patch->sites[twin->from];
	Site site = site_in_plane(patch, middle);
	Point2 start = patch->plane.points[half->from];
	double cells = 2 * hypot(middle.x - start.x, middle.y - start.y);
	double angle = angle_between(a, &site) + angle_between(&site, b);
	Vec3 chord = vec3_unit(vec3_sub(b->spot, a->spot));
	double gap = vec3_length(vec3_reject(vec3_sub(site.spot, a->spot), chord));
	bool strays = (cells > SHORTEST_TURNING && angle > INNER_ANGLE_FACTOR * fineness.angle) ||
				  (cells > SHORTEST_STRAYING && gap > fineness.tolerance);

	half->checked = twin->checked = !strays;
	if (strays && delaunay_split(&patch->plane, edge, middle, LEAST_CLEARANCE))
		add_site(patch, site);
}

static void
refine_edges(Patch *patch, Refiner *refiner)
{
	const Delaunay *plane = &patch->plane;

	for (size_t round = 0, count = 0; round < MAX_ROUNDS && count < plane->edge_count; round++)
	{
		count = plane->edge_count;
		for (uint32_t edge = 0; edge < count; edge++)
			if (plane->edges[edge].twin < edge) /* each inner edge once */
			{
				Point2 a = plane->points[plane->edges[edge].from];
				Point2 b = plane->points[plane->edges[plane->edges[edge].twin].from];

				refiner(patch, edge, (Point2){(a.x + b.x) / 2, (a.y + b.y) / 2});
			}
	}
}

/* The place in a triangle that is furthest from the surface, of those that were tried. */
typedef struct Probe
{
	Point2 corners[3];
	Vec3 base, normal;
	double gap;
	Point2 point;
	Site site;
} Probe;

static void
try_point(const Patch *patch, Probe *probe, Point2 point)
{
	for (int k = 0; k < 3; k++)
		if (turn(probe->corners[k], probe->corners[(k + 1) % 3], point) < 0)
			return;

	Site site = site_in_plane(patch, point);
	double gap = fabs(vec3_dot(vec3_sub(site.spot, probe->base), probe->normal));

	if (gap > probe->gap)
	{
		probe->gap = gap;
		probe->point = point;
		probe->site = site;
	}
}

static void
probe_triangle(Patch *patch, uint32_t triangle)
{
	const Lines *probes = patch->grid.probes;
	Point2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY}, centre = {0, 0};
	Probe probe = {0};
	Vec3 spots[3];

	for (int k = 0; k < 3; k++)
	{
		uint32_t number = patch->plane.edges[3 * triangle + k].from;
		Point2 corner = probe.corners[k] = patch->plane.points[number];

		spots[k] = patch->sites[number].spot;
		low = (Point2){fmin(low.x, corner.x), fmin(low.y, corner.y)};
		high = (Point2){fmax(high.x, corner.x), fmax(high.y, corner.y)};
		centre = (Point2){centre.x + corner.x / 3, centre.y + corner.y / 3};
	}
	probe.base = spots[0];
	probe.normal =
		vec3_unit(vec3_cross(vec3_sub(spots[1], spots[0]), vec3_sub(spots[2], spots[0])));
	try_point(patch, &probe, centre);
	if (patch->grid.has_knots)
		for (size_t i = line_from(&probes[0], low.x);
			 i < probes[0].count && probes[0].at[i] <= high.x; i++)
			for (size_t j = line_from(&probes[1], low.y);
				 j < probes[1].count && probes[1].at[j] <= high.y; j++)
				try_point(patch, &probe, (Point2){probes[0].at[i], probes[1].at[j]});
	if (probe.gap > CENTRE_SHARE * patch->face->fineness.tolerance &&
		delaunay_insert(&patch->plane, triangle, probe.point, LEAST_CLEARANCE))
		add_site(patch, probe.site);
}

/* A triangle may stray further than its edges, and a spline may have a dimple between them. */
static void
refine_triangles(Patch *patch)
{
	for (size_t round = 0, count = 0; round < MAX_ROUNDS && count < patch->plane.edge_count;
		 round++)
	{
		count = patch->plane.edge_count;
		for (uint32_t triangle = 0; triangle < count / 3; triangle++)
			probe_triangle(patch, triangle);
		refine_edges(patch, split_if_straying);
	}
}

FaceMesh
mesh_face(const BodyFace *face)
{
	bool curved = !face->flat && face->outline.point_count >= 3;
	Patch patch = {face, curved ? grid_of(face) : (Grid){.stretch = {1, 1}}};

	cut_outline(&patch, &face->outline);
	if (curved)
	{
		refine_edges(&patch, split_at_grid);
		refine_edges(&patch, split_if_straying);
		refine_triangles(&patch);
	}

	FaceMesh mesh = {scratch_alloc(patch.site_count, sizeof(FacePoint)),
					 scratch_alloc(patch.plane.edge_count, sizeof(uint32_t)), patch.site_count,
					 patch.plane.edge_count / 3};

	for (size_t i = 0; i < patch.site_count; i++)
		mesh.points[i] = patch.sites[i].point;
	for (size_t i = 0; i < patch.plane.edge_count; i++)
		mesh.triangles[i] = patch.plane.edges[i].from;
	mem_free(patch.sites);
	delaunay_close(&patch.plane);
	return mesh;
}
