/*
 * locate_scenes SCENES SEED [OPTION=VALUE...]: runs locate() on simulated scenes, and prints how
 * many objects get through each stage of the search.
 *
 *   library=generated  each five scenes have 16 generated meshes, which the fifth does not hold
 *   library=varied     the same with packages, plates and machine parts too, and harsher cameras
 *   library=FOLDER     its PLY files, in millimetres
 *   decoys=N           adds so many meshes to the locator, which are in no scene
 *   examples=FILE      writes the clues of right and wrong poses there, for locate_weights
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/standalone.h"
#include "formats/mesh/files.h"
#include "locate_examples.h"
#include "support/libraries.h"

#define SCENES_PER_LIBRARY 5
#define LIBRARY_MESHES 16
#define CROWD 18 /* more clutter, which also makes each object small in the frame */
#define MOST_OBJECTS 64
#define MOST_DECOYS 500

/* Mean distances from the true surface, in diameters. Poses between the two teach nothing. */
#define RIGHT 0.1
static const double surely_right[] = {[STAGE_PROPOSED] = 0.035,
									  [STAGE_REFINED] = 0.03,
									  [STAGE_CHECKED] = 0.03,
									  [STAGE_SCORED] = 0.03};

/* A score should be true of rows, so those count more than the poses that lose to them. */
#define ROW_COPIES 5
#define LEAST_ROW "0.001"

/* Of the wrong guesses before refinement, one in so many is written. */
#define WRONG_PROPOSALS_THINNED 30

#define FEW_POINTS 24 /* at which a guess's distance from the true surface is measured */
#define FOUND STAGE_SCORED

static const Option options[] = {
	{"library", OPTION_TEXT, "generated"},
	{"decoys", OPTION_INTEGER, "0", 0, MOST_DECOYS},
	{"examples", OPTION_TEXT, ""},
	{0},
};

typedef struct Library
{
	int count;
	Mesh meshes[MAX_LOCATOR_MESHES], absent[LIBRARY_MESHES];
	bool plates;
	const Locator *locator;
	SurfaceTree *trees[MAX_LOCATOR_MESHES];
} Library;

typedef struct Counts
{
	int objects[2], reached[2][FOUND + 1]; /* mostly hidden, and mostly visible */
	int scenes, wrong, absent_scenes, absent_rows;
	double seconds;
} Counts;

/* What the watcher works with. */
static Library library;
static Simulation scene;
static bool reached[MOST_OBJECTS][FOUND + 1], settled[MOST_OBJECTS];
static FILE *examples;

static void
read_folder(const char *folder)
{
	glob_t paths;

	if (glob(text_printf("%s/*.ply", folder), 0, NULL, &paths) != 0)
		fail(BAD_ARGUMENT, "%s holds no PLY files", folder);
	library.count = MIN((int) paths.gl_pathc, MAX_LOCATOR_MESHES - MOST_DECOYS);
	for (int i = 0; i < library.count; i++)
	{
		FILE *file = fopen(paths.gl_pathv[i], "rb");
		Writer bytes = {0};

		for (int c; file && (c = getc(file)) != EOF;)
			write_raw(&bytes, &(uint8_t){(uint8_t) c}, 1);
		if (!file || fclose(file) != 0)
			fail(BAD_ARGUMENT, "cannot read %s", paths.gl_pathv[i]);
		library.meshes[i] = mesh_read(writer_bytes(&bytes), "ply");
		library.meshes[i].unit = "mm";
	}
	globfree(&paths);
}

/* Turns a generated library into one of a shop, of a factory's bins or of a workshop; or not. */
static void
vary_library(uint64_t seed)
{
	static const int sizes[] = {1, 3, 6, 10, LIBRARY_MESHES, LIBRARY_MESHES, LIBRARY_MESHES};
	Rng rng = {~seed};
	size_t style = rng_below(&rng, 7);

	library.plates = style == 2 || style == 3;
	library.count =
		library.plates ? 2 + (int) rng_below(&rng, 7) : sizes[rng_below(&rng, COUNT_OF(sizes))];
	for (int i = 0; i < library.count; i++)
		if (style < 2 && i % 2)
			library.meshes[i] = generate_package(rng_next(&rng));
		else if (library.plates)
			library.meshes[i] =
				generate_plate(seed * 100 + (uint64_t) (i - (i % 3 == 1)), i % 3 == 1);
		else if (style == 4)
			library.meshes[i] = generate_machine_part(rng_next(&rng));
	for (int i = 0; i < LIBRARY_MESHES; i += 4)
		library.absent[i] =
			i % 8 ? generate_plate(rng_next(&rng), false) : generate_package(rng_next(&rng));
}

