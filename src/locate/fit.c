#include "locate/fit.h"

#include "match/step.h"

#define DAMPING 0.02
#define NARROWING 0.6 /* of the width, with each step */

/* A face and a cell whose normals agree by less than this cosine are not the same surface. */
#define SAME_SIDE 0.5

/* A fit is given up if its faces have less than this mean weight. */
#define LEAST_HOLD 0.15

#define MOST_REACH 10 /* of the search for a step, in cells */
#define RIM_WEIGHT 0.4

/* A rim is judged this many cells inside it and outside it. */
#define RIM_MARGIN 3

/* A point of the mesh, where the pose puts it. */
typedef struct Sighting
{
	Surfel surfel;
	Point2 pixel;
} Sighting;

static inline Sighting
sight(const Terrain *terrain, const Look *look, const Spot *spot, const Motion *pose)
{
	Surfel surfel = motion_apply_surfel(pose, look_surfel(look, spot));

	return (Sighting){surfel, surfel.point.z > 0 ? lens_pixel(&terrain->lens, surfel.point)
												 : (Point2){-INFINITY, 0}};
}

/* The cell so many cells from the point along its normal, or NULL. */
static inline const Cell *
cell_along(const Terrain *terrain, const Sighting *at, double cells)
{
	double x = at->pixel.x + cells * at->surfel.normal.x + 0.5;
	double y = at->pixel.y + cells * at->surfel.normal.y + 0.5;

	return x >= 0 && y >= 0 && x < terrain->width && y < terrain->height
			   ? &terrain->cells[(int) y * terrain->width + (int) x]
			   : NULL;
}

static inline Vec3
cell_point(const Terrain *terrain, const Sighting *at, const Cell *cell)
{
	return lens_point(&terrain->lens, (int) (at->pixel.x + 0.5), (int) (at->pixel.y + 0.5),
					  cell->z);
}

/* Of Geman and McClure. */
static inline double
robust_weight(double gap, double width)
{
	double share = 1 / (1 + gap * gap / (width * width));

	return share * share;
}

static inline void
add_face(Equations *equations, const Terrain *terrain, const Sought *item, Sighting at,
		 double width)
{
	const Cell *cell = cell_along(terrain, &at, 0);

	if (!cell || cell_is_backdrop(cell, item->diameter) ||
		vec3_dot(at.surfel.normal, vec3_load(cell->normal)) < SAME_SIDE)
		return;

	Vec3 gap = vec3_sub(at.surfel.point, cell_point(terrain, &at, cell));
	double height = vec3_dot(gap, at.surfel.normal);

	equations_add(equations, at.surfel.point, at.surfel.normal, height,
				  robust_weight(MAX(fabs(height), 0.4 * fabs(gap.z)), width));
}

/* How far outside a point of the rim the frame's steepest step is, or NaN if none is near. */
static double
step_offset(const Terrain *terrain, const Sought *item, Sighting at, double width)
{
	double z = at.surfel.point.z, cell_width = pixel_width(&terrain->lens, (float) z);
	double band = width + 0.12 * item->diameter; /* what is this near in depth may be the object */
	double profile[2 * MOST_REACH + 3] = {0}, steepest = (1.5 + 3 * terrain->noise) * cell_width;
	int reach = (int) MIN(2 + 1.5 * width / cell_width, MOST_REACH), best = 0;

	for (int i = 0; i <= 2 * reach + 2; i++)
	{
		const Cell *cell = cell_along(terrain, &at, i - reach - 1);

		if (!cell)
			return NAN;
		profile[i] = cell->z > 0 ? MIN(cell->z - z, band) : band;
	}
	for (int i = 1; i <= 2 * reach + 1; i++)
	{
		double rise = (profile[i + 1] - profile[i - 1]) * (1 - 0.5 * fabs(i - reach - 1.0) / reach);

		if (rise > steepest && profile[i - 1] > -band)
		{
			steepest = rise;
			best = i;
		}
	}
	if (best == 0)
		return NAN;

	double before = MAX(profile[best] - profile[best - 1], 0);
	double after = MAX(profile[best + 1] - profile[best], 0);

	return (best - reach - 1 + 0.5 * (after - before) / (after + before)) * cell_width;
}

static void
add_rim(Equations *equations, const Terrain *terrain, const Sought *item, Sighting at, double width)
{
	double offset = step_offset(terrain, item, at, width);
	double cell_width = pixel_width(&terrain->lens, (float) at.surfel.point.z);

	if (!isnan(offset))
		equations_add(equations, at.surfel.point, at.surfel.normal, -offset,
					  RIM_WEIGHT * robust_weight(offset, width + cell_width));
}

static double
pose_tolerance(const Terrain *terrain, const Sought *item, const Motion *pose)
{
	return terrain_tolerance(terrain, fabs(motion_apply(pose, item->ball.centre).z),
							 item->diameter);
}

