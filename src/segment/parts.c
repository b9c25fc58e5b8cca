/* Lengths here are in pixels, or pixel widths. */
#include "segment/parts.h"

#define BEYOND 4    /* past the outline, clear of the blend at its edge */
#define FAR_SIDE 10 /* from a seam, clear of a camera's blur */
#define CHORDS 96
#define PLANE_TRIALS 24

/* An outline is looked at in every so many rows and columns. */
#define RIM_STRIDE 2

/* Whether the camera saw something clearly behind this point, so that it lies in open space. */
static bool
is_open(const Tabletop *scene, Vec3 point)
{
	const Lens *lens = &scene->lens;
	double width = pixel_width(lens, (float) point.z), per_width = 1 / width;
	double x = point.x * per_width + lens->cx + 0.5;
	double y = point.y * per_width / lens->aspect + lens->cy + 0.5;

	return x >= 0 && y >= 0 && x < scene->frame->width && y < scene->frame->height &&
		   image_row(scene->frame, (int) y)[(int) x] > point.z + (2 + 3 * scene->noise) * width;
}

double
open_chords(const Tabletop *scene, const Part *a, const Part *b)
{
	Rng rng = {1};
	int open = 0;

	for (int i = 0; i < CHORDS; i++)
	{
		Vec3 from = a->points[i % a->count], to = b->points[rng_below(&rng, (size_t) b->count)];

		open += is_open(scene, vec3_mix(from, 0.35, to, 0.65)) ||
				is_open(scene, vec3_mix(from, 0.65, to, 0.35));
	}
	return (double) open / CHORDS;
}

static double
flat_share(const Tabletop *scene, const Part *part)
{
	Rng rng = {1};
	double tolerance = (0.7 + 1.5 * scene->noise) * part->width;
	int most = 0;

	for (int trial = 0; trial < PLANE_TRIALS; trial++)
	{
		int first = trial * part->count / PLANE_TRIALS, on = 0;
		Vec3 origin = part->points[first];
		Vec3 normal = vec3_unit(
			vec3_cross(vec3_sub(part->points[(first + 1 + trial % 3) % part->count], origin),
					   vec3_sub(part->points[rng_below(&rng, (size_t) part->count)], origin)));
		double offset = vec3_dot(normal, origin);

		for (int i = 0; i < part->count; i++)
			on += fabs(vec3_dot(normal, part->points[i]) - offset) < tolerance;
		most = offset != 0 ? MAX(most, on) : most;
	}
	return (double) most / part->count;
}

static void
place_part(const Tabletop *scene, Part *part)
{
	Mat3 scatter = {0};

	part->middle = vec3(0, 0, 0);
	part->plan = outline_empty();
	part->low = INFINITY;
	part->high = part->width = 0;
	for (int i = 0; i < part->count; i++)
	{
		Vec3 place = part->places[i] = support_place(&scene->support, part->points[i]);

		part->middle = vec3_step(part->middle, place, 1.0 / part->count);
		outline_add(&part->plan, place);
		part->low = MIN(part->low, place.z);
		part->high = MAX(part->high, place.z);
		part->width += pixel_width(&scene->lens, (float) part->points[i].z) / part->count;
	}
	for (int i = 0; i < part->count; i++)
		mat3_add_square(&scatter, vec3_sub(part->places[i], part->middle), 1.0 / part->count);
	part->upright = fabs(mat3_eigenvectors(&scatter, part->spreads).row[2].z);
	for (int axis = 0; axis < 3; axis++)
		part->spreads[axis] = sqrt(fmax(part->spreads[axis], 0));
}

static void
describe_part(const Tabletop *scene, Part *part)
{
	Vec3 up = scene->support.plane.normal;

	place_part(scene, part);
	part->flat = flat_share(scene, part);
	part->open = open_chords(scene, part, part);
	part->aloft = part->overhang = 0;
	for (int i = 0; i < part->count; i++)
	{
		double height = part->places[i].z, share = 1.0 / part->count;

		part->aloft +=
			share * is_open(scene, vec3_step(part->points[i], up, part->low / 2 - height));
		part->overhang += share * is_open(scene, vec3_step(part->points[i], up, -height / 2));
	}
}

