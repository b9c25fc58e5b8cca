#include "sensor/objects.h"

#include <stdlib.h>

#include "sensor/camera_guess.h"
#include "sensor/hidden_joins.h"
#include "sensor/noise.h"
#include "sensor/sparse.h"

#define DEFAULT_GAP 7 /* pixel widths, of which a Kinect's is 2 mm at one metre */
#define DEFAULT_MIN_PIXELS 150

#define NO_SPAN UINT32_MAX

/* 0 means that the frame decides. */
const Option object_options[] = {
	{"min_height", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"gap", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"min_pixels", OPTION_INTEGER, "0", 0, MAX_IMAGE_PIXELS},
	{0},
};

typedef struct Group
{
	uint32_t area;
	uint32_t first_span;
} Group;

/* Erases the pixels that are no higher above a plane than `least`, plus `widths` pixel widths. */
static void
erase_below(Image *image, const Lens *lens, const Plane *plane, float least, float widths)
{
	float *heights = scratch_alloc((size_t) image->width, sizeof(float));
	float floor = least - (float) plane->offset + widths * lens->base;
	float rise = widths * lens->spread;

	for (int y = 0; y < image->height; y++, check_interrupts())
	{
		float *row = image_row(image, y);

		Kernel(project_row)(image, lens, y, plane->normal, heights);
		for (int x = 0, width = image->width; x < width; x++)
			row[x] = heights[x] > floor + rise * row[x] ? row[x] : 0;
	}
}

/* What rises less than this many pixel widths from a plane is its noise or its warp. */
static float
plane_clearance(const Plane *plane)
{
	return 1.5F + 3 * plane->roughness;
}

static void
find_standing(Tabletop *scene, const DepthImage *depth, float min_height)
{
	const Support *support = &scene->support;

	scene->standing =
		depth_crop(depth, (PixelBox){0, 0, scene->frame->width, scene->frame->height}).distance;
	erase_below(&scene->standing, &scene->lens, &support->plane, min_height,
				min_height > 0 ? 0 : plane_clearance(&support->plane));
	for (const Plane *wall = support->walls; wall < support->walls + support->wall_count; wall++)
		erase_below(&scene->standing, &scene->lens, wall, 0, 1.5F * plane_clearance(wall));
	scene->pieces = find_surfaces(&scene->standing, &scene->lens, scene->jump);
	scene->sets = sets_create(scene->pieces.count);
}

static int
larger_first(const void *left, const void *right)
{
	const Group *a = left;
	const Group *b = right;

	if (a->area != b->area)
		return a->area > b->area ? -1 : 1;
	return (a->first_span > b->first_span) - (a->first_span < b->first_span);
}

/* Lists the sets of at least min_pixels, and chains each one's spans through `next`. */
static size_t
list_groups(Tabletop *scene, uint32_t min_pixels, Group *groups, uint32_t *next)
{
	const Pieces *pieces = &scene->pieces;
	size_t count = 0;

	for (uint32_t i = 0; i < pieces->count; i++)
		groups[i] = (Group){0, NO_SPAN};
	for (uint32_t i = (uint32_t) pieces->span_count; i-- > 0;)
	{
		const Span *span = &pieces->spans[i];
		Group *group = &groups[sets_find(scene->sets, span->piece)];

		next[i] = group->first_span;
		group->first_span = i;
		group->area += span->right - span->left;
	}
	for (uint32_t i = 0; i < pieces->count; i++)
		if (groups[i].area >= min_pixels)
			groups[count++] = groups[i];
	qsort(groups, count, sizeof(Group), larger_first);
	return count;
}

