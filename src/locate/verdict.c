#include "locate/verdict.h"

#include "image/filter.h"

/* Gaps in tolerances. Up to the first a cell fits, and past the second it may well be hidden. */
#define FITS 1.5
#define HIDDEN 4

/* A camera blurs what is within so many cells of an edge, and such cells count less. */
#define EDGE_REACH 2
#define EDGE_WEIGHT 0.3

/* The cosine below which a steep face is forgiven no more. */
#define STEEPEST 0.35

/* The estimate of a frame's blur reads low by about this factor. The other two are in cells. */
#define BLUR_SHORTFALL 1.15F
#define LEAST_BLUR 0.5F
#define SOFTENING 3

/* Cells that are this far apart share little of their noise. */
#define WARP_REACH 5

/* What lies beyond the cells that fit is followed for so many cells. */
#define LONGEST_WALK 12

/*
 * Powers of the column and the row span the planes and the quadrics. Then come the mesh's depth,
 * the frame's, and what softening adds to the first.
 */
#define PLANE_TERMS 3
#define QUADRIC_TERMS 6
#define OWN QUADRIC_TERMS
#define MEASURED (OWN + 1)
#define SOFT (OWN + 2)
#define TERMS (OWN + 3)

/* More than FITS, so that a gap that fits is stored as a positive number. */
#define GAP_BIAS 2

typedef struct Tally
{
	const Terrain *terrain;
	const Sought *item;
	const Sprite *sprite;
	Sprite blurred;  /* as the camera is thought to */
	Sprite softened; /* more than that */
	Sprite gaps;     /* of the cells that fit, plus GAP_BIAS; 0 elsewhere */
	double middle;   /* the distance of the mesh's centre */

	double cells, unseen; /* plain counts */
	double all, fitting, close, through, far_through, frayed, buried;
	double with_normal, askew;
	double fitting_cells[2][2]; /* by whether the mesh has an edge there, and the frame a border */
	double moments[TERMS][TERMS];
} Tally;

static bool
is_near_edge(const Sprite *sprite, int x, int y, double tolerance)
{
	float z = sprite_at(sprite, x, y);
	float across = sprite_at(sprite, x - EDGE_REACH, y) + sprite_at(sprite, x + EDGE_REACH, y);
	float down = sprite_at(sprite, x, y - EDGE_REACH) + sprite_at(sprite, x, y + EDGE_REACH);

	return MAX(fabsf(across - 2 * z), fabsf(down - 2 * z)) > 3 * tolerance;
}

/* Blurs the sprite among what the frame has around it. */
static void
blur_sprite(Tally *tally)
{
	const Terrain *terrain = tally->terrain;
	const Sought *item = tally->item;
	const Sprite *sprite = tally->sprite;
	float blur = fmaxf(BLUR_SHORTFALL * terrain->blur, LEAST_BLUR);
	int margin = (int) (2 * blur) + 3;
	PixelBox box = {sprite->box.left - margin, sprite->box.top - margin, sprite->box.right + margin,
					sprite->box.bottom + margin};
	Image image = scratch_image(box.right - box.left, box.bottom - box.top);
	float middle = (float) tally->middle, reach = (float) item->ball.radius;
	float hiding = HIDDEN * (float) terrain_tolerance(terrain, middle, item->diameter);
	float *out = image.pixels;

	for (int y = box.top; y < box.bottom; y++)
		for (int x = box.left; x < box.right; x++)
		{
			const Cell *cell = terrain_cell(terrain, x, y);
			float own = sprite_at(sprite, x, y),
				  other = cell && cell->z > 0 ? cell->z : middle + reach;

			*out++ = own > 0 && other > own - hiding ? own
													 : CLAMP(other, middle - reach, middle + reach);
		}
	tally->blurred = (Sprite){box, image_blur(&image, blur)};
	tally->softened = (Sprite){box, image_blur(&tally->blurred.distance, SOFTENING)};
}

static void
add_relief(Tally *tally, int x, int y, float own, float measured)
{
	PixelBox box = tally->sprite->box;
	double u = x - (box.left + box.right) / 2.0, v = y - (box.top + box.bottom) / 2.0;
	double terms[TERMS] = {1,
						   u,
						   v,
						   u * u,
						   u * v,
						   v * v,
						   own - tally->middle,
						   measured - tally->middle,
						   sprite_at(&tally->softened, x, y) - own};

	for (int r = 0; r < TERMS; r++)
		for (int c = r & ~1; c < TERMS; c++)
			tally->moments[r][c] += terms[r] * terms[c];
}

