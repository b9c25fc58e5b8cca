/* The shares and lengths here come from simulated scenes: eval/piles.c. Lengths are pixel widths.
 */
#include "segment/parts.h"

#include "geometry/quantile.h"

#define SAMPLES 64 /* of each large piece */
#define MIN_BODY_PIXELS 300

/* A body's area is this many times its outline's length: a strip must be twice as wide. */
#define MIN_THICKNESS 4.0

/* The share of a body's outline past which lies something farther. The floor of a cup has none. */
#define MIN_EXPOSED 0.15
#define BEYOND 4 /* pixels past the outline, clear of the blend at its edge */

/* A piece is aloft if the camera sees under this share of it. */
#define ALOFT 0.3

/* The share of its chords that may pass through open space, in a convex solid and in a hollow. */
#define CONVEX 0.04
#define HOLLOW 0.35

/* One plane holds this share of a piece with a flat face. */
#define FLAT_FACE 0.25

/* A piece with this share of its neighbour's area is a knob; under one that is aloft, a leg. */
#define KNOB 0.04
#define LEG 0.2

/* What comes this near to the support stands on it, and likewise for another body's top. */
#define RESTING 12

typedef struct Part
{
	uint32_t piece;
	PixelBox box;
	int seen, count; /* pixels passed, and samples taken */
	Vec3 points[SAMPLES];
	double outline, exposed; /* in pixels */
	double low, high;        /* heights */
	double width;            /* of a pixel */
	double open;             /* the share of its chords that pass through open space */
	bool aloft, flat;
	bool limb;
} Part;

typedef struct Parts
{
	Tabletop *scene;
	uint32_t count;
	Part *items;
	Part **of_piece; /* NULL for a small one */
} Parts;

/* Whether the camera saw something clearly behind this point, so that it lies in open space. */
static bool
is_open(const Tabletop *scene, Vec3 point)
{
	const Lens *lens = &scene->lens;
	double width = pixel_width(lens, (float) point.z);
	double x = point.x / width + lens->cx + 0.5;
	double y = point.y / (width * lens->aspect) + lens->cy + 0.5;

	return x >= 0 && y >= 0 && x < scene->frame->width && y < scene->frame->height &&
		   image_row(scene->frame, (int) y)[(int) x] > point.z + (2 + 3 * scene->noise) * width;
}

/* Of chords from one part to the other, the share that pass through open space (Asafi 2013). */
static double
open_chords(const Tabletop *scene, const Part *a, const Part *b)
{
	enum
	{
		CHORDS = 200
	};
	Rng rng = {1};
	int open = 0;

	for (int i = 0; i < CHORDS; i++)
	{
		Vec3 from = a->points[rng_below(&rng, (size_t) a->count)];
		Vec3 to = b->points[rng_below(&rng, (size_t) b->count)];
		bool found = false;

		for (int quarter = 1; quarter < 4 && !found; quarter++)
			found = is_open(scene, vec3_mix(from, quarter / 4.0, to, 1 - quarter / 4.0));
		open += found;
	}
	return (double) open / CHORDS;
}

static bool
has_flat_face(const Tabletop *scene, const Part *part)
{
	Rng rng = {1};
	double tolerance = (0.7 + 1.5 * scene->noise) * part->width;

	for (int trial = 0; trial < SAMPLES; trial++)
	{
		Vec3 origin = part->points[trial % part->count];
		Vec3 normal = vec3_unit(
			vec3_cross(vec3_sub(part->points[(trial + 1 + trial % 3) % part->count], origin),
					   vec3_sub(part->points[rng_below(&rng, (size_t) part->count)], origin)));
		int on = 0;

		for (int i = 0; i < part->count && vec3_length(normal) > 0; i++)
			on += fabs(vec3_dot(normal, vec3_sub(part->points[i], origin))) < tolerance;
		if (on >= FLAT_FACE * part->count)
			return true;
	}
	return false;
}

