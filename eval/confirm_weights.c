/*
 * Fits the weights of src/confirm/judge.c, and says how well the present ones do. Each round draws
 * a set of shapes, simulates scenes of them, and lays each object's crop on every shape of the set.
 * The objects are a little out of true, and the crops are masked exactly, masked too widely, or
 * boxed.
 *
 *   make build/eval/confirm_weights && build/eval/confirm_weights [ROUNDS [FIRST_SEED]]
 */
#include <stdio.h>
#include <stdlib.h>

#include "confirm/lay.h"
#include "generate/generate.h"
#include "generate/kit.h"
#include "geometry/quantile.h"
#include "locate/simulate.h"
#include "support/tabletop.h"

#define SHAPES 12
#define STRANGERS 3 /* round things, such as fruit, which stand in the scenes but are in no set */
#define SCENES 6
#define FRINGE 4
#define OUT_OF_TRUE 0.015 /* the deviation of each side's length */

typedef enum Cut
{
	EXACT,
	WIDE,
	BOX,
	CUTS
} Cut;

typedef struct Case
{
	Fit fit;
	bool right;
} Case;

static Case *cases;
static size_t case_count, capacity;

/* Of whole objects with exact masks: the odds of the right shape, and of the best other one. */
#define MOST_WHOLE 10000
static float right_odds[MOST_WHOLE], wrong_odds[MOST_WHOLE];
static size_t whole_count;

/* For each cut, and for objects that are 70% visible or less. */
static struct
{
	int crops, named, accepted, mistaken;
} tallies[CUTS][2];

static Mesh
random_shape(Rng *rng, int number)
{
	static const char *const compact[] = {"mug", "bottle", "bowl", "quadruped", "car"};
	double a = rng_between(rng, 0.2, 1), b = rng_between(rng, 0.2, 1);
	Mesh mesh = number < 2 ? cuboid(1, a, b)
				: number < 4
					? cylinder(a / 2, b, false)
					: generate_mesh(rng_next(rng), number < 8 ? compact[rng_below(rng, 5)] : NULL);

	return resized(&mesh, rng_between(rng, 0.08, 0.22), &(Vec3){0});
}

static Mesh
round_thing(Rng *rng)
{
	Kit kit = {rng_next(rng), .sides = 24};

	add_blob(&kit, vec3(0, 0, 0), vec3(1, rng_between(rng, 0.7, 1), rng_between(rng, 0.7, 1)), 0);

	Mesh mesh =
		mesh_from_arrays(&kit.vertices->x, kit.vertex_count, kit.triangles, kit.triangle_count);

	return resized(&mesh, rng_between(rng, 0.05, 0.12), &(Vec3){0});
}

static Mesh
out_of_true(const Mesh *mesh, Rng *rng)
{
	Mesh changed = *mesh;
	float *vertices = mem_copy(mesh->vertices, mesh->vertex_count, sizeof(float[3]));

	for (size_t axis = 0; axis < 3; axis++)
	{
		float factor = (float) (1 + OUT_OF_TRUE * rng_normal(rng));

		for (size_t i = 0; i < mesh->vertex_count; i++)
			vertices[3 * i + axis] *= factor;
	}
	changed.vertices = vertices;
	return changed;
}

static bool
is_near_owner(const Simulation *scene, int owner, int x, int y, int reach)
{
	const Image *frame = &scene->frame.distance;

	for (int v = MAX(y - reach, 0); v <= MIN(y + reach, frame->height - 1); v++)
		for (int u = MAX(x - reach, 0); u <= MIN(x + reach, frame->width - 1); u++)
			if (scene->owners[v * frame->width + u] == owner)
				return true;
	return false;
}

static DepthImage
cut_out(const Simulation *scene, int owner, Cut cut)
{
	const Image *frame = &scene->frame.distance;
	PixelBox box;

	crop_owned(&scene->frame, scene->owners, owner, &box);
	box =
		(PixelBox){MAX(box.left - FRINGE, 0), MAX(box.top - FRINGE, 0),
				   MIN(box.right + FRINGE, frame->width), MIN(box.bottom + FRINGE, frame->height)};

	DepthImage crop = depth_crop(&scene->frame, box);

	for (int y = box.top; y < box.bottom && cut != BOX; y++)
		for (int x = box.left; x < box.right; x++)
			if (!is_near_owner(scene, owner, x, y, cut == WIDE ? FRINGE : 0))
				image_row(&crop.distance, y - box.top)[x - box.left] = 0;
	return crop;
}

