#include "segment/fringe.h"

#include "sensor/noise.h"
#include "sensor/pieces.h"
#include "sensor/repair.h"

#define MARGIN REPAIR_MARGIN

/* The widest fringe, in pixels. All that is farther from the edge is the core. */
#define WIDEST 7

/* What is farther than this from the core is a thin part of the object. */
#define REACH (WIDEST + 5)

/* A self-occluding object also has strips, but not along this share of its edge. */
#define MIN_EDGE_SHARE 0.4

/* The tangent of the turn, between points 2 pixels to each side, that makes a crease. */
#define CREASE 0.9F

#define FAR UINT8_MAX

/* Each pixel's distance in steps from the nearest at 0, which are given. The rest start as FAR. */
static void
spread_steps(uint8_t *steps, size_t area, size_t width)
{
	check_interrupts();
	for (size_t i = width; i < area; i++)
		steps[i] = (uint8_t) MIN(steps[i], MIN(steps[i - 1], steps[i - width]) + 1);
	check_interrupts();
	for (size_t i = area - width; i-- > 0;)
		steps[i] = (uint8_t) MIN(steps[i], MIN(steps[i + 1], steps[i + width]) + 1);
}

/* Holes are no edge. */
static uint8_t *
steps_from_outside(const Image *image)
{
	size_t area = image_area(image);
	uint8_t *steps = memset(scratch_alloc(area, 1), FAR, area);
	Pieces gaps = find_gaps(image);

	for (const Span *span = gaps.spans; span < gaps.spans + gaps.span_count; span++)
		if (span->piece == 0)
			memset(steps + (size_t) span->y * image->width + span->left, 0,
				   span->right - span->left);
	spread_steps(steps, area, (size_t) image->width);
	return steps;
}

/* Whether the surface runs on from the pixel before to this one, with no jump or crease there. */
static bool
runs_on(const float *z, ptrdiff_t step, float width, float jump)
{
	const float *from = z - step;
	float in = (*from - from[-2 * step]) / (2 * width),
		  out = (from[2 * step] - *from) / (2 * width);

	return fabsf(*z - *from) <= jump * width && !(from[-2 * step] > 0 && from[2 * step] > 0 &&
												  in > out && in - out > CREASE * (1 + in * out));
}

/*
 * Grows the core outwards. Each step must lead towards the edge, or the core would slip through a
 * gap in a crease and then run along the fringe.
 */
static void
grow_core(const Image *image, const Lens *lens, float jump, const uint8_t *inwards, uint8_t *core)
{
	const ptrdiff_t steps[] = {-1, 1, -image->width, image->width};

	for (int ring = WIDEST; ring > 0; ring--, check_interrupts())
		for (size_t i = 0, area = image_area(image); i < area; i++)
		{
			const float *z = image->pixels + i;

			for (int way = 0; inwards[i] == ring && *z > 0 && way < 4 && core[i] != 0; way++)
				if (core[i - steps[way]] == 0 && inwards[i - steps[way]] > ring &&
					runs_on(z, steps[way], pixel_width(lens, *z), jump))
					core[i] = 0;
		}
}

static Image
padded_and_smoothed(const Image *image, const Lens *lens, float noise)
{
	Image copy = scratch_image(image->width + 2 * MARGIN, image->height + 2 * MARGIN);
	double sum = 0, count = 0;

	memset(copy.pixels, 0, image_area(&copy) * sizeof(float));
	for (int y = 0; y < image->height; y++)
		memcpy(image_row(&copy, y + MARGIN) + MARGIN, image_row(image, y),
			   (size_t) image->width * sizeof(float));
	for (size_t i = 0; i < image_area(image); i++)
	{
		sum += image->pixels[i];
		count += image->pixels[i] > 0;
	}

	float width = pixel_width(lens, (float) (sum / count));

	close_cracks(&copy, width, noise);
	smooth_surfaces(&copy, width, noise);
	return copy;
}

bool
erase_fringe(Image *image, const Lens *lens, float noise)
{
	ScratchMark mark = scratch_mark();
	Image copy = padded_and_smoothed(image, lens, noise);
	size_t area = image_area(&copy), edge = 0, fringed = 0;
	const uint8_t *inwards = steps_from_outside(&copy);
	uint8_t *core = scratch_alloc(area, 1), *from_core = scratch_alloc(area, 1);

	for (size_t i = 0; i < area; i++)
		core[i] = from_core[i] = inwards[i] > WIDEST && copy.pixels[i] > 0 ? 0 : FAR;
	spread_steps(from_core, area, (size_t) copy.width);
	grow_core(&copy, lens, surface_jump(noise), inwards, core);
	for (size_t i = 0; i < area; i++)
	{
		core[i] = from_core[i] > REACH ? 0 : core[i];
		edge += inwards[i] == 2;
		fringed += inwards[i] == 2 && core[i] != 0;
	}

	bool found = (double) fringed > MIN_EDGE_SHARE * (double) edge;

	for (int y = 0; found && y < image->height; y++)
		for (int x = 0; x < image->width; x++)
			if (core[(size_t) (y + MARGIN) * copy.width + x + MARGIN] != 0)
				image_row(image, y)[x] = 0;
	scratch_release(mark);
	return found;
}
