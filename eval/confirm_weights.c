/*
 * Fits the net of src/confirm/judge.c, and writes its weights. Each round draws a stock of shapes,
 * simulates scenes of them, and lays each object's crops on its own shape and on some others, both
 * meshes and scans. The present weights choose among a shape's poses, so after a change of clues,
 * run it twice. confirm_crops.c measures the result.
 *
 *   make build/eval/confirm_weights && build/eval/confirm_weights [ROUNDS]
 */
#include <stdlib.h>

#include "base/standalone.h"
#include "confirm/lay.h"
#include "lib/clutter.h"
#include "lib/lessons.h"

/* The chances that a crop is laid on a given wrong mesh, and on any at a free size. */
#define WRONG_TRIED 0.4
#define FREE_TRIED 0.3

#define MOST_SCANS 64

static Lessons lessons = {FIT_CLUES};

typedef struct Round
{
	Rng rng;
	Likeness meshes[KNOWN_SHAPES];
	int scan_count;
	Likeness scans[MOST_SCANS]; /* of the objects in earlier scenes */
} Round;

static void
learn_fit(const Glimpse *glimpse, const Likeness *likeness, bool free_size, int label,
		  double importance)
{
	Fit fit = lay_glimpse(glimpse, likeness, free_size ? 0 : likeness->radius);

	if (fit.odds > NO_FIT.odds)
		lessons_add(&lessons, fit.clues, likeness->label == label, importance);
}

/* The label is that of no shape for a stranger. */
static void
learn_crop(Round *round, const DepthImage *crop, int label)
{
	Isolation isolation = depth_isolate(crop);
	bool free_size = rng_uniform(&round->rng) < FREE_TRIED;
	Glimpse glimpse;

	if (depth_data_box(crop).right == 0 || !glimpse_create(&isolation, &glimpse))
		return;
	for (const Likeness *each = round->meshes; each < round->meshes + KNOWN_SHAPES; each++)
		if (each->label == label || rng_uniform(&round->rng) < WRONG_TRIED)
			learn_fit(&glimpse, each, free_size, label, each->label == label ? 1 : 1 / WRONG_TRIED);
	for (const Likeness *each = round->scans; each < round->scans + round->scan_count && !free_size;
		 each++)
		if (rng_uniform(&round->rng) < (each->label == label ? 0.5 : 0.05))
			learn_fit(&glimpse, each, false, label, each->label == label ? 1 : 3);
}

/* The simulated cameras' noise is smooth. A time-of-flight camera's is not. */
static void
add_white_noise(DepthImage *crop, double pixel_widths, Rng *rng)
{
	for (float *z = crop->distance.pixels; z < crop->distance.pixels + image_area(&crop->distance);
		 z++)
		*z *= (float) (1 + pixel_widths * rng_normal(rng) / crop->fx);
}

/* What a segmenter returns by mistake: a piece of a table or a wall, with any outline. */
static DepthImage
bare_patch(Rng *rng)
{
	int width = (int) rng_between(rng, 40, 160),
		height = (int) (width * rng_between(rng, 0.5, 1.3));
	DepthImage patch = {scratch_image(width, height), PROJECTION_PERSPECTIVE, .fx = 600, .fy = 600};
	double distance = rng_between(rng, 0.5, 1.2), slope = fabs(rng_normal(rng)) * 0.6;
	double squareness = rng_between(rng, 1.3, 4);

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
		{
			double u = fabs((2 * x + 1.0) / width - 1), v = fabs((2 * y + 1.0) / height - 1);

			image_row(&patch.distance, y)[x] = pow(u, squareness) + pow(v, squareness) < 1
												   ? (float) (distance / (1 + slope * y / patch.fy))
												   : 0;
		}
	add_white_noise(&patch, rng_between(rng, 0.1, 4), rng);
	return patch;
}

/* Something hides the crop on one side of a line near its middle. */
static void
hide_half(Image *image, Rng *rng)
{
	double turn = rng_between(rng, 0, 2 * M_PI), offset = rng_between(rng, -0.15, 0.15);
	double across = cos(turn) / image->width, down = sin(turn) / image->height;

	for (int y = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++)
			if (across * (x - image->width / 2.0) + down * (y - image->height / 2.0) > offset)
				image_row(image, y)[x] = 0;
}

static void
learn_object(Round *round, const Simulation *scene, int object)
{
	const Placed *placed = &scene->objects[object];
	bool known = placed->mesh >= 0 && placed->mesh < KNOWN_SHAPES;
	Cut cuts[] = {PLAIN_BOX, rng_uniform(&round->rng) < 0.6 ? EXACT_MASK : WIDE_MASK};

	for (size_t i = 0; i < COUNT_OF(cuts) && (known || rng_uniform(&round->rng) < 0.6); i++)
	{
		ScratchMark mark = scratch_mark();
		DepthImage crop = cut_from_scene(scene, object, cuts[i], &round->rng, &(PixelBox){0});
		Writer writer = {0};

		if (rng_uniform(&round->rng) < 0.2)
			add_white_noise(&crop, rng_between(&round->rng, 0.2, 1), &round->rng);

		bool halved =
			cuts[i] != PLAIN_BOX && placed->visible > 0.85 && rng_uniform(&round->rng) < 0.15;

		if (halved)
			hide_half(&crop.distance, &round->rng);
		learn_crop(round, &crop, known ? placed->mesh : -1);
		if (known && cuts[i] == EXACT_MASK && !halved && placed->visible > 0.85 &&
			round->scan_count < MOST_SCANS)
		{
			crop.isolated = true;
			write_scan_likeness(&writer, &crop, placed->mesh);
			round->scans[round->scan_count++] =
				read_likeness(&(Reader){writer_bytes(&writer), 0, "likeness"}, KNOWN_SHAPES);
		}
		scratch_release(mark);
	}
}

static void
run_round(uint64_t seed)
{
	Round round = {{seed}};
	Stock stock = random_stock(&round.rng);

	stock_likenesses(&stock, round.meshes);
	for (int kind = 0; kind < SCENE_KINDS; kind++)
	{
		ScratchMark mark = scratch_mark();
		Simulation scene = stock_scene(&stock, kind, seed * SCENE_KINDS + kind);
		DepthImage patch = bare_patch(&round.rng);

		learn_crop(&round, &patch, -1);
		for (int object = 0; object < scene.count; object++)
			if (is_worth_cutting(&scene, object))
				learn_object(&round, &scene, object);
		scratch_release(mark);
	}
}

int
main(int argc, char **argv)
{
	uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 100;
	float weights[NET_WEIGHTS(FIT_CLUES)];

	for (uint64_t round = 0; round < rounds; round++, standalone_reset())
		run_round(round);
	lessons_fit(&lessons, weights);
	write_weights("src/confirm/fit_weights.inc", weights, NET_WEIGHTS(FIT_CLUES));
	return 0;
}