static void
try_crop(const DepthImage *crop, const Placed *object, Cut cut, const Likeness *likenesses)
{
	double right = NO_FIT.odds, wrong = NO_FIT.odds;
	Glimpse glimpse;

	if (depth_data_box(crop).right == 0)
		return;

	Isolation isolation = depth_isolate(crop);

	if (!glimpse_create(&isolation, &glimpse))
		return;
	for (int i = 0; i < SHAPES; i++)
		for (int free_size = 0; free_size <= (cut == EXACT); free_size++)
		{
			Fit fit = lay_glimpse(&glimpse, &likenesses[i], free_size ? 0 : likenesses[i].radius);
			double *best = i == object->mesh ? &right : &wrong;

			*best = free_size ? *best : fmax(*best, fit.odds);
			cases = mem_grow(cases, &capacity, case_count + 1, sizeof(Case));
			cases[case_count] = (Case){fit, i == object->mesh};
			case_count += fit.odds > NO_FIT.odds;
		}

	int hidden = object->visible < 0.7;

	if (object->mesh >= SHAPES)
		return;
	if (cut == EXACT && !hidden && whole_count < MOST_WHOLE)
	{
		right_odds[whole_count] = (float) right;
		wrong_odds[whole_count++] = (float) wrong;
	}
	tallies[cut][hidden].crops++;
	tallies[cut][hidden].named += right > wrong;
	tallies[cut][hidden].accepted += right > FAMILIAR_ODDS;
	tallies[cut][hidden].mistaken += wrong > FAMILIAR_ODDS;
}

static void
run_round(uint64_t seed)
{
	Rng rng = {seed};
	Mesh objects[SHAPES + STRANGERS];
	Likeness likenesses[SHAPES];

	for (int i = 0; i < SHAPES; i++)
	{
		Mesh mesh = random_shape(&rng, i);
		Writer writer = {0};

		write_mesh_likeness(&writer, &mesh, i, false);
		likenesses[i] = read_likeness(&(Reader){writer_bytes(&writer), 0, "likeness"}, SHAPES);
		objects[i] = out_of_true(&mesh, &rng);
	}
	for (int i = SHAPES; i < SHAPES + STRANGERS; i++)
		objects[i] = round_thing(&rng);
	for (int number = 0; number < SCENES; number++)
	{
		ScratchMark mark = scratch_mark();
		Settings settings = {0};

		settings_suggest(&settings, number % 2 == 0 ? "camera=structured" : "camera=stereo");
		settings_suggest(&settings, number < 4 ? "layout=table unit=m" : "layout=pile unit=m");

		Simulation scene = simulate_scene(objects, SHAPES + STRANGERS, rng_next(&rng), &settings);

		for (int i = 0; i < scene.count; i++)
			for (Cut cut = 0; cut < CUTS; cut++)
				if (scene.objects[i].mesh >= 0 && scene.objects[i].visible > 0.4)
				{
					DepthImage crop = cut_out(&scene, i, cut);

					try_crop(&crop, &scene.objects[i], cut, likenesses);
				}
		scratch_release(mark);
	}
}

/* Logistic regression with a slight ridge, by Newton's method. */
static void
fit_weights(double *weights)
{
	for (int round = 0; round < 20; round++)
	{
		double m[SIGN_COUNT][SIGN_COUNT + 1] = {0};

		for (const Case *c = cases; c < cases + case_count; c++)
		{
			double odds = 0;

			for (int i = 0; i < SIGN_COUNT; i++)
				odds += weights[i] * c->fit.signs[i];

			double p = 1 / (1 + exp(-odds));

			for (int i = 0; i < SIGN_COUNT; i++)
				for (int j = 0; j <= SIGN_COUNT; j++)
					m[i][j] += c->fit.signs[i] *
							   (j < SIGN_COUNT ? p * (1 - p) * c->fit.signs[j] : c->right - p);
		}
		for (int i = 0; i < SIGN_COUNT; i++)
		{
			m[i][i] += 0.1;
			m[i][SIGN_COUNT] -= 0.1 * weights[i];
		}
		for (int pivot = 0; pivot < SIGN_COUNT; pivot++)
			for (int i = 0; i < SIGN_COUNT; i++)
				for (int j = SIGN_COUNT; i != pivot && j >= pivot; j--)
					m[i][j] -= m[i][pivot] / m[pivot][pivot] * m[pivot][j];
		for (int i = 0; i < SIGN_COUNT; i++)
			weights[i] += m[i][SIGN_COUNT] / m[i][i];
	}
}

int
main(int argc, char **argv)
{
	static const char *const names[CUTS] = {"exact", "wide", "box"};
	int rounds = argc > 1 ? (int) strtol(argv[1], NULL, 10) : 12;
	uint64_t seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;
	double weights[SIGN_COUNT] = {0};

	for (int round = 0; round < rounds; round++)
		run_round(seed + (uint64_t) round);
	puts("crop   visible  crops  named  accepted  another accepted");
	for (Cut cut = 0; cut < CUTS; cut++)
		for (int hidden = 0; hidden < 2; hidden++)
			printf("%-6s %-7s %6d %6d %9d %17d\n", names[cut], hidden ? "40-70%" : "70%+",
				   tallies[cut][hidden].crops, tallies[cut][hidden].named,
				   tallies[cut][hidden].accepted, tallies[cut][hidden].mistaken);
	for (int percent = 5; percent <= 25; percent += 5)
		printf("%d%% of right shapes have log odds under %.2f, and as many others over %.2f\n",
			   percent, quantile(right_odds, whole_count, percent / 100.0),
			   quantile(wrong_odds, whole_count, 1 - percent / 100.0));
	fit_weights(weights);
	for (int i = 0; i < SIGN_COUNT; i++)
		printf("%.2f,%c", weights[i], i + 1 < SIGN_COUNT ? ' ' : '\n');
	return 0;
}
