/*
 * locate_weights SCENES SEED [FOLDER]: runs locate() on simulated scenes, and prints how it does.
 * It then fits the weights of the score to the rows of any score, and prints them in the form
 * of src/locate/weights.inc. The weights steer the search, so fit them again until they settle.
 * That file holds the mean of two runs of 120 scenes, with the seeds 8 and 9.
 *
 * Each few scenes have a library of their own, of generated meshes. With a folder, the library is
 * the mesh files in it, in millimetres.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/standalone.h"
#include "formats/mesh/files.h"
#include "locate/locate.h"
#include "support/libraries.h"

#define SCENES_PER_LIBRARY 4
#define LIBRARY_MESHES 16
#define MOST_MESHES 1000

/* Mean distances from the true surface, in diameters. Poses between the two teach nothing. */
#define SURELY_RIGHT 0.035
#define RIGHT 0.1

#define RIDGE 0.05
#define NEWTON_STEPS 30

typedef struct Example
{
	float clues[CLUE_COUNT];
	bool right;
} Example;

typedef struct Counts
{
	int objects[2], found[2], checked[2]; /* mostly hidden, and mostly visible */
	int scenes, wrong, absent_scenes, absent_rows;
	double seconds;
} Counts;

static Example *examples;
static size_t example_count;

static int
read_folder(const char *folder, Mesh *meshes)
{
	glob_t paths;
	int count = 0;

	if (glob(text_printf("%s/*.ply", folder), 0, NULL, &paths) != 0)
		fail(BAD_ARGUMENT, "%s holds no PLY files", folder);
	for (; count < MIN((int) paths.gl_pathc, MOST_MESHES); count++)
	{
		FILE *file = fopen(paths.gl_pathv[count], "rb");
		Writer bytes = {0};

		for (int c; file && (c = getc(file)) != EOF;)
			write_raw(&bytes, &(uint8_t){(uint8_t) c}, 1);
		if (!file || fclose(file) != 0)
			fail(BAD_ARGUMENT, "cannot read %s", paths.gl_pathv[count]);
		meshes[count] = mesh_read(writer_bytes(&bytes), "ply");
		meshes[count].unit = "mm";
	}
	globfree(&paths);
	return count;
}

/* How far a pose is from the nearest true one of its mesh. */
static double
least_error(const Locator *locator, const Simulation *scene, const Found *found, int only)
{
	double least = INFINITY;

	for (int i = 0; i < scene->count; i++)
		if (scene->objects[i].mesh == found->item && (only < 0 || only == i))
			least = fmin(least, pose_error(&locator->items[found->item], &found->pose,
										   &scene->objects[i].pose));
	return least;
}

static bool
is_among(const Locator *locator, const Simulation *scene, int object, const Found *found, int count)
{
	for (int i = 0; i < count; i++)
		if (least_error(locator, scene, &found[i], object) < RIGHT)
			return true;
	return false;
}

static void
add_examples(const Locator *locator, const Simulation *scene, const Findings *findings)
{
	examples = realloc(examples, (example_count + findings->count + 1) * sizeof(Example));
	for (const Found *found = findings->found; found < findings->found + findings->count; found++)
	{
		double error = least_error(locator, scene, found, -1);

		if (found->verdict.count == 0 || (error > SURELY_RIGHT && error < RIGHT))
			continue;
		memcpy(examples[example_count].clues, found->verdict.clues, sizeof(examples->clues));
		examples[example_count++].right = error < RIGHT;
	}
}

/* If `absent`, the meshes in the scene are not the locator's. */
static void
run_scene(const Locator *locator, Simulation *scene, bool absent, Counts *counts)
{
	Settings all = {0};
	double least_score = strtod(option_find(locate_options, "min_score")->fallback, NULL);

	settings_put(&all, "min_score", "0.0001");

	clock_t start = clock();
	Findings findings = locate(locator, &scene->frame, &all);

	counts->seconds += (double) (clock() - start) / CLOCKS_PER_SEC;
	for (int i = 0; absent && i < scene->count; i++)
		scene->objects[i].mesh = -1;
	add_examples(locator, scene, &findings);
	while (findings.count > 0 && findings.found[findings.count - 1].score < least_score)
		findings.count--;
	for (int i = 0; i < scene->count; i++)
	{
		int kind = scene->objects[i].visible >= 0.7;

		if (scene->objects[i].mesh < 0 || scene->objects[i].visible < 0.1)
			continue;
		counts->objects[kind]++;
		counts->found[kind] += is_among(locator, scene, i, findings.found, findings.count);
		counts->checked[kind] +=
			is_among(locator, scene, i, findings.checked, findings.checked_count);
	}
	for (int i = 0; i < findings.count; i++)
		*(absent ? &counts->absent_rows : &counts->wrong) +=
			least_error(locator, scene, &findings.found[i], -1) >= RIGHT;
	++*(absent ? &counts->absent_scenes : &counts->scenes);
}

