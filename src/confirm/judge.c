#include "confirm/judge.h"

static const float weights[NET_WEIGHTS(FIT_CLUES)] = {
#include "confirm/fit_weights.inc"
};

/* The likeness is drawn on a grid with this many cells across its ball. */
#define CELLS 30

/* A camera loses surfaces that it sees at a cosine below this. */
#define GRAZING 0.25

/* Gaps of so many tolerances are no noise. */
#define FAR_OFF 3

/* The surface should have ended so many cells past the likeness's outline. */
#define PAST_RIM 2

/* A share that should be small, as a clue. */
static float
log_share(double part, double whole)
{
	return log_ratio(part, 0.6 * whole + 1e-9);
}

/* Sums over the surfels, each by its chance. */
typedef struct CropTally
{
	double all, loose, above, below, beyond;
	double near, near_loose, near_askew; /* of those that are not far off */
	Mat3 normals;                        /* the scatter of theirs, on the likeness */
	double sure, sure_near, any_near;    /* by the chance's fourth power, and unweighted */
} CropTally;

static void
tally_gap(CropTally *tally, Gap gap, double tolerance, double chance)
{
	double square =
		(gap.height * gap.height + gap.overhang * gap.overhang) / (tolerance * tolerance);
	double loose = square / (square + 1), sure = chance * chance * chance * chance;

	tally->all += chance;
	tally->sure += sure;
	tally->loose += chance * loose;
	tally->above += chance * (gap.height > 1.5 * tolerance);
	tally->below += chance * (gap.height < -1.5 * tolerance);
	tally->beyond += chance * (gap.overhang > tolerance);
	if (square > FAR_OFF * FAR_OFF)
		return;
	tally->near += chance;
	tally->sure_near += sure;
	tally->any_near++;
	tally->near_loose += chance * loose;
	tally->near_askew += chance * MIN(1 - gap.facing, 0.3);
	mat3_add_square(&tally->normals, gap.normal, chance);
}

static void
judge_crop(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion, float *clues)
{
	CropTally tally = {0};
	double spreads[3];

	for (size_t i = 0; i < glimpse->count; i++)
		tally_gap(&tally, gap_to(likeness, motion_apply_surfel(motion, glimpse->surfels[i])),
				  glimpse->tolerance * motion->scale, glimpse->chances[i]);
	(void) mat3_eigenvectors(&tally.normals, spreads);

	/* The last two say how far the fit is from a plane or a cylinder, which fit too many things. */
	const float all[] = {
		log_share(tally.loose, tally.all),
		log_share(tally.all - tally.near, tally.all),
		log_share(tally.sure - tally.sure_near, tally.sure),
		log_share(tally.above, tally.all),
		log_share(tally.below, tally.all),
		log_share(tally.beyond, tally.all),
		log_share(tally.near_loose, tally.near),
		log_share(tally.near_askew, tally.near),
		(float) (tally.any_near / (double) glimpse->count),
		(float) (tally.all / (double) glimpse->count),
		log_share(spreads[1], tally.near),
		log_share(spreads[2], tally.near),
	};

	_Static_assert(COUNT_OF(all) == CROP_CLUES, "each clue has weights");
	memcpy(clues, all, sizeof(all));
}

/* In a cell of the drawing. */
enum
{
	NO_SPOT = -1,
	GRAZED_SPOT = -2,
};

