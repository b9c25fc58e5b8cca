/*
 * How well geometry alone names simulated crops among 12 meshes, and tells them from strangers.
 * confirm_weights.c learns from other seeds.
 *
 *   make build/eval/confirm_crops && build/eval/confirm_crops [ROUNDS [FIRST_SEED]]
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/standalone.h"
#include "confirm/lay.h"
#include "geometry/quantile.h"
#include "lib/clutter.h"

#define MOST_CROPS 10000

typedef enum Subject
{
	WHOLE, /* 70% visible or more */
	HIDDEN,
	STRANGE,
	SUBJECTS
} Subject;

static struct
{
	size_t crops, named, familiar;
	float odds[MOST_CROPS]; /* of the best label */
} tallies[CUTS][SUBJECTS];

static void
try_crop(const Likeness *likenesses, const DepthImage *crop, const Placed *object, Cut cut)
{
	bool known = object->mesh >= 0 && object->mesh < KNOWN_SHAPES;
	Subject subject = !known ? STRANGE : object->visible >= 0.7 ? WHOLE : HIDDEN;
	Isolation isolation = depth_isolate(crop);
	double odds[KNOWN_SHAPES] = {NO_FIT.odds};
	Glimpse glimpse;
	int best = 0;

	if (glimpse_create(&isolation, &glimpse))
	{
		for (int i = 0; i < KNOWN_SHAPES; i++)
		{
			odds[i] = lay_glimpse(&glimpse, &likenesses[i], likenesses[i].radius).odds;
			best = odds[i] > odds[best] ? i : best;
		}
		tallies[cut][subject].named += best == object->mesh;
	}
	tallies[cut][subject].familiar += odds[best] >= FAMILIAR_ODDS;
	tallies[cut][subject].odds[tallies[cut][subject].crops++ % MOST_CROPS] = (float) odds[best];
}

static void
run_round(uint64_t seed)
{
	Rng rng = {seed};
	Stock stock = random_stock(&rng);
	Likeness likenesses[KNOWN_SHAPES];

	stock_likenesses(&stock, likenesses);
	for (int kind = 0; kind < SCENE_KINDS; kind++)
	{
		Simulation scene = stock_scene(&stock, kind, seed * SCENE_KINDS + kind);

		for (int object = 0; object < scene.count; object++)
			for (Cut cut = 0; cut < CUTS && is_worth_cutting(&scene, object); cut++)
			{
				ScratchMark mark = scratch_mark();
				DepthImage crop = cut_from_scene(&scene, object, cut, &rng, &(PixelBox){0});

				try_crop(likenesses, &crop, &scene.objects[object], cut);
				scratch_release(mark);
			}
	}
}

int
main(int argc, char **argv)
{
	static const char *const cuts[CUTS] = {"exact", "wide", "box"};
	static const char *const subjects[SUBJECTS] = {"70%+", "40-70%", "strangers"};
	uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 10;
	uint64_t first = argc > 2 ? strtoull(argv[2], NULL, 10) : 3000;

	for (uint64_t seed = first; seed < first + rounds; seed++, standalone_reset())
		run_round(seed);
	puts("crop   visible    crops  named  familiar  log odds at 5%, 10%, 90%, 95%");
	for (Cut cut = 0; cut < CUTS; cut++)
		for (Subject subject = 0; subject < SUBJECTS; subject++)
		{
			size_t count = MIN(tallies[cut][subject].crops, MOST_CROPS);

			printf("%-6s %-9s %6zu %6zu %9zu ", cuts[cut], subjects[subject],
				   tallies[cut][subject].crops, tallies[cut][subject].named,
				   tallies[cut][subject].familiar);
			for (int i = 0; i < 4 && count > 0; i++)
				printf(" %6.2f", quantile(tallies[cut][subject].odds, count,
										  0.05 * (i < 2 ? i + 1 : i + 16)));
			putchar('\n');
		}
	return 0;
}