void
part_absorb(const Tabletop *scene, Part *part, const Part *other, const Contact *shared)
{
	int given = (int) lrint((double) PART_SAMPLES * other->area / (part->area + other->area));
	int kept = MIN(PART_SAMPLES - given, part->count);

	given = MIN(given, other->count);
	for (int i = 0; i < kept; i++)
		part->points[i] = part->points[(2 * i + 1) * part->count / (2 * kept)];
	for (int i = 0; i < given; i++)
		part->points[kept + i] = other->points[(2 * i + 1) * other->count / (2 * given)];
	part->count = kept + given;
	part->area += other->area;
	part->pieces += other->pieces;
	if (scene->pieces.area[other->piece] > scene->pieces.area[part->piece])
		part->piece = other->piece;
	part->box = (PixelBox){MIN(part->box.left, other->box.left), MIN(part->box.top, other->box.top),
						   MAX(part->box.right, other->box.right),
						   MAX(part->box.bottom, other->box.bottom)};
	for (int kind = 0; kind < RIM_KINDS; kind++)
		part->rim[kind] += other->rim[kind];
	part->rim[RIM_ALL] = fmaxf(part->rim[RIM_ALL] - shared->sums[SEAM] - shared->sums[STEP], 0);
	describe_part(scene, part);
}

typedef struct Survey
{
	Tabletop *scene;
	Part **parts;
	uint32_t *owners; /* for each pixel: 1 + the number of its part's set, or 0 */
	uint32_t *seen;   /* for each set: how many of its pixels have been passed */
} Survey;

/* The index of the pixel so many steps on, or of the last one in the frame. */
static inline size_t
pixel_along(const Image *frame, int x, int y, const int step[2], int steps)
{
	return (size_t) CLAMP(y + steps * step[1], 0, frame->height - 1) * frame->width +
		   CLAMP(x + steps * step[0], 0, frame->width - 1);
}

/* The sine of the angle by which the surface turns at a pixel; positive in a valley. */
static float
valley_at(const Tabletop *scene, int x, int y, const int step[2], int reach)
{
	const Image *frame = scene->frame;
	float z = image_row(frame, y)[x], run = (float) reach * pixel_width(&scene->lens, z);
	float before = frame->pixels[pixel_along(frame, x, y, step, -reach)];
	float after = frame->pixels[pixel_along(frame, x, y, step, reach)];
	float in = (z - before) / run, out = (after - z) / run;

	return before > 0 && after > 0 ? (in - out) / sqrtf((1 + in * in) * (1 + out * out)) : 0;
}

/* Tallies what lies past a pixel whose neighbour, one step on, is not its own part's. */
static void
trace_rim(const Survey *survey, uint32_t set, int x, int y, const int step[2])
{
	Tabletop *scene = survey->scene;
	const Image *frame = scene->frame;
	size_t next = pixel_along(frame, x, y, step, 1), past = pixel_along(frame, x, y, step, BEYOND);

	if (survey->owners[past] == set + 1)
		return;

	float z = image_row(frame, y)[x], width = pixel_width(&scene->lens, z);
	float drop = frame->pixels[past] > 0 ? (frame->pixels[past] - z) / width : 0;
	float *rim = survey->parts[set]->rim, height = (float) pixel_place(scene, x, y).z;
	bool seam = survey->owners[next] != 0 && survey->owners[next] != set + 1 &&
				fabsf(frame->pixels[next] - z) <= scene->jump * width;
	uint32_t other = survey->owners[seam ? next : past];

	rim[RIM_ALL] += RIM_STRIDE;
	rim[RIM_EXPOSED] += RIM_STRIDE * (float) (!seam && (drop > scene->jump || drop == 0));
	rim[RIM_HIDDEN] += RIM_STRIDE * (float) (!seam && drop < -scene->jump);
	rim[RIM_FOOT] +=
		RIM_STRIDE *
		(float) (other == 0 && height < (BEYOND + plane_clearance(&scene->support.plane)) * width);
	if (other == 0)
		return;

	float *sums = contact_between(scene, set, other - 1)->sums;

	sums[seam ? SEAM : STEP] += RIM_STRIDE;
	if (seam)
	{
		sums[SEAM_HEIGHT] += RIM_STRIDE * height;
		sums[SEAM_SHARP] += RIM_STRIDE * valley_at(scene, x, y, step, BEYOND);
		sums[SEAM_WIDE] += RIM_STRIDE * valley_at(scene, x, y, step, FAR_SIDE);
	}
	else
		sums[STEP_DROP] += RIM_STRIDE * (set < other - 1 ? drop : -drop);
}