/* Counts a pixel as outline if the one a step away is another piece's. */
static void
trace_edge(const Tabletop *scene, const uint32_t *owners, Part *part, int x, int y, int dx, int dy)
{
	const Image *frame = scene->frame;
	int u = CLAMP(x + BEYOND * dx, 0, frame->width - 1);
	int v = CLAMP(y + BEYOND * dy, 0, frame->height - 1);
	float z = image_row(frame, y)[x], beyond = image_row(&scene->standing, v)[u];

	if (owners[(size_t) v * frame->width + u] == part->piece + 1)
		return;
	part->outline++;
	part->exposed += beyond == 0 || beyond > z + scene->jump * pixel_width(&scene->lens, z);
}

static void
survey_span(const Tabletop *scene, const uint32_t *owners, const Span *span, Part *part)
{
	const Image *frame = scene->frame;
	const uint32_t *above = owners + (size_t) MAX(span->y - 1, 0) * frame->width;
	const uint32_t *below = owners + (size_t) MIN(span->y + 1, frame->height - 1) * frame->width;
	int64_t area = scene->pieces.area[part->piece];

	box_add_span(&part->box, span);
	trace_edge(scene, owners, part, span->left, span->y, -1, 0);
	trace_edge(scene, owners, part, span->right - 1, span->y, 1, 0);
	for (int x = span->left; x < span->right; x++, part->seen++)
	{
		if (above[x] != part->piece + 1)
			trace_edge(scene, owners, part, x, span->y, 0, -1);
		if (below[x] != part->piece + 1)
			trace_edge(scene, owners, part, x, span->y, 0, 1);
		if (part->seen >= area * (2 * part->count + 1) / (2 * SAMPLES) && is_solid(scene, span, x))
			part->points[part->count++] =
				lens_point(&scene->lens, x, span->y, image_row(frame, span->y)[x]);
	}
}

/* Whether much of the part has open space under it, half way up to this height. */
static bool
is_seen_under(const Tabletop *scene, const Part *part, double height)
{
	const Plane *plane = &scene->support.plane;
	int open = 0;

	for (int i = 0; i < part->count; i++)
		open += is_open(scene, vec3_step(part->points[i], plane->normal,
										 height / 2 - plane_height(plane, part->points[i])));
	return height > RESTING * part->width && open > ALOFT * part->count;
}

static void
describe_part(const Tabletop *scene, Part *part)
{
	const Plane *plane = &scene->support.plane;
	float heights[SAMPLES];

	part->low = INFINITY;
	for (int i = 0; i < part->count; i++)
	{
		double height = plane_height(plane, part->points[i]);

		heights[i] = (float) height;
		part->low = MIN(part->low, height);
		part->high = MAX(part->high, height);
		part->width += pixel_width(&scene->lens, (float) part->points[i].z) / part->count;
	}
	part->flat = has_flat_face(scene, part);

	/* A seat or a table's top may come in one piece with a leg, so its lowest points do not count.
	 */
	part->aloft =
		is_seen_under(scene, part, part->low) ||
		(part->flat && is_seen_under(scene, part, quantile(heights, (size_t) part->count, 0.3)));
	part->open = open_chords(scene, part, part);
	part->limb = scene->pieces.area[part->piece] < MIN_THICKNESS * part->outline ||
				 part->exposed < MIN_EXPOSED * part->outline;
}

/* The large pieces that touch another. */
static Parts
survey_parts(Tabletop *scene, uint32_t min_pixels)
{
	const Pieces *pieces = &scene->pieces;
	const Span *end = pieces->spans + pieces->span_count;
	Parts parts = {scene, .of_piece = scratch_zero(pieces->count, sizeof(Part *))};
	uint32_t *owners = scratch_zero(image_area(scene->frame), sizeof(uint32_t));

	parts.items = scratch_alloc(image_area(scene->frame) / min_pixels + 1, sizeof(Part));
	for (uint32_t piece = 0; piece < pieces->count; piece++)
		if (pieces->area[piece] >= min_pixels)
			*(parts.of_piece[piece] = &parts.items[parts.count++]) = (Part){piece, NO_PIXELS};
	for (const Span *span = pieces->spans; span < end; span++)
		for (int x = span->left; x < span->right; x++)
			owners[(size_t) span->y * scene->frame->width + x] = span->piece + 1;
	for (const Span *span = pieces->spans; span < end; span++, check_interrupts())
		if (parts.of_piece[span->piece])
			survey_span(scene, owners, span, parts.of_piece[span->piece]);
	for (Part *part = parts.items; part < parts.items + parts.count; part++, check_interrupts())
		if (part->count >= SAMPLES / 4)
			describe_part(scene, part);
		else
			parts.of_piece[part->piece] = NULL;
	return parts;
}