/* Returns whether the cell fits. */
static bool
tally_cell(Tally *tally, int x, int y)
{
	const Terrain *terrain = tally->terrain;
	const Cell *cell = terrain_cell(terrain, x, y);
	float z = sprite_at(tally->sprite, x, y), blurred = sprite_at(&tally->blurred, x, y);
	double tolerance = terrain_tolerance(terrain, z, tally->item->diameter);
	bool edge = is_near_edge(tally->sprite, x, y, tolerance);
	double weight = edge ? EDGE_WEIGHT : 1;

	tally->cells++;
	tally->all += weight;
	tally->unseen += !cell;
	if (!cell || cell->z == 0)
		return false;

	Vec3 normal = sprite_normal(tally->sprite, &terrain->lens, x, y);
	Vec3 ray = lens_ray(&terrain->lens, lens_point(&terrain->lens, x, y, z));
	double scale = MAX(-vec3_dot(normal, ray), STEEPEST) / tolerance;
	double gap = (cell->z - z) * scale, blurred_gap = (cell->measured - blurred) * scale;

	gap = fabs(blurred_gap) < fabs(gap) ? blurred_gap : gap;
	if (fabs(blurred_gap) < HIDDEN && (x + y) % 2 == 0)
		add_relief(tally, x, y, blurred, cell->measured);
	if (fabs(gap) > FITS)
	{
		*(edge ? &tally->frayed : &tally->through) += gap > 0 ? weight : 0;
		tally->far_through += !edge && gap > HIDDEN;
		tally->buried += gap < 0 && gap > -HIDDEN ? weight : 0;
		tally->unseen += gap < 0;
		return false;
	}
	tally->fitting += weight;
	tally->fitting_cells[edge][cell->near_border]++;
	tally->close += weight / (1 + 4 * gap * gap);
	if (!edge && cell_has_normal(cell))
	{
		tally->with_normal++;
		tally->askew += MIN(1 - vec3_dot(normal, vec3_load(cell->normal)), 0.3);
	}
	image_row(&tally->gaps.distance, y - tally->gaps.box.top)[x - tally->gaps.box.left] =
		(float) gap + GAP_BIAS;
	return true;
}

/* Leaves the moments of what these terms do not explain. */
static void
eliminate(double m[TERMS][TERMS], int first, int end)
{
	for (int pivot = first; pivot < end; pivot++)
		for (int r = pivot + 1; r < TERMS; r++)
			for (int c = r; c < TERMS; c++)
				m[r][c] -= m[pivot][r] * m[pivot][c] / (fabs(m[pivot][pivot]) + 1e-3);
}

static float
log_size(double variance)
{
	return (float) log(0.02 + CLAMP(variance, 0, 30));
}

/* From 0 for none to 4.6 for the closest. */
static float
log_correlation(double m[TERMS][TERMS])
{
	double shared = fmax(m[OWN][MEASURED], 0);
	double product = (fabs(m[OWN][OWN]) + 1e-3) * (fabs(m[MEASURED][MEASURED]) + 1e-3);

	return (float) -log(1.01 - fmin(shared * shared / product, 1));
}

static void
weigh_relief(Tally *tally, float *clues)
{
	double(*m)[TERMS] = tally->moments;
	double tolerance = terrain_tolerance(tally->terrain, tally->middle, tally->item->diameter);
	double unit = tolerance * sqrt(m[0][0] + 1);

	/* The depths' moments become means, in tolerances. */
	for (int r = 0; r < TERMS; r++)
		for (int c = MAX(r, OWN); c < TERMS; c++)
			m[r][c] /= r < OWN ? unit : unit * unit;
	eliminate(m, 0, PLANE_TERMS);

	double mismatch = m[OWN][OWN] + m[MEASURED][MEASURED] - 2 * m[OWN][MEASURED];
	double along = m[MEASURED][SOFT] - m[OWN][SOFT], soft = fabs(m[SOFT][SOFT]) + 0.01;
	double softness = CLAMP(along / soft, -0.5, 1.5);

	clues[CLUE_RELIEF] = log_correlation(m);
	clues[CLUE_RELIEF_SIZE] = log_size(m[OWN][OWN]);
	clues[CLUE_MISMATCH] = log_size(mismatch);
	clues[CLUE_SOFTNESS] = (float) softness;
	clues[CLUE_SOFT_MISMATCH] = log_size(mismatch - softness * (2 * along - softness * soft));
	eliminate(m, PLANE_TERMS, QUADRIC_TERMS);
	clues[CLUE_FEATURES] = log_correlation(m);
	clues[CLUE_FEATURES_SIZE] = log_size(m[OWN][OWN]);
}

