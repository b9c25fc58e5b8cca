#include "locate/verdict.h"

#include "image/filter.h"

/* Gaps in tolerances. Up to the first a cell fits, and past the second it may well be hidden. */
#define FITS 1.5
#define HIDDEN 4

/* A camera blurs what is within so many cells of an edge, and such cells count less. */
#define EDGE_REACH 2
#define EDGE_WEIGHT 0.3

/* So much of its diameter, beyond the tolerance, is as deep as sinking counts. */
#define FULLY_SUNK 0.1

/* In squared tolerances. More makes a pose no surer. */
#define AMPLE_AREA 3000

/* A plane is beside the mesh if it has so many cells in its box, for each of the mesh's. */
#define BESIDE 0.03

/* The cosine below which a steep face is forgiven no more. */
#define STEEPEST 0.35

static const float weights[CLUE_COUNT] = {
#include "locate/weights.inc"
};

typedef struct Tally
{
	double cells, unseen; /* plain counts */
	double all, fitting, close, through, frayed, buried, missing, backdrop;
	Vec3 normal_sum, point_sum;
	int beside[MAX_BACKDROPS]; /* cells of each that are in the sprite's box */
} Tally;

static bool
is_near_edge(const Sprite *sprite, int x, int y, double tolerance)
{
	float z = sprite_at(sprite, x, y);
	float across = sprite_at(sprite, x - EDGE_REACH, y) + sprite_at(sprite, x + EDGE_REACH, y);
	float down = sprite_at(sprite, x, y - EDGE_REACH) + sprite_at(sprite, x, y + EDGE_REACH);

	return MAX(fabsf(across - 2 * z), fabsf(down - 2 * z)) > 3 * tolerance;
}

/* The sprite among what the frame has around it, with the camera's blur. */
static Sprite
blurred_sprite(const Terrain *terrain, const Sought *item, const Sprite *sprite, const Motion *pose)
{
	int margin = (int) (2 * terrain->blur) + 1;
	PixelBox box = {sprite->box.left - margin, sprite->box.top - margin, sprite->box.right + margin,
					sprite->box.bottom + margin};
	Image image = scratch_image(box.right - box.left, box.bottom - box.top);
	float middle = (float) motion_apply(pose, item->ball.centre).z,
		  reach = (float) item->ball.radius;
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
	return (Sprite){box, image_blur(&image, terrain->blur)};
}

/* Returns whether the cell fits. */
static bool
tally_cell(Tally *tally, const Terrain *terrain, const Sought *item, const Sprite *sprite,
		   const Sprite *blurred, int x, int y)
{
	const Cell *cell = terrain_cell(terrain, x, y);
	float z = sprite_at(sprite, x, y);
	double tolerance = terrain_tolerance(terrain, z, item->diameter);
	bool edge = is_near_edge(sprite, x, y, tolerance);
	double weight = edge ? EDGE_WEIGHT : 1;

	tally->cells++;
	tally->all += weight;
	if (!cell || cell->z == 0)
	{
		tally->unseen += !cell;
		tally->missing += cell ? weight : 0;
		return false;
	}

	Vec3 point = lens_point(&terrain->lens, x, y, z);
	Vec3 normal = sprite_normal(sprite, &terrain->lens, x, y);
	double facing = MAX(-vec3_dot(normal, lens_ray(&terrain->lens, point)), STEEPEST);
	double gap = (cell->z - z) * facing / tolerance;

	double blurred_gap = (cell->measured - sprite_at(blurred, x, y)) * facing / tolerance;

	gap = fabs(blurred_gap) < fabs(gap) ? blurred_gap : gap;
	if (fabs(gap) > FITS)
	{
		*(edge ? &tally->frayed : &tally->through) += gap > 0 ? weight : 0;
		tally->buried += gap < 0 && gap > -HIDDEN ? weight : 0;
		tally->unseen += gap < 0;
		return false;
	}
	tally->fitting += weight;
	tally->close += weight / (1 + 4 * gap * gap);
	tally->backdrop += cell_is_backdrop(cell, item->diameter) ? weight : 0;
	tally->normal_sum = vec3_step(tally->normal_sum, normal, weight);
	tally->point_sum = vec3_step(tally->point_sum, point, weight);
	return true;
}

/* The mean, over the fitting cells, of the share of each one's core that does not fit. */
static double
spill_share(const Terrain *terrain, const Verdict *verdict)
{
	int *counts = scratch_zero((size_t) terrain->cores.count, sizeof(int));
	double explained = 4, total = 5; /* for a thin object, which has no core */

	for (int i = 0; i < verdict->count; i++)
	{
		int core = terrain->cells[verdict->cells[i]].core;

		/* These add up to the square of the count, over the size. */
		explained += core >= 0 ? (2.0 * counts[core]++ + 1) / terrain->cores.sizes[core] : 0;
		total += core >= 0;
	}
	return fmax(1 - explained / total, 0);
}

