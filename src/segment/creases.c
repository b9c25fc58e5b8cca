#include "segment/creases.h"

#include "sensor/repair.h"

/*
 * A crease is sought between points this many pixels to each side, where the surface must turn by
 * the angle with this tangent. The wider reach is for sensors that blur.
 */
static const struct
{
	int reach;
	float tangent;
} scales[] = {{3, 0.5F}, {6, 0.75F}};

#define MARGIN 8 /* empty pixels around the working copy, more than any reach */

/* Creases are widened by this many pixels, which closes the gaps that noise leaves in them. */
#define WIDENING 4

/* What creases enclose is a piece only if it has this many pixels. */
#define MIN_SEED_PIXELS 80

/* Even a faultless frame is smoothed as if it had this much noise, in pixel widths. */
#define LEAST_NOISE 0.3F

typedef struct Cutter
{
	Tabletop *scene;
	int left, top;    /* where the frame has the copy's first pixel */
	Image copy;       /* of the standing pixels, smoothed */
	uint32_t *labels; /* for each of its pixels: 1 + the number of its piece, or 0 */
} Cutter;

static size_t
span_start(const Cutter *cutter, const Span *span)
{
	return (size_t) (span->y - cutter->top) * cutter->copy.width + (span->left - cutter->left);
}

static Cutter
start_cutting(Tabletop *scene)
{
	const Pieces *pieces = &scene->pieces;
	const Span *end = pieces->spans + pieces->span_count;
	PixelBox box = NO_PIXELS;

	for (const Span *span = pieces->spans; span < end; span++)
		box_add_span(&box, span);

	Cutter cutter = {
		scene, box.left - MARGIN, box.top - MARGIN,
		scratch_image(box.right - box.left + 2 * MARGIN, box.bottom - box.top + 2 * MARGIN)};

	cutter.labels = scratch_zero(image_area(&cutter.copy), sizeof(uint32_t));
	memset(cutter.copy.pixels, 0, image_area(&cutter.copy) * sizeof(float));
	for (const Span *span = pieces->spans; span < end; span++)
		memcpy(cutter.copy.pixels + span_start(&cutter, span),
			   image_row(scene->frame, span->y) + span->left,
			   (size_t) (span->right - span->left) * sizeof(float));
	close_cracks(&cutter.copy, scene->support.pixel_width, scene->noise);
	smooth_surfaces(&cutter.copy, scene->support.pixel_width, fmaxf(scene->noise, LEAST_NOISE));
	return cutter;
}

/*
 * Marks the pixels that lie in a valley between those `offset` before and after them, which are
 * `run` pixels away. With slopes s and t, the surface turns by atan((s - t) / (1 + s t)).
 */
static void
mark_valleys(const float *z, int count, ptrdiff_t offset, const Lens *lens, float run,
			 float tangent, uint8_t *restrict marks)
{
	float base = run * lens->base, spread = run * lens->spread;

	for (int i = 0; i < count; i++)
	{
		float width = base + spread * z[i];
		float in = z[i] - z[i - offset], out = z[i + offset] - z[i];

		marks[i] |= (z[i - offset] > 0) & (z[i + offset] > 0) & (in > out) &
					((in - out) * width > tangent * (width * width + in * out));
	}
}

static void
widen(uint8_t *marks, size_t area, size_t step, uint8_t *restrict spare)
{
	for (int round = 0; round < WIDENING; round++)
	{
		memcpy(spare, marks, area);
		for (size_t i = step; i < area - step; i++)
			marks[i] = spare[i - step] | spare[i] | spare[i + step];
	}
}

/* The copy without its creases. */
static Image
between_creases(const Cutter *cutter)
{
	const Pieces *pieces = &cutter->scene->pieces;
	size_t area = image_area(&cutter->copy);
	ptrdiff_t down = cutter->copy.width;
	const ptrdiff_t steps[] = {1, down, down + 1, down - 1};
	uint8_t *marks = scratch_zero(area, 1), *spare = scratch_alloc(area, 1);
	Image rest = scratch_image(cutter->copy.width, cutter->copy.height);

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count;
		 span++, check_interrupts())
		for (size_t s = 0, at = span_start(cutter, span); s < COUNT_OF(scales); s++)
			for (int way = 0; way < 4; way++)
			{
				int reach = way < 2 ? scales[s].reach : scales[s].reach * 2 / 3;

				mark_valleys(cutter->copy.pixels + at, span->right - span->left, reach * steps[way],
							 &cutter->scene->lens, (float) (way < 2 ? reach : M_SQRT2 * reach),
							 scales[s].tangent, marks + at);
			}
	widen(marks, area, 1, spare);
	widen(marks, area, (size_t) down, spare);
	for (size_t i = 0; i < area; i++)
		rest.pixels[i] = marks[i] != 0 ? 0 : cutter->copy.pixels[i];
	return rest;
}

