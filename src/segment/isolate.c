#include "segment/isolate.h"

#include "sensor/camera_guess.h"
#include "segment/fringe.h"
#include "sensor/noise.h"
#include "sensor/scene.h"
#include "sensor/sparse.h"
#include "segment/standing.h"

#define GRID_SIDE 32
#define MIN_SIDE 16 /* of a crop that is worth cleaning, in pixels */

/* A plain box has data in this share of its border. A mask only touches its box. */
#define FULL_BORDER 0.65

/* A support holds this share of the points in the outer fifth of the box. */
#define SUPPORT_SHARE 0.2

/* The object spans this share of its box, each way. A smaller one is part of a scene. */
#define MIN_SPAN 0.45

static double
border_fill(const Image *image)
{
	int filled = 0;

	for (int x = 0; x < image->width; x++)
		filled += (image_row(image, 0)[x] > 0) + (image_row(image, image->height - 1)[x] > 0);
	for (int y = 0; y < image->height; y++)
		filled += (image_row(image, y)[0] > 0) + (image_row(image, y)[image->width - 1] > 0);
	return filled / (2.0 * (image->width + image->height));
}

/* A face of the object may fill the border too, but then little stands in front of it. */
static bool
find_plane_around(const PointGrid *grid, Plane *plane)
{
	PointGrid outer = *grid;
	int middle = 0, standing = 0;

	outer.points = scratch_alloc((size_t) grid->count, sizeof(GridPoint));
	outer.count = 0;
	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
		if (off_centre(grid, cell) > 0.8)
			outer.points[outer.count++] = *cell;
	*plane = take_plane(&outer, 0);
	for (const GridPoint *cell = grid->points; cell < grid->points + grid->count; cell++)
		if (off_centre(grid, cell) < 0.6)
		{
			middle++;
			standing += plane_height(plane, cell->point) > grid->tolerance * cell->width;
		}
	return plane->points > MAX(SUPPORT_SHARE * outer.count, 16) && standing > 0.4 * middle;
}

/* The table if it shows, and else a plane that faces the camera from behind everything. */
static Support
support_of_box(const Tabletop *scene)
{
	PointGrid grid = point_grid(scene->frame, &scene->lens, GRID_SIDE, scene->noise);
	Plane plane;

	if (!find_plane_around(&grid, &plane))
	{
		plane = (Plane){{0, 0, -1}};
		for (const GridPoint *cell = grid.points; cell < grid.points + grid.count; cell++)
			plane.offset = fmax(plane.offset, 1.1 * cell->point.z);
	}

	Support support = support_on(&grid, &plane);
	double weights = 0, widths = 0;

	/* Little of it may show, so all that is over it counts. */
	for (const GridPoint *cell = grid.points; cell < grid.points + grid.count; cell++)
	{
		double weight = centrality(&grid, cell);

		outline_add(&support.outline, support_place(&support, cell->point));
		weights += weight;
		widths += weight * cell->width;
	}
	support.pixel_width = weights > 0 ? (float) (widths / weights) : 0;
	return support;
}

/* The set with most pixels near the middle. Pixels in the corners count against it. */
static uint32_t
central_set(const Tabletop *scene)
{
	const Pieces *pieces = &scene->pieces;
	double *scores = scratch_zero(pieces->count, sizeof(double));
	uint32_t best = set_of(scene, pieces->spans[0].piece);

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
		for (int x = span->left; x < span->right; x++)
		{
			double u = (2 * x + 1.0) / scene->frame->width - 1;
			double v = (2 * span->y + 1.0) / scene->frame->height - 1;

			scores[set_of(scene, span->piece)] += 1 - u * u - v * v;
		}
	for (uint32_t i = 0; i < pieces->count; i++)
		best = scores[i] > scores[best] ? i : best;
	return best;
}

/* Keeps only the object in the middle of a plain box. Returns false if none fills enough of it. */
static bool
erase_surroundings(Image *image, const Lens *lens, float noise)
{
	Tabletop scene = {.frame = image, .lens = *lens, .noise = noise};
	Settings settings = {0};

	settings_resolve(&settings, &(Settings){0}, object_options);
	scene.support = support_of_box(&scene);
	if (!(scene.support.pixel_width > 0))
		return false;
	group_standing(&scene, &settings);
	if (scene.pieces.span_count == 0)
		return false;

	const Span *end = scene.pieces.spans + scene.pieces.span_count;
	uint32_t object = central_set(&scene);
	PixelBox box = NO_PIXELS;

	for (const Span *span = scene.pieces.spans; span < end; span++)
		if (set_of(&scene, span->piece) == object)
			box_add_span(&box, span);
	if (box.right - box.left < MIN_SPAN * image->width ||
		box.bottom - box.top < MIN_SPAN * image->height)
		return false;
	memset(image->pixels, 0, image_area(image) * sizeof(float));
	for (const Span *span = scene.pieces.spans; span < end; span++)
		if (set_of(&scene, span->piece) == object)
			memcpy(image_row(image, span->y) + span->left,
				   image_row(&scene.standing, span->y) + span->left,
				   (size_t) (span->right - span->left) * sizeof(float));
	return true;
}

Isolation
depth_isolate(const DepthImage *depth)
{
	Isolation given = {*depth, *depth};
	PixelBox box = depth_data_box(depth);
	DepthImage seen = depth_guess_camera(depth, box);

	if (box.right == 0 || seen.projection != PROJECTION_PERSPECTIVE)
		return given;

	DepthImage dense = depth_densify(&seen, &box);

	given.surroundings = dense;
	if (depth->isolated || MIN(box.right - box.left, box.bottom - box.top) < MIN_SIDE ||
		depth_is_frame(&dense, box))
		return given;

	DepthImage object = depth_crop(&dense, box);
	Lens lens = depth_lens(&object);
	float noise = estimate_noise(&object.distance, &lens);
	bool boxed = border_fill(&object.distance) >= FULL_BORDER &&
				 erase_surroundings(&object.distance, &lens, noise);

	if (!boxed && !erase_fringe(&object.distance, &lens, noise))
		return given;
	object.isolated = true;
	object.projection = depth->projection;
	return (Isolation){object, dense, boxed};
}