/* A true object ends at a border of the frame, or where something hides it, which is one too. */
static double
open_share(const Terrain *terrain, const Sprite *fitting, const Verdict *verdict)
{
	int boundary = 0, open = 0;

	for (int i = 0; i < verdict->count; i++)
		for (int k = 0; k < 4; k++)
		{
			int dx = (k == 0) - (k == 1), dy = (k == 2) - (k == 3);
			int x = verdict->cells[i] % terrain->width + dx,
				y = verdict->cells[i] / terrain->width + dy;

			if (sprite_at(fitting, x, y) > 0)
				continue;

			const Cell *next = terrain_cell(terrain, x, y);
			const Cell *beyond = terrain_cell(terrain, x + 2 * dx, y + 2 * dy);

			boundary++;
			open += next && beyond && !next->near_border && !beyond->near_border;
		}
	return (double) open / MAX(boundary, 1);
}

/* Only planes that are seen beside it count, and only if its visible part is in front of them. */
static double
sunk_share(const Terrain *terrain, const Sought *item, const Motion *pose, const Tally *tally)
{
	Vec3 middle = vec3_scale(tally->point_sum, 1 / tally->fitting);
	double tolerance = terrain_tolerance(terrain, middle.z, item->diameter), deepest = 0;

	for (int i = 0; i < MAX_BACKDROPS; i++)
	{
		const Plane *plane = &terrain->backdrops[i];

		if (tally->beside[i] < BESIDE * tally->cells || plane_height(plane, middle) < -tolerance)
			continue;
		for (const Look *look = item->looks; look < item->looks + ITEM_LOOKS; look++)
			for (int k = 0; k < MIN(look->rim_count, 8); k++)
				deepest =
					fmax(deepest,
						 -plane_height(plane,
									   motion_apply(pose, look_surfel(look, &look->rim[k]).point)));
	}
	return CLAMP((deepest - 1.5 * tolerance) / (FULLY_SUNK * item->diameter), 0, 1);
}

Verdict
judge_sprite(const Terrain *terrain, const Sought *item, const Motion *pose, const Sprite *sprite,
			 const Look *look)
{
	ScratchMark mark = scratch_mark();
	size_t area = image_area(&sprite->distance);
	Sprite fitting = *sprite;
	Sprite blurred =
		terrain->blur > 0 && area > 0 ? blurred_sprite(terrain, item, sprite, pose) : *sprite;
	Verdict verdict = {.odds = -INFINITY, .cells = scratch_alloc(area, sizeof(int32_t))};
	Tally tally = {0};

	fitting.distance.pixels = scratch_zero(area, sizeof(float));
	for (int y = sprite->box.top; y < sprite->box.bottom; y++)
		for (int x = sprite->box.left; x < sprite->box.right; x++)
		{
			const Cell *cell = terrain_cell(terrain, x, y);

			if (cell && cell_is_backdrop(cell, item->diameter))
				tally.beside[cell->backdrop]++;
			if (sprite_at(sprite, x, y) > 0 &&
				tally_cell(&tally, terrain, item, sprite, &blurred, x, y))
			{
				image_row(&fitting.distance, y - sprite->box.top)[x - sprite->box.left] = 1;
				verdict.cells[verdict.count++] = y * terrain->width + x;
			}
		}
	if (verdict.count > 0)
	{
		RimShares rim = rim_shares(terrain, item, look, LOOK_RIM, pose);
		double z = tally.point_sum.z / tally.fitting,
			   seen = tally.fitting + tally.through + tally.frayed;
		double detail = pixel_width(&terrain->lens, (float) z) / terrain_tolerance(terrain, z, 0);
		double spread = sqrt(fmax(1 - vec3_length(tally.normal_sum) / tally.fitting, 0));
		double clues[CLUE_COUNT] = {
			[CLUE_ONE] = 1,
			[CLUE_FITTING] = tally.fitting / tally.all,
			[CLUE_CLOSE] = tally.close / tally.fitting,
			[CLUE_THROUGH] = sqrt(tally.through / seen),
			[CLUE_MISSING] = tally.missing / tally.all,
			[CLUE_SPILL] = sqrt(spill_share(terrain, &verdict)),
			[CLUE_OPEN] = sqrt(open_share(terrain, &fitting, &verdict)),
			[CLUE_STEP] = rim.step,
			[CLUE_CREASE] = rim.crease / (1 + terrain->blur),
			[CLUE_LOOSE] = rim.loose,
			[CLUE_MISFIT] = rim_misfit(terrain, item, look, pose),
			[CLUE_SUNK] = sunk_share(terrain, item, pose, &tally),
			[CLUE_SIZE] = log(MIN(verdict.count * detail * detail, AMPLE_AREA)),
			[CLUE_CURVED] = log(0.1 + spread),
			[CLUE_NOISE] = log(0.1 + MIN(terrain->noise, 1.5)),
		};

		verdict.odds = 0;
		for (int i = 0; i < CLUE_COUNT; i++)
			verdict.odds += weights[i] * (verdict.clues[i] = (float) clues[i]);
		verdict.evidence = (tally.fitting + tally.close) / 2 - tally.backdrop - 2 * tally.through -
						   tally.frayed - tally.buried;
		verdict.visible = 1 - tally.unseen / tally.cells;
	}
	verdict.cells = mem_copy(verdict.cells, (size_t) verdict.count, sizeof(int32_t));
	scratch_release(mark);
	return verdict;
}
