#include "encoder/view_train.h"

#include "codebook/discriminant.h"
#include "encoder/embed.h"
#include "mesh/strays.h"
#include "sensor/sensor.h"

/* A tangent. No direction is much farther than this from the nearest of 32 views. */
#define FARTHEST_ASIDE 0.45

#define SHARE_HIDDEN 0.4
#define SHARE_SENSED 0.8

static size_t
pair_count(const Encoder *design)
{
	return (size_t) recipe_value(&design->recipe, "view_pairs");
}

size_t
view_map_memory(const Encoder *design)
{
	return discriminant_memory(2 * pair_count(design), design->length, VIEW_DIMS);
}

static void
add_view(const Encoder *design, const DepthImage *depth, Sample *vectors)
{
	const Recipe *recipe = &design->recipe;
	int size = setting_int(&recipe->settings, "size");
	View view = depth_view(depth, recipe->frame, size, (Distortion){0});
	float *vector = scratch_alloc(design->length, sizeof(float));

	encoder_unwhitened_view(design, &view, vector);
	sample_add(vectors, vector, 1);
}

static void
add_pair(const Encoder *design, Input input, Rng *rng, Sample *vectors)
{
	Mesh given = mesh_decode(input.bytes), mesh = mesh_without_strays(&given);
	Pose pose = pose_from_surface(&mesh);
	const Renderer *renderer = renderer_create(&mesh, &pose);
	int size = setting_int(&design->recipe.settings, "resolution");
	Mat3 turn = mat3_random_rotation(rng);
	Vec3 aside = vec3_step(turn.row[0], turn.row[2], FARTHEST_ASIDE * sqrt(rng_uniform(rng)));
	Viewpoint first = viewpoint_along(turn.row[0], turn.row[1], 0);
	Viewpoint second =
		viewpoint_along(vec3_unit(aside), turn.row[1], rng_between(rng, 0, 2 * M_PI));
	DepthImage clean = render_view(renderer, &first, size);
	DepthImage seen = render_view(renderer, &second, size);

	if (rng_uniform(rng) < SHARE_HIDDEN)
		seen = depth_cut(&seen, rng);
	if (rng_uniform(rng) < SHARE_SENSED)
		seen = depth_simulate_sensor(&seen, rng);
	add_view(design, &clean, vectors);
	add_view(design, &seen, vectors);
}

ByteMap
view_map_train(const Encoder *design, const Corpus *corpus, size_t spare)
{
	size_t pairs = pair_count(design);
	Rng rng = {(uint64_t) (int64_t) setting_number(&design->recipe.settings, "seed")};
	Sample vectors = sample_create(design->length, spare);
	uint64_t *classes = mem_alloc(2 * pairs, sizeof(uint64_t));

	for (size_t pair = 0; pair < pairs; pair++)
	{
		ScratchMark mark = scratch_mark();

		report_progress("pairs of views", pair, pairs);
		add_pair(design, corpus_input(corpus, pair % corpus->count), &rng, &vectors);
		classes[2 * pair] = classes[2 * pair + 1] = NO_CLASS + 1 + pair;
		scratch_release(mark);
	}

	ByteMap map = discriminant_train(&vectors, classes, VIEW_DIMS, 1, &rng);

	sample_free(&vectors);
	mem_free(classes);
	return map;
}