bool
fit_look(const Terrain *terrain, const Sought *item, const Look *look, Effort effort, Motion *pose)
{
	double tolerance = pose_tolerance(terrain, item, pose);
	double width = effort.first_width * item->diameter;
	int faces = MIN(effort.faces, look->face_count);

	for (int step = 0; step < effort.steps; step++, width *= NARROWING)
	{
		Equations equations = {{motion_apply(pose, item->ball.centre), item->ball.radius}};

		width = MAX(width, 1.5 * tolerance);
		for (int i = 0; i < faces; i++)
			add_face(&equations, terrain, item, sight(terrain, look, &look->faces[i], pose), width);
		if (equations.m[3][3] + equations.m[4][4] + equations.m[5][5] < LEAST_HOLD * faces)
			return false;
		for (int i = 0; i < MIN(effort.rim, look->rim_count); i++)
			add_rim(&equations, terrain, item, sight(terrain, look, &look->rim[i], pose), width);

		Motion change = equations_solve(&equations, false, DAMPING);

		*pose = motion_product(&change, pose);
	}
	return true;
}

RimShares
rim_shares(const Terrain *terrain, const Sought *item, const Look *look, int count,
		   const Motion *pose)
{
	double tolerance = pose_tolerance(terrain, item, pose);
	RimShares shares = {0};

	count = MIN(count, look->rim_count);
	for (int i = 0; i < count; i++)
	{
		Sighting at = sight(terrain, look, &look->rim[i], pose);
		const Cell *in = cell_along(terrain, &at, -RIM_MARGIN), *on = cell_along(terrain, &at, 0);
		const Cell *out = cell_along(terrain, &at, RIM_MARGIN);
		const Cell *edge = cell_along(terrain, &at, -1);
		double z = at.surfel.point.z, share = 1.0 / count;

		if (!in || !on || !out || !edge || (in->z == 0 && edge->z == 0))
			continue;

		/* A thin part may lie between the two. */
		double inner = in->z > 0 && edge->z > 0 ? MIN(in->z, edge->z) : in->z + edge->z;

		if (out->z > 0 && MAX(out->z, on->z) < z - 3 * tolerance && inner < z - 3 * tolerance)
			continue;
		if (inner > z + 3 * tolerance)
			shares.loose += share;
		else if (out->z == 0 || (out->z > inner + 2 * tolerance && out->z > z - tolerance &&
								 (on->near_border || out->near_border || edge->near_border)))
			shares.step += share;
		else if (on->near_border)
			shares.crease += share;
		else
			shares.bare += share;
	}
	return shares;
}

double
rim_misfit(const Terrain *terrain, const Sought *item, const Look *look, const Motion *pose)
{
	double sum = 1, count = 2; /* a rim with no steps gets a half */

	for (int i = 0; i < look->rim_count; i++)
	{
		Sighting at = sight(terrain, look, &look->rim[i], pose);
		double cell_width = pixel_width(&terrain->lens, (float) fabs(at.surfel.point.z));
		double width = (2 + terrain->blur / 2) * cell_width + 0.01 * item->diameter;
		double offset = step_offset(terrain, item, at, 2 * cell_width);
		const Cell *cell = cell_along(terrain, &at, 0);

		/* Where a camera loses the data along an edge, the edge may be anywhere in the gap. */
		if (isnan(offset) || !cell || cell->z == 0)
			continue;
		sum += 1 - robust_weight(offset, width);
		count++;
	}
	return sum / count;
}

double
glance(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
	   const Motion *pose)
{
	double tolerance = pose_tolerance(terrain, item, pose), sum = 0;
	int count = MIN(effort.faces, look->face_count);

	for (int i = 0; i < count; i++)
	{
		Sighting at = sight(terrain, look, &look->faces[i], pose);
		const Cell *cell = cell_along(terrain, &at, 0);

		if (!cell || cell->z == 0)
			continue;

		Vec3 gap = vec3_sub(cell_point(terrain, &at, cell), at.surfel.point);
		double height = MAX(fabs(vec3_dot(gap, at.surfel.normal)), 0.3 * fabs(gap.z));
		double agreement = vec3_dot(at.surfel.normal, vec3_load(cell->normal));

		/* What the camera sees through counts against it, and what is hidden does not count. */
		if (height > 2 * tolerance)
			sum -= gap.z < 0 ? 0 : cell->near_border ? 0.5 : 2;
		else if (!cell_is_backdrop(cell, item->diameter))
			sum += robust_weight(height, 2 * tolerance) *
				   (cell_has_normal(cell) ? agreement * fabs(agreement) : 0.7);
	}

	RimShares rim = rim_shares(terrain, item, look, effort.rim, pose);

	return 0.7 * sum / MAX(count, 1) + 0.4 * (rim.step + 0.5 * rim.crease - rim.bare - rim.loose);
}
