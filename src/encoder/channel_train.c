#include "encoder/channel_train.h"

#include "codebook/pca.h"
#include "encoder/viewing.h"

/* Neighbouring patches are alike, so a sample takes few from each view and visits many views. */
#define ROWS_PER_VIEW 48
#define MOST_VIEWS_PER_MESH 24

#define USUAL_SAMPLES 96000
#define SAMPLES_PER_WORD 40
#define SELECTION_SAMPLES 8192
#define PCA_SAMPLES 24000

typedef struct Collector
{
	const Channel *channel;
	const Selection *selection;
	size_t per_view;
	Rng rng;
	Sample descriptors;
	Sample positions;
} Collector;

static void
collect_view(Collector *collector, View *view)
{
	const Channel *channel = collector->channel;
	Keypoints keypoints = {0};
	Matrix rows =
		recipe_describe(channel->recipe, channel->number, collector->selection, view, &keypoints);
	uint32_t *order = scratch_alloc(rows.rows, sizeof(uint32_t));
	Matrix positions;

	channel_positions(channel, view, keypoints.points, rows.rows, &positions);
	for (uint32_t r = 0; r < rows.rows; r++)
		order[r] = r;
	rng_shuffle(&collector->rng, order, rows.rows);
	for (size_t i = 0; i < MIN(rows.rows, collector->per_view); i++)
	{
		sample_add(&collector->descriptors, matrix_row(&rows, order[i]), 1);
		sample_add(&collector->positions, matrix_row(&positions, order[i]), 1);
	}
	mem_free(keypoints.points);
}

/* Visits the corpus in its order, which is random, until the sample has about `wanted` rows. */
static void
collect(Collector *collector, const Corpus *corpus, size_t wanted)
{
	const Recipe *recipe = collector->channel->recipe;
	size_t copies = recipe->photo ? 1 : 1 + setting_int(&recipe->settings, "variants");
	size_t per_row = (wanted / copies + corpus->count - 1) / corpus->count;
	int views = corpus->kind == INPUT_MESH
					? (int) CLAMP(per_row / ROWS_PER_VIEW, 1, MOST_VIEWS_PER_MESH)
					: 1;
	size_t most_rows = MAX(wanted / 16, 1000); /* in case a detector finds next to nothing */

	collector->per_view = MAX((per_row + views - 1) / views, ROWS_PER_VIEW);
	for (size_t row = 0;
		 row < MIN(corpus->count, most_rows) && collector->descriptors.rows < wanted; row++)
	{
		ScratchMark mark = scratch_mark();

		report_progress("sampling descriptors", collector->descriptors.rows, wanted);
		for (Views each = training_views_begin(recipe, corpus_input(corpus, row),
											   (ViewCounts){views}, rng_next(&collector->rng));
			 views_next(&each);)
			collect_view(collector, &each.view);
		scratch_release(mark);
	}
	if (collector->descriptors.rows == 0)
		fail_hint(BAD_DATA, "Lower the detector's threshold, or use keypoints => 'dense'.",
				  "found no keypoints in the training rows");
}

static Collector
collector_create(const Channel *channel, const Selection *selection, int cols, size_t memory,
				 Rng *rng)
{
	return (Collector){.channel = channel,
					   .selection = selection,
					   .rng = {rng_next(rng)},
					   .descriptors = sample_create(cols, memory - memory / 16),
					   .positions = sample_create(channel_position_dims(channel), memory / 16)};
}

static void
collector_free(Collector *collector)
{
	sample_free(&collector->descriptors);
	sample_free(&collector->positions);
}

static Selection
learn_selection(const Channel *channel, const Corpus *corpus, Rng *rng)
{
	const Descriptor *descriptor = channel->recipe->descriptors[channel->number];
	Collector collector = collector_create(channel, NULL, descriptor->candidates, 0, rng);
	uint32_t *columns = mem_alloc(descriptor->dim, sizeof(uint32_t));
	ScratchMark mark = scratch_mark();

	collect(&collector, corpus, SELECTION_SAMPLES);

	Matrix rows = {MIN(collector.descriptors.rows, SELECTION_SAMPLES), descriptor->candidates};

	rows.data = scratch_alloc(rows.rows * rows.cols, sizeof(float));
	for (size_t r = 0; r < rows.rows; r++)
		sample_row(&collector.descriptors, r, matrix_row(&rows, r));
	descriptor->select(&rows, columns);
	collector_free(&collector);
	scratch_release(mark);
	return (Selection){descriptor->dim, columns};
}

static void
learn_projection(Channel *channel, const Sample *descriptors, Rng *rng)
{
	Sample first = *descriptors;

	first.rows = MIN(first.rows, PCA_SAMPLES);

	Pca pca = pca_train(&first, channel_pca_dims(channel), rng);

	channel->axes = pca.axes;
	channel->mean = pca.mean;
	channel_prepare(channel);
}

static Sample
project_sample(const Channel *channel, Collector *collector, size_t memory)
{
	if (channel->axes.rows == 0 && collector->positions.cols == 0)
	{
		Sample unchanged = collector->descriptors;

		collector->descriptors = sample_create(unchanged.cols, 0);
		return unchanged;
	}

	Sample projected = sample_create(channel_dim(channel), memory);
	ScratchMark outer = scratch_mark();

	for (Sweep sweep = sweep_begin(&collector->descriptors, SIZE_MAX); sweep_next(&sweep);)
	{
		ScratchMark mark = scratch_mark();
		Matrix positions = {sweep.block.rows, collector->positions.cols};

		positions.data = scratch_alloc(positions.rows * positions.cols, sizeof(float));
		for (size_t r = 0; r < positions.rows; r++)
			sample_row(&collector->positions, sweep.first + r, matrix_row(&positions, r));
		sample_add(&projected, channel_project(channel, &sweep.block, &positions).data,
				   positions.rows);
		scratch_release(mark);
	}
	scratch_release(outer);
	return projected;
}

static size_t
sample_size(const Recipe *recipe)
{
	size_t asked = setting_int(&recipe->settings, "samples");

	return asked > 0 ? asked : MAX(USUAL_SAMPLES, (size_t) recipe->words * SAMPLES_PER_WORD);
}

size_t
channel_least_memory(const Recipe *recipe, int number)
{
	size_t candidates = recipe->descriptors[number]->candidates;

	return (SELECTION_SAMPLES + candidates) * candidates * sizeof(float);
}

Channel
channel_train(const Recipe *recipe, int number, const Corpus *corpus, size_t memory)
{
	const Descriptor *descriptor = recipe->descriptors[number];
	Channel channel = {recipe, number};
	Rng rng = {(uint64_t) (int64_t) setting_number(&recipe->settings, "seed") * MAX_CHANNELS +
			   number};

	if (descriptor->select)
		channel.selection = learn_selection(&channel, corpus, &rng);

	Collector collector =
		collector_create(&channel, &channel.selection, descriptor->dim, memory / 2, &rng);

	collect(&collector, corpus, sample_size(recipe));
	if (channel_pca_dims(&channel) > 0)
		learn_projection(&channel, &collector.descriptors, &rng);

	Sample sample = project_sample(&channel, &collector, memory / 2);

	collector_free(&collector);
	channel.codebook = recipe->encoding->train(&sample, &recipe->settings, &rng);
	sample_free(&sample);
	return channel;
}
