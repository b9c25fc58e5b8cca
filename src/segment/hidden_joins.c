/*
 * The shares and angles here are round numbers, from work on the frames of eval/table_scenes.sql.
 * Each rule asks for several signs at once, since a wrong join spoils two objects.
 */
#include "segment/hidden_joins.h"

#define MAX_LINKS 256
#define MAX_WALLS 256
#define MIN_WALL_PIXELS 100
#define SLOPE_PIXELS 12 /* over which a surface's slope is measured */
#define EDGE_PIXELS 2   /* at an edge, which may be a blend of two surfaces */
#define MAX_SPANS_BETWEEN 16

/* What the rules need to know of a set of pieces. Each span counts as its middle pixel times its
 * length. */
typedef struct Summary
{
	PixelBox box;
	float area, spans;
	float height; /* the greatest */
	float hollow; /* the sum of how far the middles lie behind the ends: positive if concave */
	Vec3 places;  /* the sum of the middles' places on the support */
} Summary;

/*
 * Two sets with something nearer between them: in how many rows that is so, and in how many of
 * those their surfaces line up.
 */
typedef struct Link
{
	uint32_t left, right;
	int rows, aligned;
} Link;

static const Summary *
summarise_sets(Tabletop *scene)
{
	const Pieces *pieces = &scene->pieces;
	Summary *summaries = scratch_alloc(pieces->count, sizeof(Summary));

	for (uint32_t i = 0; i < pieces->count; i++)
		summaries[i] = (Summary){NO_PIXELS};
	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
	{
		Summary *set = &summaries[set_of(scene, span->piece)];
		const float *row = image_row(scene->frame, span->y);
		int middle = (span->left + span->right) / 2;
		float length = (float) (span->right - span->left);
		Vec3 place = pixel_place(scene, middle, span->y);

		box_add_span(&set->box, span);
		set->area += length;
		set->spans++;
		set->height = fmaxf(set->height, (float) place.z);
		set->hollow += length * (row[middle] - 0.5F * (row[span->left] + row[span->right - 1]));
		set->places = vec3_step(set->places, vec3(place.x, place.y, 0), length);
	}
	return summaries;
}

static bool
equally_tall(const Summary *a, const Summary *b)
{
	return MIN(a->height, b->height) > 0.75F * MAX(a->height, b->height);
}

/*
 * The far wall is concave by 4% of its width, and the near one convex. They share most of their
 * columns, are about as tall, and stand within a diameter of each other.
 */
static bool
are_walls_of_vessel(const Tabletop *scene, const Summary *far, const Summary *near)
{
	Vec3 far_place = vec3_scale(far->places, 1 / far->area);
	Vec3 near_place = vec3_scale(near->places, 1 / near->area);
	Vec3 point = mat3_apply_transposed(
		&scene->support.frame, vec3(far_place.x, far_place.y, -scene->support.plane.offset));
	float pixel = pixel_width(&scene->lens, (float) point.z);
	float far_width = (float) (far->box.right - far->box.left);
	float near_width = (float) (near->box.right - near->box.left);
	float shared =
		(float) (MIN(far->box.right, near->box.right) - MAX(far->box.left, near->box.left));

	return far->hollow / far->area > 0.04F * far_width * pixel && near->hollow < 0 &&
		   shared > 0.8F * MIN(far_width, near_width) &&
		   shared > 0.45F * MAX(far_width, near_width) && far->box.top < near->box.top &&
		   equally_tall(far, near) &&
		   vec3_length(vec3_sub(far_place, near_place)) < 1.1F * MAX(far_width, near_width) * pixel;
}

void
join_vessels(Tabletop *scene)
{
	ScratchMark mark = scratch_mark();
	const Summary *sets = summarise_sets(scene);
	uint32_t walls[MAX_WALLS];
	int count = 0;

	for (uint32_t i = 0; i < scene->pieces.count && count < MAX_WALLS; i++)
		if (sets[i].area >= MIN_WALL_PIXELS)
			walls[count++] = i;
	for (int far = 0; far < count; far++)
		for (int near = 0; near < count; near++)
			if (are_walls_of_vessel(scene, &sets[walls[far]], &sets[walls[near]]))
				join_pieces(scene, walls[far], walls[near]);
	scratch_release(mark);
}

static bool
is_long(const Span *span)
{
	return span->right - span->left > 2 * EDGE_PIXELS + 2;
}

