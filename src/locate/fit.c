#include "locate/fit.h"

#include "locate/overlay.h"

#define DAMPING 0.02
#define NARROWING 0.6 /* of the width, with each step */
#define NARROWEST 1.5 /* in tolerances */

/* A fit is given up if its faces have less than this mean weight. */
#define LEAST_HOLD 0.06

/* So much of its diameter, beyond the tolerance, is as deep as sinking counts. */
#define FULLY_SUNK 0.15

/* As the weight of points, what holds a look that is free to slide. */
#define SLACK 0.05

/* In cells. More makes a pose no surer. */
#define AMPLE_AREA 4000

static Overlay
overlay_at(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
		   const Motion *pose)
{
	double z = fmax(motion_apply(pose, item->ball.centre).z, item->ball.radius);
	Overlay overlay = {terrain,
					   look,
					   MIN(effort.faces, look->face_count),
					   MIN(effort.rim, look->rim_count),
					   .diameter = (float) item->diameter,
					   .tolerance = (float) terrain_tolerance(terrain, z, item->diameter),
					   .cell_width = pixel_width(&terrain->lens, (float) z)};

	for (int k = 0; k < 3; k++)
		vec3_store(overlay.turn[k], pose->turn.row[k]);
	vec3_store(overlay.shift, motion_apply(pose, look->origin));
	return overlay;
}

bool
fit_look(const Terrain *terrain, const Sought *item, const Look *look, Effort effort, Motion *pose)
{
	double width = effort.first_width * item->diameter;

	for (int step = 0; step < effort.steps; step++, width *= NARROWING)
	{
		Overlay overlay = overlay_at(terrain, item, look, effort, pose);
		Equations equations = {{motion_apply(pose, item->ball.centre), item->ball.radius}};

		width = MAX(width, NARROWEST * overlay.tolerance);
		if (Kernel(pull_overlay)(&overlay, (float) width, &equations) < LEAST_HOLD)
			return false;

		Motion change = equations_solve(&equations, false, DAMPING);

		*pose = motion_product(&change, pose);
	}
	return true;
}

/* Of the mesh's lowest point over the planes near it. It is infinite if there are none. */
static double
clearance(const Terrain *terrain, const Sought *item, const Guess *guess)
{
	double lowest = INFINITY;

	for (int i = 0; i < MAX_BACKDROPS; i++)
	{
		if (!(guess->planes >> i & 1))
			continue;

		const Plane *plane = &terrain->backdrops[i];
		Vec3 up = mat3_apply_transposed(&guess->pose.turn, plane->normal);
		double offset = plane_height(plane, guess->pose.shift);

		for (int k = 0; k < ITEM_EXTREMES; k++)
			lowest = MIN(lowest, offset + vec3_dot(up, item->extremes[k]));
	}
	return lowest;
}

