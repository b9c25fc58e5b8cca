#include "segment/creases.h"

#include "sensor/repair.h"

/*
 * A crease is sought between points this many pixels to each side, where the surface must turn by
 * the angle with this tangent. Further scales found no more objects in eval/piles.c.
 */
#define REACH 4
#define DIAGONAL_REACH 3
#define TANGENT 0.45F

#define MARGIN 6 /* empty pixels around the working copy, more than any reach */

/* Creases are widened by this many pixels, which closes the gaps that noise leaves in them. */
#define WIDENING 3

/* What creases enclose is a piece only if it has this many pixels. */
#define MIN_SEED_PIXELS 60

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
			 uint8_t *restrict marks)
{
	float base = run * lens->base, spread = run * lens->spread;

	for (int i = 0; i < count; i++)
	{
		float width = base + spread * z[i];
		float in = z[i] - z[i - offset], out = z[i + offset] - z[i];

		marks[i] |= (z[i - offset] > 0) & (z[i + offset] > 0) & (in > out) &
					((in - out) * width > TANGENT * (width * width + in * out));
	}
}

/* Along one axis, whose pixels are `step` apart. It leaves out the image's margin. */
static void
widen(const uint8_t *marks, size_t area, size_t step, uint8_t *restrict out)
{
	for (size_t i = WIDENING * step; i < area - WIDENING * step; i++)
	{
		uint8_t any = 0;

		for (size_t k = 0; k <= (size_t) 2 * WIDENING; k++)
			any |= marks[i + (k - WIDENING) * step];
		out[i] = any;
	}
}

/* The copy without its creases. */
static Image
between_creases(const Cutter *cutter)
{
	const Pieces *pieces = &cutter->scene->pieces;
	size_t area = image_area(&cutter->copy);
	ptrdiff_t down = cutter->copy.width;
	const ptrdiff_t offsets[] = {REACH, REACH * down, DIAGONAL_REACH * (down + 1),
								 DIAGONAL_REACH * (down - 1)};
	uint8_t *marks = scratch_zero(area, 1), *spare = scratch_zero(area, 1);
	Image rest = scratch_image(cutter->copy.width, cutter->copy.height);

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count;
		 span++, check_interrupts())
		for (size_t way = 0, at = span_start(cutter, span); way < COUNT_OF(offsets); way++)
			mark_valleys(cutter->copy.pixels + at, span->right - span->left, offsets[way],
						 &cutter->scene->lens, way < 2 ? REACH : (float) M_SQRT2 * DIAGONAL_REACH,
						 marks + at);
	widen(marks, area, 1, spare);
	widen(spare, area, (size_t) down, marks);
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
	{
		uint32_t *row = cutter->labels + (size_t) span->y * rest.width, label = span->piece + 1;

		if (seeds.area[span->piece] >= MIN_SEED_PIXELS)
			for (int x = span->left, end = span->right; x < end; x++)
				row[x] = label;
	}
	scratch_release(mark);
	return seeds.count;
}

/* The seeds grow over the creases, breadth first, until they meet. */
static void
grow_seeds(Cutter *cutter)
{
	enum
	{
		ROUNDS = 16 /* half the widest crease */
	};
	ScratchMark mark = scratch_mark();
	const Pieces *pieces = &cutter->scene->pieces;
	const ptrdiff_t steps[] = {-1, 1, -cutter->copy.width, cutter->copy.width};
	const float *z = cutter->copy.pixels;
	uint32_t *labels = cutter->labels;
	uint32_t *queue = scratch_alloc(image_area(&cutter->copy) + 1, sizeof(uint32_t));
	size_t count = 0;

	/* It starts with the seeds' edges. */
	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
		for (size_t at = span_start(cutter, span), end = at + span->right - span->left; at < end;
			 at++)
		{
			queue[count] = (uint32_t) at;
			count += (labels[at] != 0) & ((labels[at - 1] & labels[at + 1] & labels[at + steps[2]] &
										   labels[at + steps[3]]) != labels[at]);
		}
	for (size_t round = 0, next = 0; round < ROUNDS; round++, check_interrupts())
		for (size_t end = count; next < end; next++)
		{
			size_t from = queue[next];
			float jump = cutter->scene->jump * pixel_width(&cutter->scene->lens, z[from]);

			for (int way = 0; way < 4; way++)
			{
				size_t to = from + steps[way];

				if (labels[to] == 0 && z[to] > 0 && fabsf(z[to] - z[from]) <= jump)
				{
					labels[to] = labels[from];
					queue[count++] = (uint32_t) to;
				}
			}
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
}
