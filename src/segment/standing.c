#include "segment/standing.h"

#include "image/filter.h"
#include "segment/creases.h"
#include "segment/hidden_joins.h"
#include "segment/merging.h"
#include "sensor/noise.h"

#define DEFAULT_GAP 7 /* pixel widths, of which a Kinect's is 2 mm at one metre */

/* Merging has other clues of a contact than nearness, so it can miss a few pixels of that. */
#define SPLIT_STRIDE 3

const Option object_options[] = {
	{"min_height", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"gap", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"min_pixels", OPTION_INTEGER, "0", 0, MAX_IMAGE_PIXELS},
	{"near", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"far", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"split", OPTION_FLAG},
	{0},
};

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

static void
find_standing(Tabletop *scene, float min_height)
{
	const Support *support = &scene->support;

	scene->standing = image_crop(scene->frame, 0, 0, scene->frame->width, scene->frame->height);
	erase_below(&scene->standing, &scene->lens, &support->plane, min_height,
				min_height > 0 ? 0 : plane_clearance(&support->plane));
	for (const Plane *wall = support->walls; wall < support->walls + support->wall_count; wall++)
		erase_below(&scene->standing, &scene->lens, wall, 0, 1.5F * plane_clearance(wall));
	scene->pieces = find_surfaces(&scene->standing, &scene->lens, scene->jump);
}

void
group_standing(Tabletop *scene, const Settings *settings)
{
	double gap = setting_number(settings, "gap");

	/* Who gives a gap asks for all that is nearer to be one object. */
	bool split = settings_find(settings, "split") ? setting_flag(settings, "split") : gap == 0;

	scene->jump = surface_jump(scene->noise);
	find_standing(scene, (float) setting_number(settings, "min_height"));
	if (split)
		cut_at_creases(scene);
	scene->sets = sets_create(scene->pieces.count);
	scene->bodies = scratch_zero(scene->pieces.count, sizeof(bool));
	scene->bases = scratch_zero(scene->pieces.count, sizeof(float));
	scene->contacts = mem_grow(NULL, &scene->contact_capacity, 1, sizeof(Contact));
	find_neighbours(scene, gap > 0 ? gap : DEFAULT_GAP * scene->support.pixel_width,
					split ? SPLIT_STRIDE : 1);
	if (split)
		merge_parts(scene);
	else
		join_neighbours(scene);
	mem_free(scene->contacts);
	join_vessels(scene);
	join_occluded(scene);
	if (!split)
		join_limbs(scene);
}