/* For each cell, the number of the nearest spot that faces the camera. The axes are its view's. */
static void
draw_spots(const Likeness *likeness, const Mat3 *axes, int *shown)
{
	Vec3 across = axes->row[0], down = axes->row[1], ray = axes->row[2];
	double nearest[CELLS * CELLS];

	for (int cell = 0; cell < CELLS * CELLS; cell++)
	{
		shown[cell] = NO_SPOT;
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
			shown[cell] = vec3_dot(spot.normal, ray) < -GRAZING ? i : GRAZED_SPOT;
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

/* Counts of the likeness's cells, by what the camera saw there. */
typedef struct ViewTally
{
	double all, seen, through, missing;
	double covered, hidden; /* behind the crop's own surface, or behind something else */
	double outside;         /* of the crop's box */
	double rim, bare; /* seen cells on the outline, and those past which the surface runs on */
	Point2 low, high; /* the bounds of the seen ones, in the crop's pixels */
} ViewTally;

/* Returns whether the point is seen. */
static bool
tally_point(ViewTally *tally, const Glimpse *glimpse, Vec3 point)
{
	double reach = glimpse->tolerance + glimpse->pixel / 2, far_off = FAR_OFF * glimpse->tolerance;
	double any = nearest_around(&glimpse->surroundings, &glimpse->surroundings_lens, point, reach);
	Point2 pixel = lens_pixel(&glimpse->object_lens, point);

	tally->all++;
	if (fabs(any - point.z) < far_off)
	{
		tally->seen++;
		tally->low = (Point2){MIN(tally->low.x, pixel.x), MIN(tally->low.y, pixel.y)};
		tally->high = (Point2){MAX(tally->high.x, pixel.x), MAX(tally->high.y, pixel.y)};
		return true;
	}
	if (any == INFINITY)
	{
		tally->missing++;
		tally->outside += !(pixel.x >= 0 && pixel.y >= 0 && pixel.x < glimpse->object.width &&
							pixel.y < glimpse->object.height);
	}
	else if (any > point.z)
		tally->through++;
	else if (nearest_around(&glimpse->object, &glimpse->object_lens, point, reach) <
			 point.z - far_off)
		tally->covered++;
	else
		tally->hidden++;
	return false;
}

/* The way out from a cell on the outline, in cells; or zero. */
static Vec3
way_out(const int *shown, int column, int row)
{
	Vec3 way = {0};

	for (int y = row - PAST_RIM; y <= row + PAST_RIM; y += PAST_RIM)
		for (int x = column - PAST_RIM; x <= column + PAST_RIM; x += PAST_RIM)
			if (x < 0 || y < 0 || x >= CELLS || y >= CELLS || shown[y * CELLS + x] == NO_SPOT)
				way = vec3_add(way, vec3(x - column, y - row, 0));
	return vec3_length(way) > 2 * PAST_RIM ? vec3_scale(vec3_unit(way), PAST_RIM + 1) : (Vec3){0};
}

static ViewTally
tally_view(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion)
{
	Motion back = motion_inverse(motion);
	Vec3 ray =
		mat3_apply(&motion->turn, glimpse->object_lens.spread > 0 ? vec3_unit(glimpse->ball.centre)
																  : vec3(0, 0, 1));
	Mat3 axes = {{vec3_perpendicular(ray), vec3_cross(ray, vec3_perpendicular(ray)), ray}};
	ViewTally tally = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
	int shown[CELLS * CELLS];

	draw_spots(likeness, &axes, shown);
	for (int cell = 0; cell < CELLS * CELLS; cell++)
	{
		if (shown[cell] < 0)
			continue;

		Vec3 spot = likeness_spot(likeness, shown[cell]).point;
		Vec3 way = way_out(shown, cell % CELLS, cell / CELLS);

		if (!tally_point(&tally, glimpse, motion_apply(&back, spot)) || (way.x == 0 && way.y == 0))
			continue;

		Vec3 past =
			motion_apply(&back, vec3_step(spot, mat3_apply_transposed(&axes, way), 2.0 / CELLS));

		tally.rim++;
		tally.bare += nearest_around(&glimpse->surroundings, &glimpse->surroundings_lens, past, 0) <
					  past.z + FAR_OFF * glimpse->tolerance;
	}
	return tally;
}

static void
judge_view(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion, float *clues)
{
	ViewTally tally = tally_view(glimpse, likeness, motion);
	double across = CLAMP((tally.high.x - tally.low.x) / glimpse->object.width, 0, 1);
	double down = CLAMP((tally.high.y - tally.low.y) / glimpse->object.height, 0, 1);
	const float all[] = {
		log_share(tally.seen, tally.all),    log_share(tally.through, tally.all),
		log_share(tally.missing, tally.all), log_share(tally.covered, tally.all),
		log_share(tally.hidden, tally.all),  log_share(tally.outside, tally.all),
		log_share(tally.bare, tally.rim),    (float) fmin(across, down),
		(float) fmax(across, down),
	};

	_Static_assert(COUNT_OF(all) == VIEW_CLUES, "each clue has weights");
	memcpy(clues, all, sizeof(all));
}

Fit
judge_motion(const Glimpse *glimpse, const Likeness *likeness, const Motion *motion, bool free_size)
{
	Fit fit = {0,
			   {glimpse->boxed, free_size, likeness->scan,
				log_ratio(glimpse->tolerance, 0.1 * glimpse->ball.radius),
				log_ratio(glimpse->ball.radius * motion->scale, likeness->view_size),
				logf((float) CLAMP(glimpse->noise, 0.2, 4))}};

	judge_crop(glimpse, likeness, motion, fit.clues + FIT_CLUES - VIEW_CLUES - CROP_CLUES);
	judge_view(glimpse, likeness, motion, fit.clues + FIT_CLUES - VIEW_CLUES);
	fit.odds = net_odds(weights, fit.clues, FIT_CLUES);
	return fit;
}