/* Whether the pixels between two spans are mostly nearer than both, and hardly any are farther. */
static bool
is_hidden_between(const Tabletop *scene, const Span *left, const Span *right)
{
	const float *row = image_row(scene->frame, left->y);
	float from = row[left->right - 1];
	float to = row[right->left];
	float slope = (to - from) / (float) (right->left - left->right + 1);
	float jump = scene->jump * pixel_width(&scene->lens, from);
	int nearer = 0;
	int others = 0;

	for (int x = left->right; x < right->left && others <= 2 * EDGE_PIXELS; x++)
		if (row[x] > 0)
			*(row[x] < from + slope * (float) (x - left->right) - jump ? &nearer : &others) += 1;
	return others <= 2 * EDGE_PIXELS && 3 * nearer > right->left - left->right;
}

/* Whether a flat or gently bulging surface could run from one span to the other. */
static bool
line_up(const Tabletop *scene, const Span *left, const Span *right)
{
	const float *row = image_row(scene->frame, left->y);
	int from = left->right - 1 - EDGE_PIXELS;
	int to = right->left + EDGE_PIXELS;
	int before = MAX(left->left + 1, from - SLOPE_PIXELS);
	int after = MIN(right->right - 2, to + SLOPE_PIXELS);
	float width = pixel_width(&scene->lens, row[from]);
	float chord = atanf((row[to] - row[from]) / (width * (float) (to - from)));
	float entry = chord - atanf((row[from] - row[before]) / (width * (float) (from - before)));
	float exit = atanf((row[after] - row[to]) / (width * (float) (after - to))) - chord;

	/* In radians: hardly concave at either end, bulging by under 70 degrees in all, and about
	 * evenly. */
	return MIN(entry, exit) > -0.35F && entry + exit < 1.2F && fabsf(entry - exit) < 0.6F;
}

static Link *
find_link(Link *links, int *count, uint32_t left, uint32_t right)
{
	for (int i = 0; i < *count; i++)
		if (links[i].left == left && links[i].right == right)
			return &links[i];
	if (*count == MAX_LINKS)
		return NULL;
	links[*count] = (Link){left, right};
	return &links[(*count)++];
}

/* The surface must line up along much of the shorter part, or clutter would join by chance. */
static bool
is_one_surface(const Link *link, const Summary *left, const Summary *right)
{
	int rows = MIN(left->box.bottom - left->box.top, right->box.bottom - right->box.top);

	return link->aligned >= MAX(5, rows / 3) && 2 * link->aligned > link->rows &&
		   equally_tall(left, right);
}

void
join_occluded(Tabletop *scene)
{
	ScratchMark mark = scratch_mark();
	const Span *end = scene->pieces.spans + scene->pieces.span_count;
	const Summary *sets = summarise_sets(scene);
	Link links[MAX_LINKS];
	int count = 0;

	for (const Span *left = scene->pieces.spans; left < end; left++, check_interrupts())
		for (const Span *right = left + 1; is_long(left) && right < end && right->y == left->y &&
										   right - left <= MAX_SPANS_BETWEEN;
			 right++)
		{
			uint32_t a = set_of(scene, left->piece);
			uint32_t b = set_of(scene, right->piece);

			if (a == b || !is_long(right) || !is_hidden_between(scene, left, right))
				continue;

			Link *link = find_link(links, &count, a, b);

			if (link)
			{
				link->rows++;
				link->aligned += line_up(scene, left, right);
			}
		}
	for (const Link *link = links; link < links + count; link++)
		if (is_one_surface(link, &sets[link->left], &sets[link->right]))
			join_pieces(scene, link->left, link->right);
	scratch_release(mark);
}

/* A limb has a small share of the body's area, or a mean width under a fifth of the body's. */
static bool
is_limb_of(const Summary *limb, const Summary *body)
{
	return limb->area < 0.15F * body->area ||
		   limb->area / limb->spans < 0.2F * (float) (body->box.right - body->box.left);
}

void
join_limbs(Tabletop *scene)
{
	ScratchMark mark = scratch_mark();
	const Summary *sets = summarise_sets(scene);
	Overlap *end = scene->overlaps + scene->overlap_count;

	for (Overlap *pair = scene->overlaps; pair < end; pair++)
		*pair = (Overlap){set_of(scene, pair->a), set_of(scene, pair->b)};
	for (const Overlap *pair = scene->overlaps; pair < end; pair++)
		if (is_limb_of(&sets[pair->a], &sets[pair->b]) ||
			is_limb_of(&sets[pair->b], &sets[pair->a]))
			join_pieces(scene, pair->a, pair->b);
	scratch_release(mark);
}
