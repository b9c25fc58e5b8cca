#include "encoder/cues.h"

#include "feature/describe/point_pairs.h"
#include "linalg/vector.h"

/* Overlapping bumps on a logarithmic scale, from 1 mm to 65 km: meshes in mm fit as well. */
#define SMALLEST_SIZE 1e-3F
#define BINS_PER_DOUBLING 4
#define SIZE_BINS (26 * BINS_PER_DOUBLING)
#define SIZE_SHARE 0.25F

static float
size_share(const Recipe *recipe)
{
	return !recipe->photo && setting_flag(&recipe->settings, "metric_size") ? SIZE_SHARE : 0;
}

static float
pairs_share(const Recipe *recipe)
{
	return recipe->photo
			   ? 0
			   : (float) setting_number(&recipe->settings, "pairs") * (1 - size_share(recipe));
}

int
cues_length(const Recipe *recipe)
{
	return (pairs_share(recipe) > 0 ? PAIR_BINS : 0) + (size_share(recipe) > 0 ? SIZE_BINS : 0);
}

float
cues_share(const Recipe *recipe)
{
	return pairs_share(recipe) + size_share(recipe);
}

static void
encode_size(float size, float *out)
{
	float place = BINS_PER_DOUBLING * log2f(MAX(size / SMALLEST_SIZE, 1));

	place = MIN(place, SIZE_BINS - 1);
	for (int bin = 0; bin < SIZE_BINS; bin++)
		out[bin] = expf(-((float) bin - place) * ((float) bin - place) / 2);
	Kernel(normalise)(out, SIZE_BINS);
}

void
cues_encode(const Recipe *recipe, const View *view, float size, float *out)
{
	if (pairs_share(recipe) > 0)
	{
		pair_histogram(view, out);
		Kernel(scale)(out, sqrtf(pairs_share(recipe)), PAIR_BINS);
		out += PAIR_BINS;
	}
	if (size_share(recipe) > 0)
	{
		encode_size(size, out);
		Kernel(scale)(out, sqrtf(size_share(recipe)), SIZE_BINS);
	}
}
