#include "segment/objects.h"

#include <stdlib.h>

#include "sensor/camera_guess.h"
#include "sensor/noise.h"
#include "sensor/sparse.h"

#define NO_SPAN UINT32_MAX
#define DEFAULT_MIN_PIXELS 150

typedef struct Group
{
	uint32_t area;
	uint32_t first_span;
} Group;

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
		Group *group = &groups[set_of(scene, span->piece)];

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
measure_object(const Tabletop *scene, const Group *group, const uint32_t *next, double min_top,
			   SceneObject *object)
{
	const Support *support = &scene->support;
	ScratchMark mark = scratch_mark();
	Vec3 *places = scratch_alloc(group->area, sizeof(Vec3));
	size_t count = 0;
	uint32_t largest = scene->pieces.spans[group->first_span].piece;
	double top = 0;

	object->box = NO_PIXELS;
	for (uint32_t i = group->first_span; i != NO_SPAN; i = next[i], check_interrupts())
	{
		const Span *span = &scene->pieces.spans[i];

		box_add_span(&object->box, span);
		if (scene->pieces.area[span->piece] > scene->pieces.area[largest])
			largest = span->piece;
		/* Every fourth pixel, and the last solid one. */
		for (int x = span->left + 1, last = span->right - 2; x <= last;
			 x = x < last ? MIN(x + 4, last) : x + 1)
			if (is_solid(scene, span, x))
			{
				places[count] = pixel_place(scene, x, span->y);
				top = fmax(top, places[count++].z);
			}
	}

	Rectangle plan = top > min_top ? least_rectangle(places, count) : (Rectangle){0};
	double base = scene->bases[largest];
	Vec3 along = mat3_apply_transposed(&support->frame, plan.along);

	scratch_release(mark);
	along = vec3_scale(along, along.x < 0 ? -1 : 1);
	object->axes = (Mat3){{along, vec3_cross(support->plane.normal, along), support->plane.normal}};
	object->extent = vec3(plan.length, plan.width, top - base);
	object->centre =
		mat3_apply_transposed(&support->frame, vec3(plan.middle.x, plan.middle.y,
													(base + top) / 2 - support->plane.offset));
	return top > min_top && outline_holds(&support->outline, plan.middle,
										  20 * support->pixel_width + plan.width / 4);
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
	double min_top = setting_number(settings, "min_height");
	Group *groups = scratch_alloc(scene->pieces.count, sizeof(Group));
	uint32_t *next = scratch_alloc(scene->pieces.span_count, sizeof(uint32_t));
	uint32_t least = (uint32_t) setting_int(settings, "min_pixels");
	size_t candidates = list_groups(scene, least > 0 ? least : DEFAULT_MIN_PIXELS, groups, next);
	int count = 0;

	if (min_top == 0)
		min_top = 2 * plane_clearance(&scene->support.plane) * scene->support.pixel_width;
	*objects = mem_alloc(MIN(candidates, MAX_OBJECTS) + 1, sizeof(SceneObject));
	for (size_t i = 0; i < candidates; i++)
	{
		SceneObject *object = &(*objects)[count];

		if (!measure_object(scene, &groups[i], next, min_top, object))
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

	settings_resolve(&settings, given, object_options);
	*objects = NULL;

	double near = setting_number(&settings, "near"), far = setting_number(&settings, "far");
	DepthImage ranged =
		near > 0 || far > 0 ? depth_clip(depth, near, far > 0 ? far : INFINITY) : *depth;
	PixelBox box = depth_data_box(&ranged);

	if (box.right == 0)
	{
		scratch_release(mark);
		return 0;
	}

	DepthImage seen = depth_guess_camera(&ranged, box), known = depth_densify(&seen, &box);
	Tabletop scene = {.frame = &known.distance, .lens = depth_lens(&known)};

	scene.noise = estimate_noise(scene.frame, &scene.lens);
	if (!find_support(scene.frame, &scene.lens, scene.noise, &scene.support))
		fail_hint(BAD_DATA, "If it shows one object, use it as it is.",
				  "found no table or floor in the depth image");
	group_standing(&scene, &settings);

	int count = collect_objects(&known, &scene, &settings, objects);

	scratch_release(mark);
	return count;
}