static void
make_library(const char *kind, int decoys, uint64_t seed)
{
	standalone_reset();
	library.count = LIBRARY_MESHES;
	library.plates = false;
	generate_library(seed, 0, LIBRARY_MESHES, library.meshes);
	generate_library(seed, LIBRARY_MESHES, LIBRARY_MESHES, library.absent);
	if (strcmp(kind, "varied") == 0)
	{
		vary_library(seed);
		decoys += seed % 7 == 0 ? 2 * LIBRARY_MESHES : 0;
	}
	else if (strcmp(kind, "generated") != 0)
		read_folder(kind);
	generate_library(seed, 2 * LIBRARY_MESHES, decoys, library.meshes + library.count);
	library.locator = locator_of(library.meshes, library.count + decoys);
	for (int i = 0; i < library.count; i++)
		library.trees[i] = surface_tree_create(&library.locator->items[i].mesh);
}

static void
make_scene(int number, uint64_t seed, const char *layout, bool varied, bool absent)
{
	Settings given = {0};
	Rng rng = {seed};
	size_t clutter = rng_below(&rng, library.plates ? 3 : varied ? 10 : 7);
	size_t objects = 2 + rng_below(&rng, library.plates ? 11 : varied ? 9 : 6);
	bool crowded = varied && !library.plates && rng_below(&rng, 5) == 0;
	bool stereo = number % 2 || (library.plates && number % 4);

	settings_put(&given, "layout", layout);
	settings_put(&given, "camera", stereo ? "stereo" : "structured");
	settings_put_number(&given, "clutter", (double) (crowded ? clutter + CROWD : clutter));
	settings_put_number(&given, "objects", (double) objects);
	settings_put_number(&given, "fx", rng_between(&rng, 500, 1000));
	if (varied && rng_below(&rng, 12) == 0)
		settings_put(&given, "camera", "exact");
	scene = absent ? simulate_imperfect(library.absent, LIBRARY_MESHES, seed, &given)
				   : simulate_imperfect(library.meshes, library.count, seed, &given);
	if (varied && rng_below(&rng, 2))
		wear_frame(&scene.frame, stereo, &rng);
	for (int i = 0; absent && i < scene.count; i++)
		scene.objects[i].mesh = -1;
}

/* Returns the true object of its mesh that a pose is nearest to, and writes how near. */
static int
nearest_object(int item, const Motion *pose, int points, double *least)
{
	int nearest = -1;

	*least = INFINITY;
	for (int i = 0; i < scene.count; i++)
	{
		double error = scene.objects[i].mesh != item
						   ? INFINITY
						   : pose_error_on(library.trees[item], &library.locator->items[item], pose,
										   &scene.objects[i].pose, points);

		nearest = error < *least ? i : nearest;
		*least = fmin(*least, error);
	}
	return nearest;
}

static void
write_example(const Example *example)
{
	if (examples && fwrite(example, sizeof(*example), 1, examples) != 1)
		fail(BAD_ARGUMENT, "cannot write the examples");
}

/* To the ranking, a pose of an object that is found already is as good as a wrong one. */
static void
watch(Stage stage, const Guess *guess, const float *clues)
{
	static unsigned wrong_proposals;
	double error;
	int object = nearest_object(guess->item, &guess->pose, FEW_POINTS, &error);
	Example example = {stage, error < surely_right[stage]};

	memcpy(example.clues, clues,
		   (stage >= STAGE_CHECKED ? CLUE_COUNT : GLANCE_CLUES) * sizeof(float));
	if (example.right && stage < FOUND)
		reached[object][stage] = true;
	if (example.right && stage == STAGE_CHECKED)
		settled[object] |=
			error < surely_right[stage] / 2 && weigh_clues(&judges[CHECKING], clues) > 2;
	if (stage < STAGE_CHECKED && error < RIGHT && settled[object])
		example.right = false;
	else if (error < RIGHT && !example.right)
		return;
	if (stage != STAGE_PROPOSED || example.right ||
		wrong_proposals++ % WRONG_PROPOSALS_THINNED == 0)
		write_example(&example);
}

static void
write_row(const Found *found, bool right)
{
	Example example = {STAGE_SCORED, right};

	memcpy(example.clues, found->clues, sizeof(example.clues));
	for (int copy = 0; copy < ROW_COPIES; copy++)
		write_example(&example);
}

