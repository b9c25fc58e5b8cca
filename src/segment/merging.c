#include "segment/merging.h"

#include "geometry/quantile.h"
#include "segment/net.h"
#include "segment/parts.h"

/* A smaller piece says too little about itself to be judged. */
#define MIN_BODY_PIXELS 60

/*
 * Parts merge from these log odds on. Below 0, it prefers two objects in one row to one object in
 * two, so that things that stand alone stay whole.
 */
#define LEAST_ODDS (-1.0F)

/* In one round, a part takes in any number of others that have under this share of its area. */
#define KNOB 0.05

#define MOST_ROUNDS 64

/* A part whose underside is within so many pixel widths of another's top stands on it. */
#define RESTING 12

static const float weights[NET_WEIGHTS(PAIR_CLUES)] = {
#include "segment/pair_weights.inc"
};

float
pair_odds(const float *clues)
{
	return net_odds(weights, clues, PAIR_CLUES);
}

/* `size` is the pair's. */
static void
write_part_clues(const Part *part, double size, float *clues)
{
	double rim = part->rim[RIM_ALL] + 1, side = sqrt(part->area);
	const float all[] = {
		logf((float) part->area),
		logf((float) part->pieces),
		log_ratio(rim, side),
		(float) fmin(part->rim[RIM_EXPOSED] / rim, 1),
		(float) sqrt(fmin(part->rim[RIM_FOOT] / rim, 1)),
		(float) fmin(part->rim[RIM_HIDDEN] / rim, 1),
		log_ratio(part->low, size),
		log_ratio(part->high, size),
		log_ratio(part->low, 10 * part->width),
		log_ratio(part->spreads[0], side * part->width),
		log_ratio(part->spreads[1], part->spreads[0] + part->width),
		log_ratio(part->spreads[2], part->spreads[1] + part->width),
		(float) part->upright,
		(float) sqrt(part->open),
		(float) part->flat,
		(float) part->aloft,
		(float) part->overhang,
	};

	_Static_assert(COUNT_OF(all) == PART_CLUES, "each clue has weights");
	memcpy(clues, all, sizeof(all));
}

/* The share of a part that lies over or under another. */
static float
share_within(const Part *part, const Part *other)
{
	int within = 0, count = 0;

	for (int i = 0; i < part->count; i += 2, count++)
		within += outline_holds(&other->plan, part->places[i], 2 * part->width);
	return (float) within / (float) count;
}

/* The share of the narrower one's columns that both have. */
static float
shared_columns(PixelBox a, PixelBox b)
{
	int shared = MIN(a.right, b.right) - MAX(a.left, b.left);

	return (float) MAX(shared, 0) / (float) MIN(a.right - a.left, b.right - b.left);
}

/* `drops` is 1 if the contact's first part is the large one, and else -1. */
static void
write_clues(const Tabletop *scene, const Part *large, const Part *small, const Contact *contact,
			float drops, float *clues)
{
	const float *sums = contact->sums;
	Vec3 apart = vec3_sub(small->middle, large->middle);
	double size = 2 * (large->spreads[0] + small->spreads[0]) + large->width;
	double side = sqrt(small->area), across = hypot(apart.x, apart.y);
	float seam = sums[SEAM] + 1, height = sums[SEAM_HEIGHT] / seam;
	float drop = drops * sums[STEP_DROP] / (sums[STEP] + 1);
	const float all[] = {
		log_ratio(sums[NEAR], side),
		(float) (sums[NEAR] > 0),
		(float) (sums[OVER] > 0),
		log_ratio(sums[SEAM], side),
		log_ratio(sums[SEAM], small->rim[RIM_ALL] + 1),
		log_ratio(sums[STEP], side),
		log_ratio(height, small->high + small->width),
		log_ratio(height, large->high + large->width),
		sums[SEAM_SHARP] / seam,
		sums[SEAM_WIDE] / seam,
		log_ratio(drop * small->width, size),
		log_ratio(-drop * small->width, size),
		(float) sqrt(open_chords(scene, small, large)),
		log_ratio(across, size),
		log_ratio(across, large->spreads[1] + small->spreads[1] + large->width),
		(float) CLAMP(apart.z / size, -2, 2),
		log_ratio(fabs(small->high - large->high), size / 4),
		log_ratio(fmin(fabs(small->low - large->high), fabs(large->low - small->high)), size / 4),
		share_within(small, large),
		share_within(large, small),
		shared_columns(small->box, large->box),
		(float) fabs(scene->support.plane.normal.z),
		logf(fminf(scene->noise, 3) + 0.3F),
	};

	_Static_assert(COUNT_OF(all) == PAIR_CLUES - 2 * PART_CLUES, "each clue has weights");
	memcpy(clues, all, sizeof(all));
	write_part_clues(large, size, clues + COUNT_OF(all));
	write_part_clues(small, size, clues + COUNT_OF(all) + PART_CLUES);
}

