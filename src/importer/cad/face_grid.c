#include "importer/cad/face_grid.h"

#include <stdlib.h>

/* The samples lie on a lattice that has no two in a row or a column. */
#define SAMPLES 25
#define LATTICE_STEP 7

#define STEPS 10000      /* in a parameter's range, for a bend: short enough for a spring's coils */
#define LEAST_SLANT 0.01 /* of a segment that does not run along an axis */

Site
site_at(const BodyFace *face, double u, double v)
{
	Site site = {.point.uv = {u, v}};

	evaluate_face(face, &site.point, (double *) &site.normal);
	memcpy(&site.spot, site.point.xyz, sizeof(Vec3));
	site.normal = vec3_unit(site.normal);
	return site;
}

double
angle_between(const Site *a, const Site *b)
{
	double sine = vec3_length(vec3_cross(a->normal, b->normal));

	return sine > 0 ? atan2(sine, vec3_dot(a->normal, b->normal)) : 0;
}

/* An arc is length * angle / 8 from its chord, and a cell's diagonal may be twice as far. */
static double
cells_between(const Site *a, const Site *b, Fineness fineness)
{
	double angle = angle_between(a, b), gap = vec3_length(vec3_sub(a->spot, b->spot)) * angle / 4;

	return fmax(angle / fineness.angle, sqrt(gap / fineness.tolerance));
}

static void
choose_stretch(const BodyFace *face, double stretch[2])
{
	const Outline *outline = &face->outline;
	double low[2] = {INFINITY, INFINITY}, range[2] = {0, 0}, cells[2] = {0, 0};

	for (int axis = 0; axis < 2; axis++)
	{
		for (size_t i = 0; i < outline->point_count; i++)
			low[axis] = fmin(low[axis], outline->points[i].uv[axis]);
		for (size_t i = 0; i < outline->point_count; i++)
			range[axis] = fmax(range[axis], outline->points[i].uv[axis] - low[axis]);
	}
	for (int i = 0; i < SAMPLES; i++)
	{
		double u = low[0] + range[0] * (i + 0.5) / SAMPLES;
		double v = low[1] + range[1] * (LATTICE_STEP * i % SAMPLES + 0.5) / SAMPLES;
		Site here = site_at(face, u, v);
		Site ahead[2] = {site_at(face, u + range[0] / STEPS, v),
						 site_at(face, u, v + range[1] / STEPS)};

		for (int axis = 0; axis < 2; axis++)
			cells[axis] += cells_between(&here, &ahead[axis], face->fineness) * STEPS / SAMPLES;
	}
	for (int axis = 0; axis < 2; axis++)
		stretch[axis] =
			range[axis] > 0 ? fmin(fmax(cells[axis], 1), MAX_FACE_POINTS) / range[axis] : 1;
}

static int
ascending(const void *first, const void *second)
{
	double a = *(const double *) first, b = *(const double *) second;

	return (a > b) - (a < b);
}

/*
 * Where the outline runs along an axis, the lines go through its points. Rows that are out of step
 * would pleat a narrow, curved face such as a fillet, like Schwarz's lantern.
 */
static Lines
choose_lines(const Grid *grid, const Outline *outline, int axis)
{
	const FacePoint *points = outline->points;
	double *marks = scratch_alloc(outline->point_count + 2, sizeof(double));
	size_t count = 2;

	marks[0] = marks[1] = in_cells(grid, points, axis);
	for (size_t i = 1; i < outline->point_count; i++)
	{
		double at = in_cells(grid, &points[i], axis),
			   along = at - in_cells(grid, &points[i - 1], axis);
		double across = in_cells(grid, &points[i], !axis) - in_cells(grid, &points[i - 1], !axis);

		marks[0] = fmin(marks[0], at);
		marks[1] = fmax(marks[1], at);
		if (fabs(across) < LEAST_SLANT * fabs(along))
			marks[count++] = at;
	}

	Lines lines = {scratch_alloc(count + (size_t) (marks[1] - marks[0]) + 2, sizeof(double)), 1};

	qsort(marks, count, sizeof(double), ascending);
	lines.at[0] = marks[0];
	for (size_t i = 1; i < count; i++)
	{
		double last = lines.at[lines.count - 1], gap = marks[i] - last;
		int steps = gap < NEAREST_LINES ? 0 : MAX(1, (int) lround(gap));

		for (int step = 1; step <= steps; step++)
			lines.at[lines.count++] = last + gap * step / steps;
	}
	return lines;
}

static Lines
choose_probes(const BodyFace *face, const Grid *grid, int axis)
{
	const Lines *lines = &grid->lines[axis];
	size_t count;
	const double *knots = face_knots(face, axis, &count);
	Lines probes = {scratch_alloc(lines->count + count, sizeof(double)), lines->count};

	memcpy(probes.at, lines->at, lines->count * sizeof(double));
	for (size_t i = 0; i < count; i++)
		probes.at[probes.count++] = knots[i] * grid->stretch[axis];
	qsort(probes.at, probes.count, sizeof(double), ascending);
	return probes;
}

Grid
grid_of(const BodyFace *face)
{
	Grid grid = {0};

	choose_stretch(face, grid.stretch);
	for (int axis = 0; axis < 2; axis++)
	{
		grid.lines[axis] = choose_lines(&grid, &face->outline, axis);
		grid.probes[axis] = choose_probes(face, &grid, axis);
		grid.has_knots |= grid.probes[axis].count > grid.lines[axis].count;
	}
	return grid;
}

size_t
line_from(const Lines *lines, double at)
{
	size_t low = 0, high = lines->count - 1;

	while (low < high)
	{
		size_t middle = (low + high) / 2;

		if (lines->at[middle] < at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

double
nearest_line(const Lines *lines, double at)
{
	size_t next = line_from(lines, at);

	return lines->at[next - (next > 0 && at - lines->at[next - 1] < lines->at[next] - at)];
}
