/*
 * How many things depth_objects() finds in simulated table-top scenes, at an intersection over
 * union of 0.7, with and without splitting. Its thresholds were chosen on these scenes.
 *
 *   make build/eval/piles && build/eval/piles [SCENES [FIRST_SEED]]
 */
#include <stdio.h>
#include <stdlib.h>

#include "generate/generate.h"
#include "support/tabletop.h"

typedef struct Thing
{
	Mesh mesh;
	Vec3 sides;
	bool has_lid;
} Thing;

static Thing
generated(Rng *rng, const char *family, double length)
{
	Mesh mesh = generate_mesh(rng_next(rng), family);
	Thing thing = {0};

	thing.mesh = resized(&mesh, length, &thing.sides);
	return thing;
}

static Thing
grocery(Rng *rng)
{
	static const char *const families[] = {"mug", "bottle", "bowl"};
	double kind = rng_uniform(rng), width = rng_between(rng, 0.05, 0.22);
	double height = rng_between(rng, 0.03, 0.18), length = rng_between(rng, 0.04, 0.16);

	if (kind < 0.55)
		return (Thing){cuboid(width, height, length), {width, height, length}, true};
	width = 0.04 + width / 3;
	if (kind < 0.8)
		return (Thing){
			cylinder(width / 2, height + 0.03, kind > 0.72), {width, height + 0.03, width}, true};
	return generated(rng, families[rng_below(rng, COUNT_OF(families))], 0.1 + length / 2);
}

/* Three generated shapes of any family, apart. */
static void
stage_apart(Staged *stage, Rng *rng)
{
	for (int i = -1; i <= 1; i++)
	{
		Thing thing = generated(rng, NULL, rng_between(rng, 0.12, 0.2));

		stage_add(stage, &thing.mesh, vec3(0.3 * i, 0, 0), rng_between(rng, 0, 2 * M_PI));
	}
}

static void
stage_groceries_apart(Staged *stage, Rng *rng)
{
	for (int i = -1; i <= 1; i++)
	{
		Thing thing = grocery(rng);

		stage_add(stage, &thing.mesh, vec3(0.3 * i, 0, 0), rng_between(rng, 0, 2 * M_PI));
	}
}

/* A row whose bounds touch, some with a second thing on top. */
static void
stage_touching(Staged *stage, Rng *rng)
{
	double turn = rng_between(rng, -1.2, 1.2), along = -0.25;

	while (along < 0.15)
	{
		Thing thing = grocery(rng), upper = grocery(rng);
		double x = along + thing.sides.x / 2, z = rng_between(rng, -0.04, 0.04);
		Vec3 place = vec3(x * cos(turn) + z * sin(turn), 0, z * cos(turn) - x * sin(turn));

		stage_add(stage, &thing.mesh, place, turn);
		along += thing.sides.x;
		if (thing.has_lid && upper.sides.x < thing.sides.x && upper.sides.z < 1.5 * thing.sides.z)
			stage_add(stage, &upper.mesh, vec3_add(place, vec3(0, thing.sides.y, 0)),
					  turn + rng_between(rng, -0.5, 0.5));
	}
}

static void
measure(const char *name, void (*arrange)(Staged *, Rng *), int scenes, uint64_t seed)
{
	int things = 0, found[2] = {0};

	for (int scene = 0; scene < scenes; scene++)
	{
		Rng rng = {seed + (uint64_t) scene};
		Staged stage = stage_table(rng_between(&rng, 0.5, 1.2));

		arrange(&stage, &rng);

		DepthImage frame = stage_measure(&stage, scene % 3, &rng);

		for (int split = 0; split < 2; split++)
		{
			Settings settings = {0};
			SceneObject *objects;

			settings_put(&settings, "split", split == 1 ? "true" : "false");

			int count = depth_objects(&frame, &settings, &objects);

			for (int thing = 1; thing <= stage.count; thing++)
			{
				double overlap = stage_overlap(&stage, &frame, thing, objects, count);

				things += split == 0 && !isnan(overlap);
				found[split] += overlap >= 0.7;
			}
		}
		mem_free(frame.distance.pixels);
		mem_free(stage.ideal.distance.pixels);
	}
	printf("%-32s %6d %8d %6d\n", name, things, found[0], found[1]);
}

int
main(int argc, char **argv)
{
	int scenes = argc > 1 ? (int) strtol(argv[1], NULL, 10) : 60;
	uint64_t seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;

	printf("%-32s %6s %8s %6s\n", "", "things", "unsplit", "split");
	measure("groceries, touching or stacked", stage_touching, scenes, seed);
	measure("groceries, apart", stage_groceries_apart, scenes, seed);
	measure("any generated shape, apart", stage_apart, scenes, seed);
	return 0;
}