static float
judge_contact(const Tabletop *scene, Part *const *parts, const Contact *contact)
{
	const Part *a = parts[contact->a], *b = parts[contact->b];
	float clues[PAIR_CLUES];

	if (!a || !b)
		return -INFINITY;
	if (a->area >= b->area)
		write_clues(scene, a, b, contact, 1, clues);
	else
		write_clues(scene, b, a, contact, -1, clues);
	return scene->tutor ? scene->tutor(scene, contact, clues) : pair_odds(clues);
}

/* A pair merges unless one of the two has a surer pair. Marks the sets that grew. */
static bool
merge_surest(Tabletop *scene, Part **parts, bool *grown)
{
	ScratchMark mark = scratch_mark();
	const Contact *end = scene->contacts + scene->contact_count, *contact = scene->contacts;
	bool *engaged = scratch_zero(scene->pieces.count, sizeof(bool));

	memset(grown, 0, scene->pieces.count);
	for (; contact < end && contact->rank > LEAST_ODDS; contact++, check_interrupts())
	{
		uint32_t a = set_of(scene, contact->a), b = set_of(scene, contact->b);
		uint32_t large = parts[a]->area >= parts[b]->area ? a : b, small = a + b - large;
		bool free =
			!engaged[small] && (!engaged[large] || parts[small]->area < KNOB * parts[large]->area);

		engaged[a] = engaged[b] = true;
		if (!free)
			continue;
		part_absorb(scene, parts[large], parts[small], contact);
		join_pieces(scene, a, b);
		parts[MIN(a, b)] = parts[large];
		grown[MIN(a, b)] = true;
	}
	scratch_release(mark);
	return contact > scene->contacts;
}

static void
note_base(Tabletop *scene, const Part *part, const Part *below)
{
	float heights[PART_SAMPLES];

	for (int i = 0; i < below->count; i++)
		heights[i] = (float) below->places[i].z;

	/* Its very highest points may be scraps of the upper part. */
	float top = quantile(heights, (size_t) below->count, 0.93);

	if (fabs(part->low - top) < RESTING * part->width && part->high > top &&
		share_within(part, below) > 0)
		scene->bases[part->piece] = top;
}

void
merge_parts(Tabletop *scene)
{
	ScratchMark mark = scratch_mark();
	bool *stale =
		memset(scratch_alloc(scene->pieces.count, sizeof(bool)), true, scene->pieces.count);

	for (uint32_t piece = 0; piece < scene->pieces.count; piece++)
		scene->bodies[piece] = scene->pieces.area[piece] >= MIN_BODY_PIXELS;
	join_neighbours(scene);
	for (const Overlap *pair = scene->overlaps; pair < scene->overlaps + scene->overlap_count;
		 pair++)
		contact_between(scene, pair->a, pair->b)->sums[OVER]++;

	Part **parts = survey_parts(scene);

	gather_contacts(scene);
	for (int round = 0; round < MOST_ROUNDS; round++)
	{
		for (Contact *each = scene->contacts; each < scene->contacts + scene->contact_count;
			 each++, check_interrupts())
			if (stale[each->a] || stale[each->b])
				each->rank = judge_contact(scene, parts, each);
		rank_contacts(scene);
		if (!merge_surest(scene, parts, stale))
			break;
		gather_contacts(scene);
	}
	for (const Contact *each = scene->contacts; each < scene->contacts + scene->contact_count;
		 each++)
		if (parts[each->a] && parts[each->b] && each->sums[NEAR] + each->sums[SEAM] > 0)
		{
			note_base(scene, parts[each->a], parts[each->b]);
			note_base(scene, parts[each->b], parts[each->a]);
		}
	scratch_release(mark);
}
