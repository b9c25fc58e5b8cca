#include "importer/cad/face_mesh.h"

#include "geometry/delaunay.h"
#include "geometry/holes.h"
#include "importer/cad/border.h"

#include <stdlib.h>

/* Lengths in the plane are in cells: a cell of 1 x 1 is about as large as a facet may be. */
#define NEAREST_LINES 0.3
#define GRID_CLEARANCE 0.25    /* from the border, which keeps slivers away from it */
#define SPLIT_CLEARANCE 0.05   /* the same for a point that halves an edge */
#define SHORTEST_TURNING 0.5   /* at a crease or an apex, no edge is short enough to turn little */
#define SHORTEST_STRAYING 0.05 /* nor is any close enough, at a step */

/* An inner edge may be a cell's diagonal, so it may turn further than one of the border. */
#define INNER_ANGLE_FACTOR 2

#define MAX_ROUNDS 40
#define MAX_POINTS 500000

/* A point of the face. */
typedef struct Site
{
	FacePoint point;
	Vec3 spot, normal; /* of the surface itself, which a point of the border may lie beside */
} Site;

/* The lines of the grid across one axis, in order. */
typedef struct Lines
{
	double *at;
	size_t count;
} Lines;

typedef struct Patch
{
	const BodyFace *face;
	double stretch[2]; /* cells for a unit of each parameter */
	Lines grid[2];

	Delaunay plane;
	Site *sites; /* one for each point of the plane */
	size_t site_count, site_capacity;
} Patch;

static Site
site_at(const Patch *patch, double u, double v)
{
	Site site = {.point.uv = {u, v}};

	evaluate_face(patch->face, &site.point, (double *) &site.normal);
	memcpy(&site.spot, site.point.xyz, sizeof(Vec3));
	site.normal = vec3_unit(site.normal);
	return site;
}

static Site
site_in_plane(const Patch *patch, Point2 point)
{
	return site_at(patch, point.x / patch->stretch[0], point.y / patch->stretch[1]);
}

static void
add_site(Patch *patch, Site site)
{
	patch->sites =
		mem_grow(patch->sites, &patch->site_capacity, patch->site_count + 1, sizeof(Site));
	patch->sites[patch->site_count++] = site;
}

/* 0 at a pole, where there is no normal. */
static double
angle_between(const Site *a, const Site *b)
{
	return atan2(vec3_length(vec3_cross(a->normal, b->normal)),
				 vec3_dot(a->normal, b->normal) + 0.0);
}

/*
 * Cells are long where the surface is straight, as along a tube, and so are the triangles.
 */
static void
choose_stretch(Patch *patch, const FacePoint *border, size_t count)
{
	enum
	{
		SAMPLES = 25,
		STEPS = 10000 /* in a parameter's range: short enough for the coils of a spring */
	};
	double low[2] = {INFINITY, INFINITY}, range[2] = {0, 0}, cells[2] = {1, 1};

	for (int axis = 0; axis < 2; axis++)
	{
		for (size_t i = 0; i < count; i++)
			low[axis] = fmin(low[axis], border[i].uv[axis]);
		for (size_t i = 0; i < count; i++)
			range[axis] = fmax(range[axis], border[i].uv[axis] - low[axis]);
	}
	for (int i = 0; i < SAMPLES; i++)
	{
		/* Steps of 7 in 25 make a lattice with no two samples in a row or a column. */
		double u = low[0] + range[0] * (i + 0.5) / SAMPLES;
		double v = low[1] + range[1] * (7 * i % SAMPLES + 0.5) / SAMPLES;
		Site here = site_at(patch, u, v);
		Site ahead[2] = {site_at(patch, u + range[0] / STEPS, v),
						 site_at(patch, u, v + range[1] / STEPS)};

		for (int axis = 0; axis < 2; axis++)
		{
			/* An arc is length * angle / 8 from its chord, and a cell's diagonal twice that. */
			double angle = angle_between(&here, &ahead[axis]);
			double gap = vec3_length(vec3_sub(ahead[axis].spot, here.spot)) * angle / 8;

			cells[axis] += fmax(angle / patch->face->fineness.angle,
								sqrt(2 * gap / patch->face->fineness.tolerance)) *
						   STEPS / SAMPLES;
		}
	}
	for (int axis = 0; axis < 2; axis++)
		patch->stretch[axis] = range[axis] > 0 ? fmin(cells[axis], MAX_POINTS) / range[axis] : 1;
}

