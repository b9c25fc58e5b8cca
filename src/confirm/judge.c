#include "confirm/judge.h"

/*
 * Fitted on simulated crops of generated shapes, by eval/confirm_weights.c. Askew normals count in
 * favour, since at equal gaps they are the mark of a blurring camera and not of a wrong shape.
 */
static const double weights[SIGN_COUNT] = {
	[SIGN_ONE] = -3.44,    [SIGN_LOOSE] = -1.99,     [SIGN_STRAY] = -1.70,    [SIGN_ASKEW] = 1.11,
	[SIGN_UNSEEN] = -0.28, [SIGN_SHOWN] = 2.75,      [SIGN_THROUGH] = -0.02,  [SIGN_CURVED] = 0.48,
	[SIGN_COARSE] = -0.11, [SIGN_FREE_SIZE] = -0.94, [SIGN_FREE_PART] = 0.02,
};

/* The likeness is drawn on a grid with this many cells across its ball. */
#define CELLS 30

/* A camera loses surfaces that it sees at a cosine below this. */
#define GRAZING 0.25

/* Gaps of so many tolerances are no noise. */
#define FAR_OFF 3

static void
judge_crop(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion, float *signs)
{
	double tolerance = glimpse->tolerance * motion->scale, count = (double) glimpse->count;
	double loose = 0, stray = 0, askew = 0;

	for (size_t i = 0; i < glimpse->count; i++)
	{
		Gap gap = gap_to(likeness, motion_apply_surfel(motion, glimpse->surfels[i]));
		double square =
			(gap.height * gap.height + gap.overhang * gap.overhang) / (tolerance * tolerance);

		loose += square / (square + 1);
		stray += square > FAR_OFF * FAR_OFF;
		askew += MIN(1 - gap.facing, 0.3);
	}
	signs[SIGN_LOOSE] = (float) log(loose / count + 0.1);
	signs[SIGN_STRAY] = (float) log(stray / count + 0.03);
	signs[SIGN_ASKEW] = (float) log(askew / count + 0.03);
}

/* For each cell, the number of the nearest spot that faces the camera, or -1. */
static void
draw_spots(const Likeness *likeness, Vec3 ray, int *shown)
{
	Vec3 across = vec3_perpendicular(ray), down = vec3_cross(ray, across);
	double nearest[CELLS * CELLS];

	for (int cell = 0; cell < CELLS * CELLS; cell++)
	{
		shown[cell] = -1;
		nearest[cell] = INFINITY;
	}
	for (int i = 0; i < likeness->count; i++)
	{
		Surfel spot = likeness_spot(likeness, i);
		double x = (vec3_dot(spot.point, across) + 1) * CELLS / 2;
		double y = (vec3_dot(spot.point, down) + 1) * CELLS / 2;
		int cell = (int) CLAMP(y, 0, CELLS - 1) * CELLS + (int) CLAMP(x, 0, CELLS - 1);

		if (vec3_dot(spot.normal, ray) < 0 && vec3_dot(spot.point, ray) < nearest[cell])
		{
			nearest[cell] = vec3_dot(spot.point, ray);
			shown[cell] = vec3_dot(spot.normal, ray) < -GRAZING ? i : -1;
		}
	}
}

/* The nearest distance at a point's pixel and at four that are `reach` away; INFINITY for none. */
static double
nearest_around(const Image *image, const Lens *lens, Vec3 point, double reach)
{
	static const int offsets[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
	double width = pixel_width(lens, (float) point.z), nearest = INFINITY;

	for (size_t i = 0; i < COUNT_OF(offsets); i++)
	{
		double x = (point.x + offsets[i][0] * reach) / width + lens->cx + 0.5;
		double y = (point.y + offsets[i][1] * reach) / (width * lens->aspect) + lens->cy + 0.5;

		if (x >= 0 && y >= 0 && x < image->width && y < image->height &&
			image_row(image, (int) y)[(int) x] > 0)
			nearest = MIN(nearest, image_row(image, (int) y)[(int) x]);
	}
	return nearest;
}

static void
judge_view(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion, float *signs)
{
	Motion back = motion_inverse(motion);
	Vec3 ray = glimpse->object_lens.spread > 0 ? vec3_unit(glimpse->ball.centre) : vec3(0, 0, 1);
	double reach = glimpse->tolerance + glimpse->pixel / 2, far_off = FAR_OFF * glimpse->tolerance;
	double all = 1, seen = 1, hidden = 0, through = 0;
	int shown[CELLS * CELLS];

	draw_spots(likeness, mat3_apply(&motion->turn, ray), shown);
	for (int cell = 0; cell < CELLS * CELLS; cell++)
	{
		if (shown[cell] < 0)
			continue;

		Vec3 point = motion_apply(&back, likeness_spot(likeness, shown[cell]).point);
		double any =
			nearest_around(&glimpse->surroundings, &glimpse->surroundings_lens, point, reach);

		all++;
		if (any < INFINITY && any > point.z + far_off)
			through++;
		else if (fabs(any - point.z) < far_off ||
				 nearest_around(&glimpse->object, &glimpse->object_lens, point, reach) < INFINITY)
			seen++;
		else
			hidden += any < point.z;
	}
	signs[SIGN_UNSEEN] = (float) log(1 - (seen + hidden / 2) / all + 0.05);
	signs[SIGN_SHOWN] = (float) log(seen / all);
	signs[SIGN_THROUGH] = (float) log(through / all + 0.02);
}

Fit
judge_motion(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion, bool free_size)
{
	Fit fit = {0, {[SIGN_ONE] = 1, [SIGN_FREE_SIZE] = free_size}};

	judge_crop(glimpse, likeness, motion, fit.signs);
	judge_view(glimpse, likeness, motion, fit.signs);
	fit.signs[SIGN_CURVED] = (float) log(glimpse->curvature + 0.03);
	fit.signs[SIGN_COARSE] = (float) log(glimpse->tolerance / glimpse->ball.radius);
	fit.signs[SIGN_FREE_PART] = free_size ? fit.signs[SIGN_UNSEEN] : 0;
	for (int sign = 0; sign < SIGN_COUNT; sign++)
		fit.odds += weights[sign] * fit.signs[sign];
	return fit.odds > NO_FIT.odds ? fit : NO_FIT;
}
