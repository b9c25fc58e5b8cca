#include "sensor/pieces.h"

#include "geometry/disjoint_sets.h"
#include "image/depth_kernels.h"

#define MAX_SPANS 2000000

typedef struct Tracer
{
	const Image *image;
	const Lens *lens; /* NULL when tracing gaps */
	float jump;
} Tracer;

/* Returns how many spans there are, and writes them unless `spans` is NULL. */
static size_t
trace_spans(const Tracer *tracer, Span *spans)
{
	const Lens *lens = tracer->lens;
	size_t width = (size_t) tracer->image->width;
	size_t count = 0;

	for (int y = 0; y < tracer->image->height; y++, check_interrupts())
	{
		const float *row = image_row(tracer->image, y);

		for (size_t x = 0; (x += Kernel(run_length)(row + x, width - x, !lens)) < width; count++)
		{
			size_t left = x;

			x += lens ? Kernel(surface_length)(row + x, width - x, tracer->jump * lens->base,
											   tracer->jump * lens->spread)
					  : Kernel(run_length)(row + x, width - x, false);
			if (spans)
				spans[count] = (Span){(uint16_t) y, (uint16_t) left, (uint16_t) x};
		}
	}
	return count;
}

static bool
spans_connect(const Tracer *tracer, Span upper, Span lower)
{
	int from = MAX(upper.left, lower.left);
	int to = MIN(upper.right, lower.right);

	if (!tracer->lens || from > to)
		return from < to;

	const float *above = image_row(tracer->image, upper.y);
	const float *below = image_row(tracer->image, lower.y);

	for (int x = from - 1; x <= to; x++)
	{
		int u = CLAMP(x, upper.left, upper.right - 1);
		int v = CLAMP(x, lower.left, lower.right - 1);

		if (fabsf(above[u] - below[v]) <= tracer->jump * pixel_width(tracer->lens, above[u]))
			return true;
	}
	return false;
}

static DisjointSets
join_spans(const Tracer *tracer, const Span *spans, size_t count)
{
	DisjointSets sets = sets_create(count);

	for (uint32_t lower = 0, first = 0; lower < count; lower++)
	{
		Span span = spans[lower];

		while (spans[first].y + 1 < span.y ||
			   (spans[first].y < span.y && spans[first].right < span.left))
			first++;
		for (uint32_t upper = first; spans[upper].y < span.y && spans[upper].left <= span.right;
			 upper++)
			if (spans_connect(tracer, spans[upper], span))
				sets_join(&sets, upper, lower, false);
		if (lower % 65536 == 0)
			check_interrupts();
	}
	return sets;
}

static Pieces
find_pieces(const Tracer *tracer)
{
	Pieces pieces = {.span_count = trace_spans(tracer, NULL)};

	if (pieces.span_count > MAX_SPANS)
		fail_hint(PAST_LIMIT, "Check that it holds distances, or shrink it.",
				  "depth image breaks into more than %d fragments", MAX_SPANS);
	pieces.spans = scratch_alloc(pieces.span_count, sizeof(Span));
	pieces.area = scratch_zero(pieces.span_count, sizeof(uint32_t));
	trace_spans(tracer, pieces.spans);

	ScratchMark mark = scratch_mark();
	DisjointSets sets = join_spans(tracer, pieces.spans, pieces.span_count);

	pieces.count = sets_number(&sets, pieces.span_count);
	for (uint32_t i = 0; i < pieces.span_count; i++)
	{
		Span *span = &pieces.spans[i];

		span->piece = sets.parent[i];
		pieces.area[span->piece] += span->right - span->left;
	}
	scratch_release(mark);
	return pieces;
}

Pieces
find_surfaces(const Image *image, const Lens *lens, float jump)
{
	return find_pieces(&(Tracer){image, lens, jump});
}

Pieces
find_gaps(const Image *image)
{
	return find_pieces(&(Tracer){image});
}