static void
run_scene(bool absent, Counts *counts)
{
	clock_t start = clock();
	Settings given = {0};
	double least_score = strtod(option_find(locate_options, "min_score")->fallback, NULL);

	memset(reached, 0, sizeof(reached));
	memset(settled, 0, sizeof(settled));
	settings_put(&given, "min_score", LEAST_ROW);

	Findings findings = locate(library.locator, &scene.frame, &given);

	counts->seconds += (double) (clock() - start) / CLOCKS_PER_SEC;
	for (const Found *found = findings.found; found < findings.found + findings.count; found++)
	{
		double error;
		int object = nearest_object(found->item, &found->pose, ERROR_POINTS, &error);

		write_row(found, error < RIGHT);
		if (found->score < least_score)
			continue;
		if (error < RIGHT)
			reached[object][FOUND] = true;
		else
			++*(absent ? &counts->absent_rows : &counts->wrong);
	}
	for (int i = 0; i < scene.count; i++)
	{
		int kind = scene.objects[i].visible >= 0.7;

		if (scene.objects[i].mesh < 0 || scene.objects[i].visible < 0.1)
			continue;
		counts->objects[kind]++;
		for (int stage = 0; stage <= FOUND; stage++)
			counts->reached[kind][stage] += reached[i][stage];
	}
	++*(absent ? &counts->absent_scenes : &counts->scenes);
}

static void
print_counts(const char *layout, const Counts *counts)
{
	printf("%-6s", layout);
	for (int kind = 1; kind >= 0; kind--)
		printf(" | %7d %8d %7d %7d %5d", counts->objects[kind], counts->reached[kind][0],
			   counts->reached[kind][1], counts->reached[kind][2], counts->reached[kind][FOUND]);
	printf(" | %5.2f %6.2f %4.0f\n", (double) counts->wrong / MAX(counts->scenes, 1),
		   (double) counts->absent_rows / MAX(counts->absent_scenes, 1),
		   1000 * counts->seconds / MAX(counts->scenes + counts->absent_scenes, 1));
}

static void
add_counts(Counts *sum, const Counts *counts)
{
	for (int kind = 0; kind < 2; kind++)
	{
		sum->objects[kind] += counts->objects[kind];
		for (int stage = 0; stage <= FOUND; stage++)
			sum->reached[kind][stage] += counts->reached[kind][stage];
	}
	sum->scenes += counts->scenes;
	sum->wrong += counts->wrong;
	sum->absent_scenes += counts->absent_scenes;
	sum->absent_rows += counts->absent_rows;
	sum->seconds += counts->seconds;
}

int
main(int argc, char **argv)
{
	static const char *const layouts[] = {"table", "pile", "bin"};
	Counts counts[COUNT_OF(layouts)] = {0}, all = {0};
	static Settings given, settings;

	if (argc < 3)
		fail(BAD_ARGUMENT, "usage: locate_scenes SCENES SEED [OPTION=VALUE...]");
	for (int i = 3; i < argc; i++)
		settings_suggest(&given, argv[i]);
	settings_resolve(&settings, &given, options);

	char *kind = strdup(setting_text(&settings, "library"));
	const char *path = setting_text(&settings, "examples");
	int decoys = setting_int(&settings, "decoys");
	bool varied = strcmp(kind, "varied") == 0, fixed = !varied && strcmp(kind, "generated") != 0;

	if (*path && !(examples = fopen(path, "wb")))
		fail(BAD_ARGUMENT, "cannot write %s", path);
	locate_watcher = watch;
	for (int i = 0, scenes = (int) strtol(argv[1], NULL, 10); i < scenes; i++)
	{
		uint64_t seed = strtoull(argv[2], NULL, 10) * 1000000 + (uint64_t) i;
		bool absent = i % SCENES_PER_LIBRARY == SCENES_PER_LIBRARY - 1;

		if (fixed ? i == 0 : i % SCENES_PER_LIBRARY == 0)
			make_library(kind, decoys, seed);

		ScratchMark mark = scratch_mark();
		int layout = library.plates && i % 3 == 0 ? 2 : i % 3;

		make_scene(i, seed, layouts[layout], varied, absent);
		run_scene(absent, &counts[layout]);
		scratch_release(mark);
	}
	printf("%6s | %-38s | %-38s | a frame\n%6s", "", "70% visible or more", "10% to 70% visible",
		   "");
	printf(" | objects proposed refined checked found | objects proposed refined checked found"
		   " | wrong absent   ms\n");
	for (size_t i = 0; i < COUNT_OF(layouts); i++)
	{
		print_counts(layouts[i], &counts[i]);
		add_counts(&all, &counts[i]);
	}
	print_counts("all", &all);
	free(kind);
	return examples && fclose(examples) != 0;
}