/* Roots and logs spread out the small values, at which most clues tell the most. */
void
glance(const Terrain *terrain, const Sought *item, const Look *look, Effort effort,
	   const Guess *guess, float *clues)
{
	Overlay overlay = overlay_at(terrain, item, look, effort, &guess->pose);
	int patch = terrain->cells[guess->cell].patch;
	float shares[SIGN_COUNT];

	Kernel(survey_overlay)(&overlay, patch, shares);

	float fits = shares[FACE_FITS] + 1e-3F, tolerance = overlay.tolerance;
	float seen = fits + shares[FACE_THROUGH] + shares[FACE_FRAYED];
	float cells = (float) (look->area / overlay.cell_width / overlay.cell_width);
	float spread = MAX(1 - (float) vec3_length(vec3_load(shares + FACE_X)) / fits, 0);
	float near = shares[RIM_NEAR] + 0.04F, swelling = shares[RIM_OFFSET] / near;
	float height = (float) clearance(terrain, item, guess);
	float touching = height / (tolerance + 0.02F * overlay.diameter);

	clues[CLUE_REFINED] = effort.faces == LOOK_FACES;
	clues[CLUE_CLAIMED] = shares[FACE_CLAIMED] / fits;
	clues[CLUE_COVERED] = shares[FACE_COVERED];
	clues[CLUE_FITS] = fits;
	clues[CLUE_CLOSE] = shares[FACE_CLOSE] / fits;
	clues[CLUE_AGREES] = shares[FACE_AGREES] / fits;
	clues[CLUE_BORDER] = shares[FACE_BORDER] / fits;
	clues[CLUE_FLOOR] = shares[FACE_FLOOR] / fits;
	clues[CLUE_OWN] = shares[FACE_OWN] / fits;
	clues[CLUE_PATCH] = MIN(shares[FACE_OWN] * cells / (float) terrain->patches.sizes[patch], 1.1F);
	clues[CLUE_THROUGH] = sqrtf(shares[FACE_THROUGH] / seen);
	clues[CLUE_FRAYED] = sqrtf(shares[FACE_FRAYED] / seen);
	clues[CLUE_BURIED] = sqrtf(shares[FACE_BURIED]);
	clues[CLUE_HIDDEN] = shares[FACE_HIDDEN];
	clues[CLUE_UNDER] = sqrtf(shares[FACE_UNDER]);
	clues[CLUE_MISSING] = shares[FACE_MISSING];
	clues[CLUE_CURVED] = sqrtf(spread);
	clues[CLUE_STEP] = shares[RIM_STEP];
	clues[CLUE_VOID] = shares[RIM_VOID];
	clues[CLUE_CREASE] = shares[RIM_CREASE];
	clues[CLUE_BARE] = sqrtf(shares[RIM_BARE]);
	clues[CLUE_LOOSE] = sqrtf(shares[RIM_LOOSE]);
	clues[CLUE_RIM_HIDDEN] = shares[RIM_HIDDEN];
	clues[CLUE_RIM_NEAR] = shares[RIM_NEAR];
	clues[CLUE_RIM_CLOSE] = (shares[RIM_CLOSE] + 0.02F) / near;
	clues[CLUE_SWELLING] = swelling;
	clues[CLUE_RAGGED] =
		logf(0.1F + MAX((shares[RIM_OFFSET_SQUARED] + 0.1F) / near - swelling * swelling, 0));
	clues[CLUE_NOTCH] = sqrtf(shares[RIM_NOTCH]);
	clues[CLUE_NOTCH_CLOSE] = sqrtf(shares[RIM_NOTCH_CLOSE]);
	clues[CLUE_INTRICACY] = CLAMP(look->intricacy, 2, 5);
	clues[CLUE_SUNK] = (float) CLAMP((-height - tolerance) / (FULLY_SUNK * item->diameter), 0, 1);
	clues[CLUE_RESTING] = 1 / (1 + touching * touching);
	clues[CLUE_SIZE] = logf(CLAMP(fits * cells, 1, AMPLE_AREA));
	clues[CLUE_DETAIL] = logf(MIN(overlay.diameter / tolerance, 60));
	clues[CLUE_NOISE] = logf(0.1F + MIN(terrain->noise, 1.5F));
	clues[CLUE_SWELL] = logf(0.1F + MIN(terrain->swell, 2));
	clues[CLUE_BLUR] = MIN(terrain->blur, 4);
}

float
firmness(const Terrain *terrain, const Sought *item, const Look *look, const Motion *pose)
{
	Overlay overlay = overlay_at(terrain, item, look, (Effort){LOOK_FACES, LOOK_RIM}, pose);
	Equations equations = {{motion_apply(pose, item->ball.centre), item->ball.radius}};
	double(*m)[UNKNOWNS + 1] = equations.m, product = 1;

	(void) Kernel(pull_overlay)(&overlay, 2 * overlay.tolerance, &equations);
	for (int pivot = 0; pivot < 6; pivot++)
	{
		product *= m[pivot][pivot] = fmax(m[pivot][pivot], 0) + SLACK;
		for (int r = pivot + 1; r < 6; r++)
			for (int c = r; c < 6; c++)
				m[r][c] -= m[pivot][r] * m[pivot][c] / m[pivot][pivot];
	}
	return (float) log(product);
}
