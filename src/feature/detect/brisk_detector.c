#include "feature/brisk.h"

#include "feature/detect/fast.h"
#include "image/filter.h"

static const Option options[] = {
	{"octaves", OPTION_INTEGER, "4", 1, MAX_OCTAVES},
	{"contrast", OPTION_NUMBER, "0.2", 0, 1},
	{"quality", OPTION_NUMBER, "0.7", 0, 1},
	{0},
};

/* Octaves and intra-octaves alternate: a layer's pixels are 1, 1.5, 2, 3, 4, 6, ... wide. */
typedef struct Layer
{
	BytePlane grey, scores;
	float pixel[2]; /* in the view's pixels, on each axis */
	float log_size; /* log2 of the nominal width */
} Layer;

/* The pixel with the highest score near a corner, in one layer. */
typedef struct Spot
{
	int x, y;
	int score;
} Spot;

/* The same to a fraction of a pixel, and in the view. */
typedef struct Peak
{
	float x, y;
	float log_size;
	float score;
} Peak;

static BytePlane
scratch_plane(int width, int height)
{
	ptrdiff_t stride = ROUND_UP((ptrdiff_t) width, FAST_BLOCK);
	uint8_t *block = scratch_alloc(stride * height + 2L * FAST_BLOCK, 1);

	return (BytePlane){width, height, stride, block + FAST_BLOCK};
}

/* Returns the number of layers that are large enough for FAST's circle. */
static int
build_layers(const Image *view, int wanted, Layer *layers)
{
	Image images[2 * MAX_OCTAVES];

	for (int i = 0; i < wanted; i++)
	{
		const Image *source = i < 3 ? view : &images[i - 2];
		int halves = i == 0 ? 2 : i == 1 ? 3 : 4;
		int width = 2 * source->width / halves;
		int height = 2 * source->height / halves;

		if (MIN(width, height) <= 2 * FAST_RADIUS)
			return i;
		check_interrupts();
		images[i] = i == 0 ? *view : image_resize(source, width, height);
		layers[i] = (Layer){
			scratch_plane(width, height),
			scratch_plane(width, height),
			{(float) view->width / (float) width, (float) view->height / (float) height},
			log2f((float) ((2 + i % 2) << i / 2) / 2),
		};
		Kernel(quantise_plane)(&images[i], &layers[i].grey);
		Kernel(fast_scores)(&layers[i].grey, &layers[i].scores);
	}
	return wanted;
}

/* A parabola on each axis, through a pixel that is not on the layer's edge. */
static Peak
refine_position(const Layer *layer, Spot spot)
{
	const uint8_t *at = plane_row(&layer->scores, spot.y) + spot.x;
	float left = at[-1];
	float right = at[1];
	float above = at[-layer->scores.stride];
	float below = at[layer->scores.stride];

	return (Peak){
		((float) spot.x + parabola_peak(left, *at, right) + 0.5F) * layer->pixel[0] - 0.5F,
		((float) spot.y + parabola_peak(above, *at, below) + 0.5F) * layer->pixel[1] - 0.5F,
		layer->log_size,
		*at,
	};
}

/* Over the pixels of another layer that overlap pixel (x, y) of this one. */
static Spot
spot_in(const Layer *other, const Layer *layer, int x, int y)
{
	const BytePlane *scores = &other->scores;
	float across = layer->pixel[0] / other->pixel[0];
	float down = layer->pixel[1] / other->pixel[1];
	int right = MIN((int) (((float) x + 0.99F) * across), scores->width - 2);
	int bottom = MIN((int) (((float) y + 0.99F) * down), scores->height - 2);
	int left = MIN((int) (((float) x + 0.01F) * across), right);
	int top = MIN((int) (((float) y + 0.01F) * down), bottom);
	int best = 0;

	/* With the place in the low bits of the score, no branch depends on the pixels. */
	for (int row = top; row <= bottom; row++)
		for (int column = left; column <= right; column++)
			best =
				MAX(best, plane_row(scores, row)[column] << 8 | (row - top) << 4 | (column - left));
	return (Spot){left + (best & 15), top + (best >> 4 & 15), best >> 8};
}

/* Moves a peak along the scale axis to the top of the parabola through all three. */
static Peak
refine_scale(Peak below, Peak peak, Peak above)
{
	float down = peak.log_size - below.log_size;
	float up = above.log_size - peak.log_size;
	float rise = (peak.score - below.score) / down;
	float fall = (peak.score - above.score) / up;

	if (rise + fall <= 0)
		return peak;

	float shift = (rise * up - fall * down) / (2 * (rise + fall));
	Peak towards = shift > 0 ? above : below;
	float share = shift / (towards.log_size - peak.log_size);

	peak.x += share * (towards.x - peak.x);
	peak.y += share * (towards.y - peak.y);
	peak.log_size += shift;
	return peak;
}

/* A smaller circle stands in for the intra-octave below the view. */
static Peak
below_view(const Layer *layers, Spot spot, Peak peak)
{
	int fine = Kernel(fine_fast_score)(&layers[0].grey, spot.x, spot.y);

	return (Peak){peak.x, peak.y, layers[1].log_size - 1, (float) MIN(fine, spot.score)};
}

/* Adds a layer's local maximum, unless the layer above or below scores higher there. */
static void
add_corner(const Layer *layers, int count, int index, int x, int y, Keypoints *out)
{
	const Layer *layer = &layers[index];
	Spot own = {x, y, plane_row(&layer->scores, y)[x]};
	Spot below = index > 0 ? spot_in(layer - 1, layer, x, y) : (Spot){0};

	if (below.score >= own.score)
		return;

	Spot above = index + 1 < count ? spot_in(layer + 1, layer, x, y) : (Spot){0};

	if (above.score > own.score)
		return;

	Peak peak = refine_position(layer, own);

	if (index + 1 < count)
		peak = refine_scale(index > 0 ? refine_position(layer - 1, below)
									  : below_view(layers, own, peak),
							peak, refine_position(layer + 1, above));
	keypoints_add(out, (Keypoint){peak.x, peak.y, BRISK_SIGMA * exp2f(peak.log_size), NAN,
								  peak.score / UINT8_MAX});
}

static void
keep_strongest(Keypoints *keypoints, float quality)
{
	float strongest = 0;
	size_t kept = 0;

	for (size_t i = 0; i < keypoints->count; i++)
		strongest = MAX(strongest, keypoints->points[i].response);
	for (size_t i = 0; i < keypoints->count; i++)
		if (keypoints->points[i].response >= quality * strongest)
			keypoints->points[kept++] = keypoints->points[i];
	keypoints->count = kept;
}

static void
detect(View *view, const Settings *settings, Keypoints *out)
{
	ScratchMark mark = scratch_mark();
	Layer layers[2 * MAX_OCTAVES];
	int count = build_layers(&view->grey, 2 * setting_int(settings, "octaves"), layers);
	long threshold = lround(setting_number(settings, "contrast") * UINT8_MAX);
	int *columns = scratch_alloc(view->grey.width, sizeof(int));

	for (int index = 0; index < count; index++)
		for (int y = FAST_RADIUS; y < layers[index].scores.height - FAST_RADIUS; y++)
		{
			int found = Kernel(fast_maxima)(&layers[index].scores, y, MAX(threshold, 1), columns);

			check_interrupts();
			for (int i = 0; i < found; i++)
				add_corner(layers, count, index, columns[i], y, out);
		}
	keep_strongest(out, (float) setting_number(settings, "quality"));
	scratch_release(mark);
}

const Detector brisk_detector = {"brisk", options, detect};