/* Labels the pixels of the large pieces between creases. Returns how many labels it used. */
static uint32_t
plant_seeds(Cutter *cutter)
{
	ScratchMark mark = scratch_mark();
	Image rest = between_creases(cutter);
	Pieces seeds = find_surfaces(&rest, &cutter->scene->lens, cutter->scene->jump);

	for (const Span *span = seeds.spans; span < seeds.spans + seeds.span_count; span++)
		for (int x = span->left; x < span->right && seeds.area[span->piece] >= MIN_SEED_PIXELS; x++)
			cutter->labels[(size_t) span->y * rest.width + x] = span->piece + 1;
	scratch_release(mark);
	return seeds.count;
}

/* Gives the pixel a neighbour's label, if one is on its surface. Notes where two labels meet. */
static uint32_t
label_beside(const Cutter *cutter, size_t at)
{
	const float *z = cutter->copy.pixels + at;
	const ptrdiff_t steps[] = {-1, 1, -cutter->copy.width, cutter->copy.width};
	float least = cutter->scene->jump * pixel_width(&cutter->scene->lens, *z);
	uint32_t label = 0;

	for (int way = 0; way < 4; way++)
		if (cutter->labels[at + steps[way]] != 0 && fabsf(z[steps[way]] - *z) <= least)
		{
			least = fabsf(z[steps[way]] - *z);
			label = cutter->labels[at + steps[way]];
		}
	return label;
}

/* The seeds grow over the creases, a pixel each round, until they meet. */
static void
grow_seeds(Cutter *cutter)
{
	enum
	{
		ROUNDS = 16 /* half the widest crease */
	};
	ScratchMark mark = scratch_mark();
	size_t area = image_area(&cutter->copy), count = 0;
	uint32_t *open = scratch_alloc(area, sizeof(uint32_t));

	for (size_t i = 0; i < area; i++)
	{
		open[count] = (uint32_t) i;
		count += (cutter->copy.pixels[i] > 0) & (cutter->labels[i] == 0);
	}

	uint32_t *taken = scratch_alloc(count, sizeof(uint32_t));

	for (int round = 0; round < ROUNDS; round++, check_interrupts())
	{
		size_t left = 0;

		for (size_t i = 0; i < count; i++)
			taken[i] = label_beside(cutter, open[i]);
		for (size_t i = 0; i < count; i++)
		{
			cutter->labels[open[i]] = taken[i];
			open[left] = open[i];
			left += taken[i] == 0;
		}
		count = left;
	}
	scratch_release(mark);
}

/*
 * Returns how many spans the cut pieces have, and writes them unless `out` is NULL. What no seed
 * reached stays with its surface, and those are numbered after the seeds.
 */
static size_t
cut_spans(const Cutter *cutter, uint32_t seeds, Span *out)
{
	const Pieces *pieces = &cutter->scene->pieces;
	size_t count = 0;

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
	{
		const uint32_t *labels = cutter->labels + span_start(cutter, span);

		for (int from = 0, to = 0, length = span->right - span->left; from < length;
			 from = to, count++)
		{
			while (to < length && labels[to] == labels[from])
				to++;
			if (out)
				out[count] =
					(Span){span->y, (uint16_t) (span->left + from), (uint16_t) (span->left + to),
						   labels[from] != 0 ? labels[from] - 1 : seeds + span->piece};
		}
	}
	return count;
}

/* Between the labels of pixels that are next to each other on one surface. */
static void
note_cuts(const Cutter *cutter)
{
	Tabletop *scene = cutter->scene;
	const ptrdiff_t steps[] = {1, cutter->copy.width};

	for (const Span *span = scene->pieces.spans;
		 span < scene->pieces.spans + scene->pieces.span_count; span++, check_interrupts())
		for (size_t at = span_start(cutter, span), end = at + span->right - span->left; at < end;
			 at++)
			for (int way = 0; way < 2; way++)
			{
				const float *z = cutter->copy.pixels + at;
				uint32_t other = cutter->labels[at + steps[way]];

				if (other != 0 && other - 1 != span->piece &&
					fabsf(z[steps[way]] - *z) <= scene->jump * pixel_width(&scene->lens, *z))
					note_contact(scene, span->piece, other - 1);
			}
}

void
cut_at_creases(Tabletop *scene)
{
	if (scene->pieces.count == 0)
		return;

	Cutter cutter = start_cutting(scene);
	uint32_t seeds = plant_seeds(&cutter);

	grow_seeds(&cutter);

	Pieces cut = {.span_count = cut_spans(&cutter, seeds, NULL),
				  .count = seeds + scene->pieces.count};

	cut.spans = scratch_alloc(cut.span_count, sizeof(Span));
	cut.area = scratch_zero(cut.count, sizeof(uint32_t));
	cut_spans(&cutter, seeds, cut.spans);
	for (const Span *span = cut.spans; span < cut.spans + cut.span_count; span++)
		cut.area[span->piece] += span->right - span->left;
	scene->pieces = cut;
	note_cuts(&cutter);
}