/* The mean, over the fitting cells, of the share of each one's core or patch that does not fit. */
static float
spill_share(const Terrain *terrain, const Verdict *verdict, bool cores)
{
	const Regions *regions = cores ? &terrain->cores : &terrain->patches;
	int *counts = scratch_zero((size_t) regions->count, sizeof(int));
	double explained = 4, total = 5; /* for a thin object, which has no core */

	for (int i = 0; i < verdict->count; i++)
	{
		const Cell *cell = &terrain->cells[verdict->cells[i].number];
		int region = cores ? cell->core : cell->patch;

		/* These add up to the square of the count, over the size. */
		explained += region >= 0 ? (2.0 * counts[region]++ + 1) / regions->sizes[region] : 0;
		total += region >= 0;
	}
	return (float) fmax(1 - explained / total, 0);
}

/*
 * What happens beyond a fitting cell, in a direction in which the next does not fit; or CLUE_COUNT.
 * A true object ends at a border of the frame, or where something hides it, which is one too.
 */
static Clue
boundary_kind(const Tally *tally, int x, int y, int dx, int dy)
{
	const Terrain *terrain = tally->terrain;
	const Cell *next = terrain_cell(terrain, x + dx, y + dy);
	const Cell *beyond = terrain_cell(terrain, x + 3 * dx, y + 3 * dy);
	bool goes_on = sprite_at(tally->sprite, x + 3 * dx, y + 3 * dy) > 0;
	float z = terrain_cell(terrain, x, y)->z;
	double jump = HIDDEN * terrain_tolerance(terrain, z, 0);

	if (!next || !beyond)
		return CLUE_COUNT;
	if (!next->near_border && !beyond->near_border)
		return goes_on ? CLUE_PARTS : CLUE_RUNS_ON;
	if (goes_on)
		return beyond->z > 0 && beyond->z < z - jump ? CLUE_CUT : CLUE_COUNT;
	return beyond->z == 0 || beyond->z > z + jump ? CLUE_FALLS : CLUE_COUNT;
}

/* What a cell that does not fit shows, beyond one of this patch that does; or CLUE_COUNT. */
static Clue
misfit_kind(const Tally *tally, int x, int y, int patch)
{
	const Cell *cell = terrain_cell(tally->terrain, x, y);
	float z = sprite_at(tally->sprite, x, y);

	if (!cell || sprite_at(&tally->gaps, x, y) > 0)
		return CLUE_COUNT;
	if (z > 0 && (cell->z == 0 || cell->z > z))
		return cell->z == 0 ? CLUE_OVER_VOID : CLUE_OVERHANG;
	if (patch < 0 || cell->patch != patch)
		return CLUE_COUNT;
	return z > 0 ? CLUE_BULGE : CLUE_FAR_RUNS_ON;
}

/* A camera frays all of an outline a little. A wrong mesh is far off in a few places. */
static void
walk_outwards(const Tally *tally, int x, int y, int dx, int dy, float *kinds)
{
	int patch = terrain_cell(tally->terrain, x, y)->patch;

	for (int step = 1; step <= LONGEST_WALK; step++)
	{
		Clue kind = misfit_kind(tally, x + step * dx, y + step * dy, patch);

		if (kind == CLUE_COUNT)
			break;
		kinds[kind] += (float) (2 * step - 1) / (LONGEST_WALK * LONGEST_WALK);
	}
}