static void
survey_span(const Survey *survey, const Span *span, uint32_t set)
{
	static const int left[] = {-1, 0}, right[] = {1, 0}, up[] = {0, -1}, down[] = {0, 1};
	const Tabletop *scene = survey->scene;
	const Image *frame = scene->frame;
	const uint32_t *above = survey->owners + (size_t) MAX(span->y - 1, 0) * frame->width;
	const uint32_t *row = survey->owners + (size_t) span->y * frame->width;
	const uint32_t *below =
		survey->owners + (size_t) MIN(span->y + 1, frame->height - 1) * frame->width;
	Part *part = survey->parts[set];

	if (span->y % RIM_STRIDE == 0 && row[MAX(span->left - 1, 0)] != set + 1)
		trace_rim(survey, set, span->left, span->y, left);
	if (span->y % RIM_STRIDE == 0 && row[MIN(span->right, frame->width - 1)] != set + 1)
		trace_rim(survey, set, span->right - 1, span->y, right);
	for (int x = ROUND_UP(span->left, RIM_STRIDE); x < span->right; x += RIM_STRIDE)
	{
		if (above[x] != set + 1)
			trace_rim(survey, set, x, span->y, up);
		if (below[x] != set + 1)
			trace_rim(survey, set, x, span->y, down);
	}
	survey->seen[set] += span->right - span->left;

	/* Each sample is drawn in from the span's ends, whose pixels may blend two surfaces. */
	for (int64_t due, inset = MIN((span->right - span->left - 1) / 2, 1);
		 (due = (int64_t) part->area * (2 * part->count + 1) / (2 * PART_SAMPLES)) <
		 survey->seen[set];)
	{
		int x = (int) CLAMP(span->right - (survey->seen[set] - due), span->left + inset,
							span->right - 1 - inset);

		part->points[part->count++] =
			lens_point(&scene->lens, x, span->y, image_row(frame, span->y)[x]);
	}
}

Part **
survey_parts(Tabletop *scene)
{
	const Pieces *pieces = &scene->pieces;
	const Span *end = pieces->spans + pieces->span_count;
	Survey survey = {scene, scratch_zero(pieces->count, sizeof(Part *))};

	for (uint32_t piece = 0; piece < pieces->count; piece++)
	{
		uint32_t set = set_of(scene, piece);

		if (!scene->bodies[set])
			continue;
		if (set == piece)
			*(survey.parts[set] = scratch_alloc(1, sizeof(Part))) = (Part){piece, 0, 1, NO_PIXELS};

		Part *part = survey.parts[set];

		part->area += pieces->area[piece];
		part->piece = pieces->area[piece] > pieces->area[part->piece] ? piece : part->piece;
	}

	ScratchMark mark = scratch_mark();

	survey.owners = scratch_zero(image_area(scene->frame), sizeof(uint32_t));
	survey.seen = scratch_zero(pieces->count, sizeof(uint32_t));
	for (const Span *span = pieces->spans; span < end; span++)
	{
		uint32_t set = set_of(scene, span->piece);
		uint32_t *row = survey.owners + (size_t) span->y * scene->frame->width;

		if (!survey.parts[set])
			continue;
		box_add_span(&survey.parts[set]->box, span);
		for (int x = span->left; x < span->right; x++)
			row[x] = set + 1;
	}
	for (const Span *span = pieces->spans; span < end; span++, check_interrupts())
		if (survey.parts[set_of(scene, span->piece)])
			survey_span(&survey, span, set_of(scene, span->piece));
	scratch_release(mark);
	for (uint32_t set = 0; set < pieces->count; set++, check_interrupts())
		if (survey.parts[set])
			describe_part(scene, survey.parts[set]);
	return survey.parts;
}
