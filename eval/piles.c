/*
 * How many things depth_objects() finds in simulated scenes, at an intersection over union of 0.7,
 * with and without splitting. segment_weights.c learns from other seeds of the same kinds.
 *
 *   make build/eval/piles && build/eval/piles [SCENES [FIRST_SEED]]
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/standalone.h"
#include "lib/clutter.h"
#include "support/tabletop.h"

typedef struct Tally
{
	int things, found[2], rows;
} Tally;

typedef struct Call
{
	const DepthImage *frame;
	Settings settings;
	SceneObject *objects;
	int count;
} Call;

static void
find_objects(void *arg)
{
	Call *call = arg;

	call->count = depth_objects(call->frame, &call->settings, &call->objects);
}

static void
tally_scene(const Simulation *scene, Tally *tally)
{
	size_t area = image_area(&scene->frame.distance);
	Staged stage = {.labels = scratch_alloc(area, 1)};

	for (size_t i = 0; i < area; i++)
		stage.labels[i] = (uint8_t) (scene->owners[i] + 1);
	for (int split = 0; split < 2; split++)
	{
		Call call = {&scene->frame};

		/* A crowd may hide the table, and then nothing is found. */
		settings_put(&call.settings, "split", split == 1 ? "true" : "false");
		(void) attempt(find_objects, &call, &(Failure){0});
		tally->rows += split * call.count;
		for (int thing = 1; thing <= scene->count; thing++)
		{
			double overlap = stage_overlap(&stage, &scene->frame, thing, call.objects, call.count);

			tally->things += split == 0 && !isnan(overlap);
			tally->found[split] += overlap >= 0.7;
		}
	}
}

int
main(int argc, char **argv)
{
	static const char *const names[STAGINGS + SCENE_KINDS / 2 + 1] = {
		"groceries, touching or stacked",
		"groceries, apart",
		"any generated shape, apart",
		"one shape, up to 35 cm long",
		"groceries and their bin",
		"any shapes, close on a table",
		"a crowded table",
		"a pile",
		"a bin",
		"those four, at half the size"};
	uint64_t scenes = argc > 1 ? strtoull(argv[1], NULL, 10) : 100;
	uint64_t first = argc > 2 ? strtoull(argv[2], NULL, 10) : 3000;
	Tally tallies[COUNT_OF(names)] = {0};

	for (uint64_t seed = first; seed < first + scenes; seed++, standalone_reset())
	{
		for (Staging staging = 0; staging < STAGINGS; staging++)
		{
			Simulation scene = staged_scene(staging, seed);

			tally_scene(&scene, &tallies[staging]);
		}
		if (seed % 10 != 0)
			continue;

		Stock stock = random_stock(&(Rng){seed});

		for (int kind = 0; kind < SCENE_KINDS; kind++)
		{
			Simulation scene = stock_scene(&stock, kind, seed * SCENE_KINDS + kind);

			tally_scene(&scene, &tallies[STAGINGS + kind / 2]);
			scene = halved_scene(&scene);
			tally_scene(&scene, &tallies[COUNT_OF(names) - 1]);
		}
	}
	printf("%-32s %6s %8s %6s %6s\n", "", "things", "unsplit", "split", "rows");
	for (size_t i = 0; i < COUNT_OF(names); i++)
		printf("%-32s %6d %8d %6d %6d\n", names[i], tallies[i].things, tallies[i].found[0],
			   tallies[i].found[1], tallies[i].rows);
	return 0;
}