static double
in_cells(const Patch *patch, const FacePoint *point, int axis)
{
	return point->uv[axis] * patch->stretch[axis];
}

static int
ascending(const void *first, const void *second)
{
	double a = *(const double *) first, b = *(const double *) second;

	return (a > b) - (a < b);
}

/*
 * Where the border runs along an axis, the lines go through its points. Rows that are out of step
 * would pleat a narrow, curved face such as a fillet, like Schwarz's lantern.
 */
static Lines
choose_lines(const Patch *patch, const FacePoint *border, size_t count, int axis)
{
	double *marks = scratch_alloc(count + 2, sizeof(double));
	size_t mark_count = 2;

	marks[0] = marks[1] = in_cells(patch, border, axis);
	for (size_t i = 0; i + 1 < count; i++)
	{
		double at = in_cells(patch, &border[i + 1], axis);
		double along = at - in_cells(patch, &border[i], axis);
		double across = in_cells(patch, &border[i + 1], !axis) - in_cells(patch, &border[i], !axis);

		marks[0] = fmin(marks[0], at);
		marks[1] = fmax(marks[1], at);
		if (fabs(across) < 0.01 * fabs(along))
			marks[mark_count++] = at;
	}

	Lines lines = {
		scratch_alloc(mark_count + (size_t) (marks[1] - marks[0]) * 2 + 2, sizeof(double)), 1};

	qsort(marks, mark_count, sizeof(double), ascending);
	lines.at[0] = marks[0];
	for (size_t i = 1; i < mark_count; i++)
	{
		double last = lines.at[lines.count - 1], gap = marks[i] - last;
		int steps = gap < NEAREST_LINES ? 0 : MAX(1, (int) lround(gap));

		for (int step = 1; step <= steps; step++)
			lines.at[lines.count++] = last + gap * step / steps;
	}
	return lines;
}

static double
nearest_line(const Lines *lines, double at)
{
	size_t low = 0, high = lines->count - 1;

	while (high - low > 1)
		*(lines->at[(low + high) / 2] < at ? &low : &high) = (low + high) / 2;
	return at - lines->at[low] < lines->at[high] - at ? lines->at[low] : lines->at[high];
}

/* Each way to refine is given an inner edge and its midpoint, and returns whether it split it. */
typedef bool Refiner(Patch *patch, uint32_t edge, Point2 middle);

static bool
split_at_grid(Patch *patch, uint32_t edge, Point2 middle)
{
	Point2 point = {nearest_line(&patch->grid[0], middle.x),
					nearest_line(&patch->grid[1], middle.y)};

	if (!delaunay_split(&patch->plane, edge, point, GRID_CLEARANCE))
		return false;
	add_site(patch, site_in_plane(patch, point));
	return true;
}

static bool
split_if_straying(Patch *patch, uint32_t edge, Point2 middle)
{
	HalfEdge *edges = patch->plane.edges, *half = &edges[edge], *twin = &edges[half->twin];

	if (half->checked)
		return false;

	const Site *a = &patch->sites[half->from], *b = &patch->sites[twin->from];
	Site site = site_in_plane(patch, middle);
	Point2 start = patch->plane.points[half->from];
	double cells = 2 * hypot(middle.x - start.x, middle.y - start.y);
	double angle = angle_between(a, &site) + angle_between(&site, b);
	Vec3 chord = vec3_unit(vec3_sub(b->spot, a->spot));
	double gap = vec3_length(vec3_reject(vec3_sub(site.spot, a->spot), chord));
	bool strays =
		(cells > SHORTEST_TURNING && angle > INNER_ANGLE_FACTOR * patch->face->fineness.angle) ||
		(cells > SHORTEST_STRAYING && gap > patch->face->fineness.tolerance);

	half->checked = twin->checked = !strays;
	if (!strays || !delaunay_split(&patch->plane, edge, middle, SPLIT_CLEARANCE))
		return false;
	add_site(patch, site);
	return true;
}

static void
refine(Patch *patch, Refiner *refiner)
{
	const Delaunay *plane = &patch->plane;
	bool changed = true;

	for (int round = 0; round < MAX_ROUNDS && changed; round++)
	{
		size_t count = plane->edge_count;

		changed = false;
		for (uint32_t edge = 0; edge < count && plane->point_count < MAX_POINTS; edge++)
			if (plane->edges[edge].twin < edge)
			{
				Point2 a = plane->points[plane->edges[edge].from];
				Point2 b = plane->points[plane->edges[plane->edges[edge].twin].from];

				changed |= refiner(patch, edge, (Point2){(a.x + b.x) / 2, (a.y + b.y) / 2});
			}
	}
}