static void
weigh_neighbours(const Tally *tally, const Verdict *verdict, float *clues)
{
	float kinds[CLUE_COUNT + 1] = {0}, boundary = 1, shared = 0, apart = 0, pairs = 1;

	for (int i = 0; i < verdict->count; i++)
	{
		int x = verdict->cells[i].number % tally->terrain->width;
		int y = verdict->cells[i].number / tally->terrain->width;
		float gap = sprite_at(&tally->gaps, x, y) - GAP_BIAS;
		float other = i % 2 ? sprite_at(&tally->gaps, x + WARP_REACH, y)
							: sprite_at(&tally->gaps, x, y + WARP_REACH);

		shared += other > 0 ? gap * (other - GAP_BIAS) : 0;
		apart += other > 0 ? fabsf(gap - (other - GAP_BIAS)) : 0;
		pairs += other > 0;
		for (int k = 0; k < 4; k++)
		{
			int dx = (k == 0) - (k == 1), dy = (k == 2) - (k == 3);

			if (sprite_at(&tally->gaps, x + dx, y + dy) > 0)
				continue;
			kinds[boundary_kind(tally, x, y, dx, dy)]++;
			walk_outwards(tally, x, y, dx, dy, kinds);
			boundary++;
		}
	}
	clues[CLUE_WARP] = sqrtf(fmaxf(shared / pairs, 0));
	clues[CLUE_ROUGHNESS] = (apart + 0.5F) / pairs;
	for (Clue kind = CLUE_RUNS_ON; kind <= CLUE_OVER_VOID; kind++)
		clues[kind] = sqrtf(kinds[kind] / boundary);
	clues[CLUE_SCATTER] = logf(boundary * boundary / (float) verdict->count);
}

static float
share_of(const double counts[2], bool which)
{
	return (float) ((counts[which] + 1) / (counts[0] + counts[1] + 4));
}

Verdict
judge_sprite(const Terrain *terrain, const Sought *item, const Motion *pose, const Sprite *sprite,
			 float *clues)
{
	ScratchMark mark = scratch_mark();
	size_t area = image_area(&sprite->distance);
	Verdict verdict = {.cells = scratch_alloc(area, sizeof(FittingCell))};
	Tally tally = {terrain, item, sprite, .gaps = *sprite,
				   .middle = motion_apply(pose, item->ball.centre).z};

	if (area > 0)
		blur_sprite(&tally);
	tally.gaps.distance.pixels = scratch_zero(area, sizeof(float));
	for (int y = sprite->box.top; y < sprite->box.bottom; y++)
		for (int x = sprite->box.left; x < sprite->box.right; x++)
			if (sprite_at(sprite, x, y) > 0 && tally_cell(&tally, x, y))
				verdict.cells[verdict.count++] = (FittingCell){
					y * terrain->width + x, fabsf(sprite_at(&tally.gaps, x, y) - GAP_BIAS)};
	if (verdict.count > 0)
	{
		double seen = tally.fitting + tally.through + tally.frayed;

		verdict.visible = 1 - tally.unseen / tally.cells;
		clues[CLUE_CELLS_FIT] = (float) (tally.fitting / tally.all);
		clues[CLUE_CELLS_CLOSE] = (float) (tally.close / tally.fitting);
		clues[CLUE_CELLS_THROUGH] = (float) sqrt(tally.through / seen);
		clues[CLUE_CELLS_FAR_THROUGH] = (float) sqrt(tally.far_through / seen);
		clues[CLUE_CELLS_FRAYED] = (float) sqrt(tally.frayed / seen);
		clues[CLUE_CELLS_BURIED] = (float) sqrt(tally.buried / (seen + tally.buried));
		clues[CLUE_CELLS_VISIBLE] = (float) verdict.visible;
		clues[CLUE_CELLS_ASKEW] = (float) sqrt((tally.askew + 0.5) / (tally.with_normal + 5));
		clues[CLUE_CORE_SPILL] = sqrtf(spill_share(terrain, &verdict, true));
		clues[CLUE_PATCH_SPILL] = sqrtf(spill_share(terrain, &verdict, false));
		clues[CLUE_STRAY_BORDERS] = share_of(tally.fitting_cells[false], true);
		clues[CLUE_LOST_EDGES] = share_of(tally.fitting_cells[true], false);
		weigh_relief(&tally, clues);
		weigh_neighbours(&tally, &verdict, clues);
	}
	verdict.cells = mem_copy(verdict.cells, (size_t) verdict.count, sizeof(FittingCell));
	scratch_release(mark);
	return verdict;
}