/* Sets all but the crop. False for a bump in the support, or a thing that is not over it. */
static bool
measure_object(const Tabletop *scene, uint32_t first, const uint32_t *next, double min_top,
			   SceneObject *object)
{
	const Support *support = &scene->support;
	Outline outline = outline_empty();
	double top = 0;
	double sides[2];
	Vec3 middle;

	object->box = NO_PIXELS;
	for (uint32_t i = first; i != NO_SPAN; i = next[i], check_interrupts())
	{
		const Span *span = &scene->pieces.spans[i];

		box_add_span(&object->box, span);
		/* Every fourth pixel, and the last solid one. */
		for (int x = span->left + 1, last = span->right - 2; x <= last;
			 x = x < last ? MIN(x + 4, last) : x + 1)
			if (is_solid(scene, span, x))
			{
				Vec3 place = pixel_place(scene, x, span->y);

				outline_add(&outline, place);
				top = MAX(top, place.z);
			}
	}
	if (top <= min_top)
		return false;
	outline_rectangle(&outline, &middle, sides);
	object->extent = vec3(sides[0], sides[1], top);
	object->centre = mat3_apply_transposed(
		&support->frame, vec3(middle.x, middle.y, top / 2 - support->plane.offset));
	return outline_holds(&support->outline, middle, 20 * support->pixel_width + sides[1] / 4);
}

static Bytes
cut_out(const DepthImage *depth, const Tabletop *scene, uint32_t first, const uint32_t *next,
		PixelBox box)
{
	ScratchMark mark = scratch_mark();
	DepthImage crop = depth_crop(depth, box);

	memset(crop.distance.pixels, 0, image_area(&crop.distance) * sizeof(float));
	for (uint32_t i = first; i != NO_SPAN; i = next[i])
	{
		const Span *span = &scene->pieces.spans[i];

		memcpy(image_row(&crop.distance, span->y - box.top) + (span->left - box.left),
			   image_row(scene->frame, span->y) + span->left,
			   (size_t) (span->right - span->left) * sizeof(float));
	}
	crop.isolated = true;
	if (crop.guess != PROJECTION_UNKNOWN)
		crop.projection = PROJECTION_UNKNOWN;

	Bytes bytes = depth_encode(&crop);

	scratch_release(mark);
	return bytes;
}

static int
collect_objects(const DepthImage *depth, Tabletop *scene, const Settings *settings,
				SceneObject **objects)
{
	int min_pixels = setting_int(settings, "min_pixels");
	double min_top = setting_number(settings, "min_height");
	Group *groups = scratch_alloc(scene->pieces.count, sizeof(Group));
	uint32_t *next = scratch_alloc(scene->pieces.span_count, sizeof(uint32_t));
	size_t candidates = list_groups(
		scene, min_pixels > 0 ? (uint32_t) min_pixels : DEFAULT_MIN_PIXELS, groups, next);
	int count = 0;

	if (min_top == 0)
		min_top = 2 * plane_clearance(&scene->support.plane) * scene->support.pixel_width;
	*objects = mem_alloc(MIN(candidates, MAX_OBJECTS) + 1, sizeof(SceneObject));
	for (size_t i = 0; i < candidates; i++)
	{
		SceneObject *object = &(*objects)[count];

		if (!measure_object(scene, groups[i].first_span, next, min_top, object))
			continue;
		if (++count > MAX_OBJECTS)
			fail_hint(PAST_LIMIT, "Raise min_pixels or min_height.",
					  "depth image has more than %d objects", MAX_OBJECTS);
		object->crop = cut_out(depth, scene, groups[i].first_span, next, object->box);
	}
	return count;
}

int
depth_objects(const DepthImage *depth, const Settings *given, SceneObject **objects)
{
	ScratchMark mark = scratch_mark();
	Settings settings = {0};
	PixelBox box = depth_data_box(depth);

	settings_resolve(&settings, given, object_options);
	*objects = NULL;
	if (box.right == 0)
		return 0;

	DepthImage seen = depth_guess_camera(depth, box), known = depth_densify(&seen, &box);
	Tabletop scene = {.frame = &known.distance, .lens = depth_lens(&known)};
	float noise = estimate_noise(scene.frame, &scene.lens);
	double gap = setting_number(&settings, "gap");

	if (!find_support(scene.frame, &scene.lens, noise, &scene.support))
		fail_hint(BAD_DATA, "If it shows one object, use it as it is.",
				  "found no table or floor in the depth image");
	scene.jump = surface_jump(noise);
	find_standing(&scene, &known, (float) setting_number(&settings, "min_height"));
	join_neighbours(&scene, gap > 0 ? gap : DEFAULT_GAP * scene.support.pixel_width);
	join_vessels(&scene);
	join_occluded(&scene);
	join_limbs(&scene);

	int count = collect_objects(&known, &scene, &settings, objects);

	scratch_release(mark);
	return count;
}
