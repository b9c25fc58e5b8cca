#include "feature/describe/metric_size.h"

#include "linalg/vector.h"

/* From 1 mm to 65 km, so that meshes in millimetres that do not say so fit as well. */
#define SMALLEST_SIZE 1e-3F
#define BINS_PER_DOUBLING 4
#define SIZE_BINS (26 * BINS_PER_DOUBLING)

/* Enough to part like shapes of unlike size, while shape still counts three times as much. */
#define SIZE_SHARE 0.25F

/* An encoder that was stored without "convert_units" did not convert them. */
static const Option options[] = {
	{"metric_size", OPTION_FLAG, "false"},
	{"convert_units", OPTION_FLAG, "false", .only_with = "metric_size"},
	{0},
};

static float
share(const Settings *settings)
{
	return setting_flag(settings, "metric_size") ? SIZE_SHARE : 0;
}

static void
describe(const View *view, float *out)
{
	float place = BINS_PER_DOUBLING * log2f(MAX(view->object_size / SMALLEST_SIZE, 1));

	place = MIN(place, SIZE_BINS - 1);
	for (int bin = 0; bin < SIZE_BINS; bin++)
		out[bin] = expf(-((float) bin - place) * ((float) bin - place) / 2);
	Kernel(normalise)(out, SIZE_BINS);
}

const GlobalDescriptor metric_size_descriptor = {"metric-size", options, SIZE_BINS, share,
												 describe};