/* One step of Newton's method on the logistic loss. */
static void
improve_weights(double *weights)
{
	double m[CLUE_COUNT][CLUE_COUNT + 1] = {0};

	for (const Example *each = examples; each < examples + example_count; each++)
	{
		double odds = 0;

		for (int k = 0; k < CLUE_COUNT; k++)
			odds += weights[k] * each->clues[k];

		double p = 1 / (1 + exp(-odds));

		for (int r = 0; r < CLUE_COUNT; r++)
		{
			for (int c = 0; c < CLUE_COUNT; c++)
				m[r][c] += p * (1 - p) * each->clues[r] * each->clues[c];
			m[r][CLUE_COUNT] += (each->right - p) * each->clues[r];
		}
	}
	for (int r = 1; r < CLUE_COUNT; r++)
	{
		m[r][r] += RIDGE;
		m[r][CLUE_COUNT] -= RIDGE * weights[r];
	}
	for (int pivot = 0; pivot < CLUE_COUNT; pivot++)
		for (int r = 0; r < CLUE_COUNT; r++)
			for (int c = CLUE_COUNT; c >= pivot && r != pivot; c--)
				m[r][c] -= m[r][pivot] / m[pivot][pivot] * m[pivot][c];
	for (int r = 0; r < CLUE_COUNT; r++)
		weights[r] += m[r][CLUE_COUNT] / m[r][r];
}

static void
print_counts(const char *layout, const Counts *counts)
{
	for (int kind = 1; kind >= 0; kind--)
		printf("%-5s %s: %3d of %3d found, %3d checked;  ", kind ? layout : "",
			   kind ? "70% visible" : "10% to 70%", counts->found[kind], counts->objects[kind],
			   counts->checked[kind]);
	printf("a frame: %.2f wrong, %.2f of absent meshes, %.0f ms\n",
		   (double) counts->wrong / MAX(counts->scenes, 1),
		   (double) counts->absent_rows / MAX(counts->absent_scenes, 1),
		   1000 * counts->seconds / MAX(counts->scenes + counts->absent_scenes, 1));
}

int
main(int argc, char **argv)
{
	static const char *const layouts[] = {"table", "pile", "bin"};
	static Mesh meshes[MOST_MESHES], others[LIBRARY_MESHES];
	Counts counts[COUNT_OF(layouts)] = {0};
	double weights[CLUE_COUNT] = {0};
	const Locator *locator = NULL;
	int count = 0;

	if (argc < 3)
		fail(BAD_ARGUMENT, "usage: locate_weights SCENES SEED [FOLDER]");
	for (long i = 0, scenes = strtol(argv[1], NULL, 10); i < scenes; i++)
	{
		uint64_t seed = strtoull(argv[2], NULL, 10) * 1000000 + (uint64_t) i;
		Settings given = {0};
		Rng rng = {seed};

		if (argc > 3 ? i == 0 : i % (SCENES_PER_LIBRARY + 1) == 0)
		{
			standalone_reset();
			generate_library(seed, 0, LIBRARY_MESHES, meshes);
			generate_library(seed, LIBRARY_MESHES, LIBRARY_MESHES, others);
			count = argc > 3 ? read_folder(argv[3], meshes) : LIBRARY_MESHES;
			locator = locator_of(meshes, count);
		}

		ScratchMark mark = scratch_mark();
		bool absent = i % (SCENES_PER_LIBRARY + 1) == SCENES_PER_LIBRARY;

		settings_put(&given, "layout", layouts[i % 3]);
		settings_put(&given, "camera", i % 2 ? "stereo" : "structured");
		settings_put_number(&given, "clutter", (double) rng_below(&rng, 7));
		settings_put_number(&given, "objects", 2 + (double) rng_below(&rng, 6));
		settings_put_number(&given, "fx", rng_between(&rng, 500, 1000));

		Simulation scene = absent ? simulate_imperfect(others, LIBRARY_MESHES, seed, &given)
								  : simulate_imperfect(meshes, count, seed, &given);

		run_scene(locator, &scene, absent, &counts[i % 3]);
		scratch_release(mark);
	}
	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		print_counts(layouts[i], &counts[i]);
	for (int step = 0; step < NEWTON_STEPS; step++)
		improve_weights(weights);
	for (int k = 0; k < CLUE_COUNT; k++)
		printf("%.3fF,%c", weights[k], k + 1 < CLUE_COUNT ? ' ' : '\n');
	return 0;
}