static void
add_border_site(Patch *patch, FacePoint point)
{
	Site site = site_at(patch, point.uv[0], point.uv[1]);

	site.point = point;
	add_site(patch, site);
}

/* An edge of no length, at a pole, belongs to no other face. So it can take the grid's points. */
static void
add_pole_sites(Patch *patch, FacePoint from, const FacePoint *to)
{
	int axis = fabs(in_cells(patch, to, 1) - in_cells(patch, &from, 1)) >
			   fabs(in_cells(patch, to, 0) - in_cells(patch, &from, 0));
	const Lines *lines = &patch->grid[axis];
	double start = in_cells(patch, &from, axis), end = in_cells(patch, to, axis);

	for (size_t i = 0; i < lines->count; i++)
	{
		double at = lines->at[start < end ? i : lines->count - 1 - i];

		from.uv[axis] = at / patch->stretch[axis];
		if (at > fmin(start, end) + NEAREST_LINES && at < fmax(start, end) - NEAREST_LINES)
			add_border_site(patch, from);
	}
}

static void
cut_outline(Patch *patch, const Outline *outline)
{
	uint32_t *ends = scratch_alloc(outline->loop_count, sizeof(uint32_t));
	size_t triangle_count;

	for (size_t loop = 0, first = 0; loop < outline->loop_count; first = outline->loop_ends[loop++])
	{
		for (size_t i = first; i < outline->loop_ends[loop]; i++)
		{
			const FacePoint *here = &outline->points[i];
			const FacePoint *next =
				&outline->points[i + 1 < outline->loop_ends[loop] ? i + 1 : first];

			add_border_site(patch, *here);
			if (point_print(here->xyz) == point_print(next->xyz))
				add_pole_sites(patch, *here, next);
		}
		ends[loop] = (uint32_t) patch->site_count;
	}

	Point2 *points = scratch_alloc(patch->site_count, sizeof(Point2));

	for (size_t i = 0; i < patch->site_count; i++)
		points[i] = (Point2){in_cells(patch, &patch->sites[i].point, 0),
							 in_cells(patch, &patch->sites[i].point, 1)};

	uint32_t *triangles =
		triangulate_with_holes(points, ends, outline->loop_count, &triangle_count);

	patch->plane = delaunay_open(points, patch->site_count, triangles, triangle_count);
}

/* A plane needs no points within. */
static FaceMesh
mesh_plane(const Outline *outline)
{
	Point2 *points = scratch_alloc(outline->point_count, sizeof(Point2));
	FaceMesh mesh = {outline->points, .point_count = outline->point_count};

	for (size_t i = 0; i < outline->point_count; i++)
		points[i] = (Point2){outline->points[i].uv[0], outline->points[i].uv[1]};
	mesh.triangles = triangulate_with_holes(points, outline->loop_ends, outline->loop_count,
											&mesh.triangle_count);

	Delaunay plane = delaunay_open(points, mesh.point_count, mesh.triangles, mesh.triangle_count);

	for (size_t i = 0; i < plane.edge_count; i++)
		mesh.triangles[i] = plane.edges[i].from;
	delaunay_close(&plane);
	return mesh;
}

FaceMesh
mesh_face(const BodyFace *face)
{
	const Outline *outline = &face->outline;
	Patch patch = {face};
	FaceMesh result;

	if (face->flat || outline->point_count < 3)
		return mesh_plane(outline);
	choose_stretch(&patch, outline->points, outline->point_count);
	for (int axis = 0; axis < 2; axis++)
		patch.grid[axis] = choose_lines(&patch, outline->points, outline->point_count, axis);
	cut_outline(&patch, outline);
	refine(&patch, split_at_grid);
	refine(&patch, split_if_straying);

	result.point_count = patch.site_count;
	result.points = scratch_alloc(patch.site_count, sizeof(FacePoint));
	for (size_t i = 0; i < patch.site_count; i++)
		result.points[i] = patch.sites[i].point;
	result.triangle_count = patch.plane.edge_count / 3;
	result.triangles = scratch_alloc(patch.plane.edge_count, sizeof(uint32_t));
	for (size_t i = 0; i < patch.plane.edge_count; i++)
		result.triangles[i] = patch.plane.edges[i].from;
	mem_free(patch.sites);
	delaunay_close(&patch.plane);
	return result;
}
