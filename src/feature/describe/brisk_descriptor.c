#include "feature/brisk.h"

#include "feature/describe/pattern.h"

/* Lengths in the paper's t. These rings and limits give its 512 short and 870 long pairs. */
#define SHORT_PAIR 9.75F
#define LONG_PAIR 13.67F
#define CENTRE_SPACING (5.0 / 6)

/* A field's half side, over half the distance between neighbours on its ring. */
#define SMOOTHING 1.3

static const struct
{
	int count;
	double radius;
} rings[] = {{10, 4.108}, {14, 6.942}, {15, 10.483}, {20, 15.3}};

static void
make_pattern(Pattern *pattern)
{
	pattern_add_ring(pattern, 1, 0, SMOOTHING * CENTRE_SPACING / BRISK_SIGMA, 0);
	for (size_t r = 0; r < COUNT_OF(rings); r++)
	{
		double radius = rings[r].radius / BRISK_SIGMA;

		pattern_add_ring(pattern, rings[r].count, radius,
						 SMOOTHING * radius * sin(M_PI / rings[r].count), 0);
	}
	for (int i = 1; i < pattern->field_count; i++)
		for (int j = 0; j < i; j++)
		{
			float dx = pattern->fields[i].x - pattern->fields[j].x;
			float dy = pattern->fields[i].y - pattern->fields[j].y;
			float distance = BRISK_SIGMA * sqrtf(dx * dx + dy * dy);

			if (distance < SHORT_PAIR)
				pattern->pairs[pattern->pair_count++] = (Pair){i, j};
			else if (distance > LONG_PAIR)
				pattern_orient_by(pattern, i, j);
		}
}

static Matrix
describe(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	/* Making it takes as long as describing ten keypoints. */
	static Pattern pattern;

	if (pattern.field_count == 0)
		make_pattern(&pattern);
	return pattern_describe(&pattern, &view->grey, settings, keypoints);
}

const Descriptor brisk_descriptor = {
	.name = "brisk",
	.options = pattern_options,
	.needs = NEEDS_GREY,
	.dim = PATTERN_BITS,
	.suggests = "pca=64",
	.describe = describe,
};
