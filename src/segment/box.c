#include "segment/box.h"

#include "segment/net.h"
#include "segment/standing.h"

#define GRID_SIDE 32

/* A plain box has data in this share of its border, despite shadows. */
#define FULL_BORDER 0.5

/* A support holds this share of the points in the outer fifth of the box. */
#define SUPPORT_SHARE 0.2

static const float weights[NET_WEIGHTS(BOX_CLUES)] = {
#include "segment/box_weights.inc"
};

bool
is_plain_box(const Image *image)
{
	int filled = 0;

	for (int x = 0; x < image->width; x++)
		filled += (image_row(image, 0)[x] > 0) + (image_row(image, image->height - 1)[x] > 0);
	for (int y = 0; y < image->height; y++)
		filled += (image_row(image, y)[0] > 0) + (image_row(image, y)[image->width - 1] > 0);
	return filled >= FULL_BORDER * 2 * (image->width + image->height);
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

/* A piece or a set of them. The box runs from -1 to 1 in u and v. */
typedef struct Region
{
	PixelBox box;
	double area, border; /* its pixels, and those of them at the box's sides */
	double u, v, z;      /* sums */
	double central;      /* the sum of 1 - u^2 - v^2, so the corners count against it */
} Region;

static void
region_add(Region *region, const Image *image, const Span *span)
{
	double length = span->right - span->left, v = (2 * span->y + 1.0) / image->height - 1;
	double u = (double) (span->left + span->right) / image->width - 1, half = length / image->width;

	if (region->area == 0)
		region->box = NO_PIXELS;
	box_add_span(&region->box, span);
	region->area += length;
	region->border += span->y == 0 || span->y == image->height - 1
						  ? length
						  : (span->left == 0) + (span->right == image->width);
	region->u += length * u;
	region->v += length * v;
	region->z += length * image_row(image, span->y)[(span->left + span->right) / 2];
	region->central += length * (1 - u * u - half * half / 3 - v * v);
}

/* The distance and the box's size, in the same unit, are those at the object. */
static void
write_region_clues(const Region *region, const Image *image, double distance, double size,
				   float *clues)
{
	double across = (double) (region->box.right - region->box.left) / image->width;
	double down = (double) (region->box.bottom - region->box.top) / image->height;
	double behind = (region->z / region->area - distance) / size;
	const float all[] = {
		log_ratio(region->area, 0.05 * (double) image_area(image)),
		(float) (region->central / region->area),
		(float) (hypot(region->u, region->v) / region->area),
		log_ratio(region->border, sqrt(region->area)),
		(float) sqrt(region->border / (image->width + image->height)),
		(float) fmin(across, down),
		(float) fmax(across, down),
		log_ratio(behind, 1),
		log_ratio(-behind, 1),
	};

	_Static_assert(COUNT_OF(all) == REGION_CLUES, "each clue has weights");
	memcpy(clues, all, sizeof(all));
}

static void
write_clues(const Tabletop *scene, float (*clues)[BOX_CLUES])
{
	const Pieces *pieces = &scene->pieces;
	const Image *image = scene->frame;
	Region *own = scratch_zero(pieces->count, sizeof(Region));
	Region *sets = scratch_zero(pieces->count, sizeof(Region)), all = {0};
	const Region *middle = &sets[set_of(scene, pieces->spans[0].piece)];

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
	{
		region_add(&own[span->piece], image, span);
		region_add(&sets[set_of(scene, span->piece)], image, span);
		region_add(&all, image, span);
	}
	for (const Region *set = sets; set < sets + pieces->count; set++)
		middle = set->area > 0 && set->central > middle->central ? set : middle;

	double distance = middle->z / middle->area, area = (double) image_area(image);
	double size = MAX(image->width, image->height) * pixel_width(&scene->lens, (float) distance);

	for (uint32_t piece = 0; piece < pieces->count; piece++, check_interrupts())
	{
		const Region *set = &sets[set_of(scene, piece)];
		const float shared[] = {
			(float) (set == middle),
			(float) (middle->area / area),
			(float) ((double) (middle->box.right - middle->box.left) *
					 (middle->box.bottom - middle->box.top) / area),
			log_ratio(middle->border, sqrt(middle->area)),
			(float) (all.area / area),
			(float) (scene->support.plane.points > 0),
		};

		_Static_assert(COUNT_OF(shared) == BOX_CLUES - 2 * REGION_CLUES, "each clue has weights");
		if (own[piece].area == 0)
			continue;
		memcpy(clues[piece], shared, sizeof(shared));
		write_region_clues(&own[piece], image, distance, size, clues[piece] + COUNT_OF(shared));
		write_region_clues(set, image, distance, size,
						   clues[piece] + COUNT_OF(shared) + REGION_CLUES);
	}
}

BoxContents
box_contents(const Image *image, const Lens *lens, float noise)
{
	Tabletop scene = {.frame = image, .lens = *lens, .noise = noise};
	Settings settings = {0};

	settings_resolve(&settings, &(Settings){0}, object_options);
	scene.support = support_of_box(&scene);
	if (!(scene.support.pixel_width > 0))
		return (BoxContents){0};
	group_standing(&scene, &settings);

	BoxContents contents = {scene.pieces,
							scratch_zero(scene.pieces.count, sizeof(float[BOX_CLUES]))};

	if (scene.pieces.span_count > 0)
		write_clues(&scene, contents.clues);
	return contents;
}

Image
box_chances(const Image *image, const Lens *lens, float noise)
{
	Image chances = {image->width, image->height, scratch_zero(image_area(image), sizeof(float))};
	ScratchMark mark = scratch_mark();
	BoxContents contents = box_contents(image, lens, noise);
	const Pieces *pieces = &contents.pieces;
	float *of_piece = scratch_alloc(pieces->count, sizeof(float));

	for (uint32_t piece = 0; piece < pieces->count; piece++, check_interrupts())
		of_piece[piece] = 1 / (1 + expf(-net_odds(weights, contents.clues[piece], BOX_CLUES)));
	for (size_t i = 0; i < pieces->span_count; i++)
		for (int x = pieces->spans[i].left; x < pieces->spans[i].right; x++)
			image_row(&chances, pieces->spans[i].y)[x] = of_piece[pieces->spans[i].piece];
	scratch_release(mark);
	return chances;
}
