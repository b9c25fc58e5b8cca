/*
 * Fits the nets of src/segment/merging.c and box.c on simulated scenes, and writes their weights.
 * In every other round parts merge only where that is right, and in the rest as the present weights
 * have it, so that the net also meets its own mistakes. After a change of clues, run it twice.
 *
 *   make build/eval/segment_weights && build/eval/segment_weights [ROUNDS]
 */
#include <stdlib.h>

#include "base/standalone.h"
#include "lib/clutter.h"
#include "lib/lessons.h"
#include "segment/box.h"
#include "segment/merging.h"
#include "segment/standing.h"
#include "sensor/noise.h"

#define MOST_OWNERS 24

/* In each round, beside one scene of each kind of stock. */
static const int staged_scenes[STAGINGS] = {[LONE_SHAPE] = 8,
											[GROCERIES_IN_BIN] = 2,
											[GROCERIES_TOUCHING] = 6,
											[GROCERIES_APART] = 2,
											[SHAPES_APART] = 8};

static Lessons pairs = {PAIR_CLUES}, boxes = {BOX_CLUES};
static const Simulation *truth;
static bool guided;

/* Of each piece, the pixels of the background and then of each object. */
static uint32_t (*holdings)[MOST_OWNERS];

/* The owner of most of a set. Writes its area. */
static int
main_owner(const Tabletop *scene, uint32_t set, double *area)
{
	uint32_t sums[MOST_OWNERS] = {0};
	int best = 0;

	for (uint32_t piece = set; piece < scene->pieces.count; piece++)
		for (int i = 0; i < MOST_OWNERS && set_of(scene, piece) == set; i++)
			sums[i] += holdings[piece][i];
	*area = 0;
	for (int i = 0; i < MOST_OWNERS; i++)
	{
		best = sums[i] > sums[best] ? i : best;
		*area += sums[i];
	}
	return best;
}

static float
tutor(const Tabletop *scene, const Contact *contact, const float *clues)
{
	const Pieces *pieces = &scene->pieces;
	double areas[2];

	if (!holdings)
	{
		holdings = mem_zero(pieces->count, sizeof(*holdings));
		for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
			for (int x = span->left; x < span->right; x++)
				holdings[span->piece][1 + truth->owners[span->y * scene->frame->width + x]]++;
	}

	bool same =
		main_owner(scene, contact->a, &areas[0]) == main_owner(scene, contact->b, &areas[1]);

	/* A mistake with a large part costs more. */
	lessons_add(&pairs, clues, same, fmin(sqrt(fmin(areas[0], areas[1]) / 600), 2));
	if (!guided)
		return pair_odds(clues);
	return same ? 100 + pair_odds(clues) : -INFINITY;
}

static void
learn_box(const Simulation *scene, int object, Cut cut, Rng *rng)
{
	PixelBox box;
	DepthImage crop = cut_from_scene(scene, object, cut, rng, &box);
	Lens lens = depth_lens(&crop);

	if (!is_plain_box(&crop.distance))
		return;

	BoxContents contents =
		box_contents(&crop.distance, &lens, estimate_noise(&crop.distance, &lens));
	const Pieces *pieces = &contents.pieces;
	double *owned = scratch_zero(pieces->count, sizeof(double));

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
		for (int x = span->left; x < span->right; x++)
			owned[span->piece] +=
				scene->owners[(box.top + span->y) * scene->frame.distance.width + box.left + x] ==
				object;

	/* A piece counts by its area. Of the many small ones, a few stand for the rest. */
	for (uint32_t piece = 0; piece < pieces->count; piece++)
	{
		double importance = 8 * (double) pieces->area[piece] / (double) image_area(&crop.distance);

		if (importance > rng_between(rng, 0, 0.2))
			lessons_add(&boxes, contents.clues[piece], owned[piece] / pieces->area[piece],
						fmax(importance, 0.2));
	}
}

static void
learn_boxes(const Simulation *scene, Rng *rng)
{
	for (int object = 0; object < scene->count; object++)
		for (Cut cut = 0; cut < CUTS && is_worth_cutting(scene, object); cut++)
		{
			ScratchMark mark = scratch_mark();

			learn_box(scene, object, cut, rng);
			scratch_release(mark);
		}
}

static void
learn_from(Simulation simulation)
{
	Tabletop scene = {
		.frame = &simulation.frame.distance, .lens = depth_lens(&simulation.frame), .tutor = tutor};
	Settings settings = {0};

	truth = &simulation;
	holdings = NULL;
	settings_resolve(&settings, &(Settings){0}, object_options);
	scene.noise = estimate_noise(scene.frame, &scene.lens);
	if (find_support(scene.frame, &scene.lens, scene.noise, &scene.support))
		group_standing(&scene, &settings);
	truth = NULL;
	learn_boxes(&simulation, &(Rng){pairs.count});
}

int
main(int argc, char **argv)
{
	uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 100;
	float weights[NET_WEIGHTS(PAIR_CLUES)];

	for (uint64_t round = 0; round < rounds; round++, standalone_reset())
	{
		Stock stock = random_stock(&(Rng){round});

		guided = round % 2 == 0;
		for (int kind = 0; kind < SCENE_KINDS; kind++)
		{
			Simulation scene = stock_scene(&stock, kind, round * SCENE_KINDS + kind);

			learn_from(scene);
			learn_from(halved_scene(&scene));
		}
		for (int staging = 0, first = 0; staging < STAGINGS; first += staged_scenes[staging++])
			for (int i = 0; i < staged_scenes[staging]; i++)
				learn_from(staged_scene(staging, 10000 + 16 * round + first + i));
	}
	lessons_fit(&pairs, weights);
	write_weights("src/segment/pair_weights.inc", weights, NET_WEIGHTS(PAIR_CLUES));
	lessons_fit(&boxes, weights);
	write_weights("src/segment/box_weights.inc", weights, NET_WEIGHTS(BOX_CLUES));
	return 0;
}