/* The inside of the far wall shows above the outside of the near one, and they are as tall. */
static bool
is_inside_of(const Part *inside, const Part *outside)
{
	int shared =
		MIN(inside->box.right, outside->box.right) - MAX(inside->box.left, outside->box.left);
	int narrower =
		MIN(inside->box.right - inside->box.left, outside->box.right - outside->box.left);

	return inside->open > HOLLOW && shared > 0.7 * narrower &&
		   inside->high > 0.75 * outside->high && outside->high > 0.6 * inside->high;
}

/* A round thing on a round one is likelier a head than a stack. */
static bool
is_head_of(const Part *head, const Part *trunk)
{
	return head->low > trunk->low + RESTING * head->width && !head->flat && !trunk->flat;
}

static bool
are_one_object(const Tabletop *scene, const Part *a, const Part *b)
{
	return is_inside_of(a, b) || is_inside_of(b, a) || is_head_of(a, b) || is_head_of(b, a) ||
		   open_chords(scene, a, b) < CONVEX;
}

/* Calls the rule on each pair of parts in contact, both ways round. */
static void
apply_rule(const Parts *parts, void (*rule)(Tabletop *scene, Part *part, const Part *neighbour))
{
	Tabletop *scene = parts->scene;

	for (size_t i = 0; i < scene->contact_count; i++, check_interrupts())
	{
		Part *a = parts->of_piece[scene->contacts[i].a], *b = parts->of_piece[scene->contacts[i].b];

		if (a && b)
		{
			rule(scene, a, b);
			rule(scene, b, a);
		}
	}
}

static void
mark_limb(Tabletop *scene, Part *part, const Part *neighbour)
{
	bool carries = neighbour->aloft && part->low < neighbour->low && part->high < neighbour->high;

	part->limb |= scene->pieces.area[part->piece] <
				  (carries ? LEG : KNOB) * scene->pieces.area[neighbour->piece];
}

/* The back of a chair seems to stand on something solid, since the seat hides what is under it. */
static void
mark_carried(Tabletop *scene, Part *part, const Part *neighbour)
{
	if (neighbour->aloft && part->low > RESTING * part->width && part->high > neighbour->high &&
		part->low > neighbour->high - 2 * RESTING * part->width)
		scene->bodies[part->piece] = false;
}

/* A plain solid may lean on another, or overhang it. */
static void
mark_leaning(Tabletop *scene, Part *part, const Part *neighbour)
{
	if (!part->limb && part->flat && part->open < HOLLOW && !neighbour->limb && !neighbour->aloft)
		scene->bodies[part->piece] = true;
}

static void
join_or_stack(Tabletop *scene, Part *part, const Part *neighbour)
{
	if (part->limb || neighbour->limb)
		return;
	if (are_one_object(scene, part, neighbour))
		join_pieces(scene, part->piece, neighbour->piece);
	else if (fabs(part->low - neighbour->high) < RESTING * part->width &&
			 part->high > neighbour->high)
		scene->bases[part->piece] = (float) neighbour->high;
}

void
find_bodies(Tabletop *scene, uint32_t min_pixels)
{
	ScratchMark mark = scratch_mark();
	Parts parts = survey_parts(scene, MAX(min_pixels, MIN_BODY_PIXELS));

	apply_rule(&parts, mark_limb);
	for (const Part *part = parts.items; part < parts.items + parts.count; part++)
		scene->bodies[part->piece] = parts.of_piece[part->piece] && !part->limb && !part->aloft;
	apply_rule(&parts, mark_carried);
	apply_rule(&parts, mark_leaning);
	apply_rule(&parts, join_or_stack);
	scratch_release(mark);
}
