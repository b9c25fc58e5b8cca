#include "sensor/sensor.h"

#include "image/depth_kernels.h"
#include "sensor/pieces.h"

/* The share that a plane cuts away. A fragment's least was chosen by cross-validation. */
#define MOST_LOSS 0.7
#define LEAST_FRAGMENT_LOSS 0.3

#define LEVELS 256

/* The chance that a view of several surfaces keeps just one, and the share of it that one needs. */
#define BROKEN 0.5
#define LEAST_SURFACE 0.15
#define MOST_SURFACE 0.85

/* In pixel widths. It is low, since a rectified view is smooth. */
#define JUMP 4

/* Keeps only the surface of a random pixel. Returns false if that is nearly all or nothing. */
static bool
keep_one_surface(DepthImage *part, Rng *rng)
{
	Lens lens = depth_lens(part);
	Pieces pieces = find_surfaces(&part->distance, &lens, JUMP);
	double all = (double) Kernel(count_filled)(part->distance.pixels, image_area(&part->distance));
	double left = rng_between(rng, 0, all);
	uint32_t chosen = 0;

	while (chosen + 1 < pieces.count && (left -= pieces.area[chosen]) >= 0)
		chosen++;
	if (pieces.count == 0 || pieces.area[chosen] < LEAST_SURFACE * all ||
		pieces.area[chosen] > MOST_SURFACE * all)
		return false;
	for (const Span *span = pieces.spans; span < pieces.spans + pieces.span_count; span++)
		if (span->piece != chosen)
			memset(image_row(&part->distance, span->y) + span->left, 0,
				   (size_t) (span->right - span->left) * sizeof(float));
	return true;
}

/* The part starts as a copy of the view. */
static void
cut_by_plane(const DepthImage *view, double least_loss, DepthImage *part, Rng *rng)
{
	const Image *image = &view->distance;
	Image along = scratch_image(image->width, image->height);
	size_t area = image_area(image);
	Lens lens = depth_lens(view);
	Vec3 normal = mat3_random_rotation(rng).row[0];
	size_t counts[LEVELS + 1] = {0};
	float range[2];

	for (int y = 0; y < image->height; y++)
		Kernel(project_row)(image, &lens, y, normal, image_row(&along, y));
	Kernel(range_over_data)(image->pixels, along.pixels, area, range);

	float step = fmaxf((range[1] - range[0]) / LEVELS, view->pixel_size);

	for (size_t i = 0; i < area; i++)
		if (image->pixels[i] > 0)
		{
			along.pixels[i] = floorf((along.pixels[i] - range[0]) / step);
			counts[(int) along.pixels[i]]++;
		}

	double loss = rng_between(rng, least_loss, MOST_LOSS) *
				  (double) Kernel(count_filled)(image->pixels, area);
	int level = 0;

	while (level < LEVELS && (loss -= (double) counts[level]) > 0)
		level++;
	for (size_t i = 0; i < area; i++)
		part->distance.pixels[i] = along.pixels[i] < (float) level ? 0 : image->pixels[i];
}

DepthImage
depth_cut(const DepthImage *view, Rng *rng)
{
	DepthImage part =
		depth_crop(view, (PixelBox){0, 0, view->distance.width, view->distance.height});
	ScratchMark mark = scratch_mark();

	cut_by_plane(view, 0, &part, rng);
	scratch_release(mark);
	return part;
}

DepthImage
depth_fragment(const DepthImage *view, Rng *rng)
{
	DepthImage part =
		depth_crop(view, (PixelBox){0, 0, view->distance.width, view->distance.height});
	ScratchMark mark = scratch_mark();

	if (rng_uniform(rng) >= BROKEN || !keep_one_surface(&part, rng))
		cut_by_plane(view, LEAST_FRAGMENT_LOSS, &part, rng);
	scratch_release(mark);
	return part;
}
