#include "feature/scale_space.h"

#include "image/filter.h"

#define VIEW_BLUR 0.5F
#define SMALLEST_SIDE 4

/* In the first octave, over all its levels: 1 GB. */
#define MAX_OCTAVE_PIXELS ((size_t) 1 << 28)

/* Keeps every stride-th pixel. */
static void
decimate(const Image *image, int stride, Image *out)
{
	for (int y = 0; y < out->height; y++)
	{
		const float *from = image_row(image, y * stride);
		float *to = image_row(out, y);

		for (ptrdiff_t x = 0; x < out->width; x++)
			to[x] = from[x * stride];
	}
}

/* Puts a pixel after each one, halfway to the next. */
static void
interpolate(const Image *image, Image *out)
{
	for (int y = 0; y < out->height; y++)
	{
		const float *above = image_row(image, y / 2);
		const float *below = image_row_clamped(image, (y + 1) / 2);
		float *to = image_row(out, y);
		ptrdiff_t x = 0;

		for (; x < image->width - 1; x++)
		{
			to[2 * x] = (above[x] + below[x]) / 2;
			to[2 * x + 1] = ((above[x] + below[x]) + (above[x + 1] + below[x + 1])) / 4;
		}
		to[2 * x] = to[2 * x + 1] = (above[x] + below[x]) / 2;
	}
}

static float
blur_between(float from, float to)
{
	return to > from ? sqrtf(to * to - from * from) : 0;
}

static Image
first_image(const ScaleSpace *space, const Image *grey)
{
	int first = space->first_octave;
	int width = first < 0 ? 2 * grey->width : ((grey->width - 1) >> first) + 1;
	int height = first < 0 ? 2 * grey->height : ((grey->height - 1) >> first) + 1;

	if ((size_t) width * height * (space->levels + 3) > MAX_OCTAVE_PIXELS)
		fail_hint(PAST_LIMIT, "Use a smaller \"size\" or a higher \"first_octave\".",
				  "a SIFT octave of %d images of %dx%d pixels would take more than 1 GB",
				  space->levels + 3, width, height);

	Image out = scratch_image(width, height);
	ScratchMark mark = scratch_mark();

	if (first < 0)
	{
		Image doubled = scratch_image(width, height);

		interpolate(grey, &doubled);
		image_blur_into(&doubled, blur_between(2 * VIEW_BLUR, space->initial_scale), &out);
	}
	else if (first == 0)
		image_blur_into(grey, blur_between(VIEW_BLUR, space->initial_scale), &out);
	else
	{
		Image blurred =
			image_blur(grey, blur_between(VIEW_BLUR, ldexpf(space->initial_scale, first)));

		decimate(&blurred, 1 << first, &out);
	}
	scratch_release(mark);
	return out;
}

Image
scale_space_level(const ScaleSpace *space, const Image *below, int level)
{
	float scale = space->initial_scale * exp2f((float) level / (float) space->levels);

	return image_blur(below, blur_between(scale * exp2f(-1 / (float) space->levels), scale));
}

bool
scale_space_grow(ScaleSpace *space, const Image *grey)
{
	if (space->octaves == MAX_OCTAVES)
		return false;

	Image *images = space->images[space->octaves];

	if (space->octaves == 0)
		images[0] = first_image(space, grey);
	else
	{
		const Image *last = &space->images[space->octaves - 1][space->levels];

		if (MIN(last->width, last->height) < 2 * SMALLEST_SIDE)
			return false;
		images[0] = scratch_image((last->width + 1) / 2, (last->height + 1) / 2);
		decimate(last, 2, &images[0]);
	}
	for (int level = 1; level <= space->levels; level++)
		images[level] = scale_space_level(space, &images[level - 1], level);
	space->octaves++;
	return true;
}

/* Counted from the first image, as if all were of one octave. */
static int
nearest_level(const ScaleSpace *space, float scale)
{
	float octaves = log2f(scale / space->initial_scale) - (float) space->first_octave;

	return (int) (CLAMP(octaves, 0, MAX_OCTAVES) * (float) space->levels + 0.5F);
}

/* An octave's level 0 is the last level of the one before, which has more pixels. */
int
scale_space_octave(const ScaleSpace *space, float scale)
{
	int level = nearest_level(space, scale);

	return MAX(level - 1, 0) / space->levels;
}

const Image *
scale_space_enter(const ScaleSpace *space, Keypoint *point)
{
	int wanted = scale_space_octave(space, point->scale);
	int octave = MIN(wanted, space->octaves - 1);
	int level = nearest_level(space, point->scale) - octave * space->levels;
	float pixel = ldexpf(1, space->first_octave + octave);

	point->x /= pixel;
	point->y /= pixel;
	point->scale /= pixel;
	return &space->images[octave][MIN(level, space->levels)];
}
