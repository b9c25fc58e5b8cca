#include "locate/terrain.h"

#include <float.h>

#include "geometry/quantile.h"
#include "image/filter.h"
#include "locate/ramps.h"
#include "sensor/noise.h"

#define NOISE_BLOCK 8
#define NOISE_REACH 4
#define SWELL_REACH 12
#define CALM_SHARE 0.3
#define ALL_EDGES 1.5
#define MOST_NOISE 4

/* Less blur, in cells, is left as it is. */
#define LEAST_BLUR 1.4

#define MOST_REACH 4 /* of smoothing, in cells */

/* A crease is hollow if the normals this many cells to each side lean together by this sine. */
#define CREASE_REACH 2
#define HOLLOW 0.45

/* A core is so many cells from the edge of its patch. */
#define NECK 2

/* The mean of the block's pixels that lie on the surface of its middle one, or of its first. */
static float
block_distance(const Image *image, const Lens *lens, int left, int top, int stride)
{
	float chosen = image_row(image, top + stride / 2)[left + stride / 2], sum = 0, count = 0;

	for (int y = top; y < top + stride; y++)
		for (int x = left; x < left + stride; x++)
		{
			float z = image_row(image, y)[x];

			chosen = chosen > 0 ? chosen : z;
			if (z > 0 && fabsf(z - chosen) < surface_jump(0) * pixel_width(lens, z))
			{
				sum += z;
				count++;
			}
		}
	return count > 0 ? sum / count : 0;
}

static Lens
coarser_lens(Lens lens, int stride)
{
	float scale = (float) stride, middle = (scale - 1) / 2;

	return (Lens){(lens.cx - middle) / scale, (lens.cy - middle) / scale, lens.base * scale,
				  lens.spread * scale, lens.aspect};
}

static Image
shrunk(const Image *image, const Lens *coarse, int stride)
{
	Image out = scratch_image(image->width / stride, image->height / stride);

	for (int y = 0; y < out.height; y++)
	{
		check_interrupts();
		for (int x = 0; x < out.width; x++)
			image_row(&out, y)[x] = block_distance(image, coarse, x * stride, y * stride, stride);
	}
	return out;
}

/* The root mean square of a block's second differences, in widths; or -1 if it has little data. */
static float
block_bend(const Image *image, const Lens *lens, int left, int top, int reach)
{
	float squares = 0, count = 0;

	for (int y = top; y < top + NOISE_BLOCK; y++)
		for (int x = left + y % 2; x < left + NOISE_BLOCK; x += 2)
		{
			const float *z = image_row(image, y) + x;
			ptrdiff_t step = (ptrdiff_t) reach * (x % 2 ? image->width : 1);

			if (*z == 0 || z[-step] == 0 || z[step] == 0)
				continue;

			float bend = (z[-step] + z[step] - 2 * *z) / pixel_width(lens, *z);

			squares += bend * bend;
			count++;
		}
	return count >= NOISE_BLOCK * NOISE_BLOCK / 4.0 ? sqrtf(squares / count) : -1;
}

/*
 * Neighbours share much of their noise, so it is measured between cells that are farther apart. In
 * clutter most of that is shape, so it is read from the calmer blocks, past `least`.
 */
static float
wavy_noise(const Image *image, const Lens *lens, int reach, float least)
{
	float *bends = scratch_alloc(image_area(image) / NOISE_BLOCK + 1, sizeof(float));
	size_t count = 0;

	for (int y = reach; y + NOISE_BLOCK + reach <= image->height; y += NOISE_BLOCK)
		for (int x = reach; x + NOISE_BLOCK + reach <= image->width; x += NOISE_BLOCK)
			count += (bends[count] = block_bend(image, lens, x, y, reach)) >= least;
	return count > 0 ? fminf(quantile(bends, count, CALM_SHARE) / sqrtf(6), MOST_NOISE) : 0;
}

/*
 * Some drivers fill what is out of range with one distance, which has no noise and says nothing of
 * the rest. But if the rest is all edges, the level parts are the floor and tops of an exact frame.
 */
static void
measure_noise(Terrain *terrain, const Image *image)
{
	float least = FLT_MIN;

	terrain->noise = wavy_noise(image, &terrain->lens, NOISE_REACH, least);
	if (terrain->noise > ALL_EDGES)
		terrain->noise = wavy_noise(image, &terrain->lens, NOISE_REACH, least = 0);
	terrain->swell = wavy_noise(image, &terrain->lens, SWELL_REACH, least);
}

/*
 * Fits a line through each cell along one axis, and writes its height there and its slope, which is
 * NaN at a jump. Neighbours count in opposite pairs that are nearly in line with the cell, which
 * keeps edges sharp and slopes true.
 */
static void
fit_lines(const Terrain *terrain, const Image *image, bool down, Image *heights, Image *slopes)
{
	ScratchMark mark = scratch_mark();
	Image padded = image_pad(image, MOST_REACH);
	int reach = (int) fminf(2.5 + 2.5F * terrain->noise, MOST_REACH);
	ptrdiff_t step = down ? padded.width : 1;
	float gate = terrain_jump(terrain);

	for (int y = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++)
		{
			const float *z = image_row(&padded, y + MOST_REACH) + MOST_REACH + x;
			float most = gate * pixel_width(&terrain->lens, *z);
			float sum = *z, count = 1, moment = 0, squares = 0;

			for (int k = 1; k <= reach && *z > 0; k++)
			{
				float before = z[-k * step], after = z[k * step];

				if (before == 0 || after == 0 || fabsf(before + after - 2 * *z) > most)
					break;
				sum += before + after;
				count += 2;
				moment += (float) k * (after - before);
				squares += (float) (2 * k * k);
			}
			image_row(heights, y)[x] = sum / count;
			image_row(slopes, y)[x] = squares > 0 ? moment / squares : NAN;
		}
	scratch_release(mark);
}

/* Each slope is taken after smoothing along the other axis. Smooths the image. */
static void
find_normals(Terrain *terrain, Image *image)
{
	ScratchMark mark = scratch_mark();
	Image slopes[2], once = scratch_image(image->width, image->height);
	Image twice = scratch_image(image->width, image->height);

	for (int axis = 0; axis < 2; axis++)
	{
		slopes[axis] = scratch_image(image->width, image->height);
		check_interrupts();
		fit_lines(terrain, image, !axis, &once, &slopes[axis]);
		fit_lines(terrain, &once, axis, &twice, &slopes[axis]);
	}
	for (int y = 0, i = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++, i++)
		{
			Cell *cell = &terrain->cells[i];
			float across = slopes[0].pixels[i], down = slopes[1].pixels[i];

			cell->z = image->pixels[i];
			image->pixels[i] = twice.pixels[i];
			if (!isnan(across + down))
				vec3_store(cell->normal, slope_normal(&terrain->lens, x, y, cell->z, across, down));
		}
	scratch_release(mark);
}

static bool
is_hollow(const Terrain *terrain, int x, int y, int dx, int dy)
{
	const Cell *a = terrain_cell(terrain, x - dx, y - dy);
	const Cell *b = terrain_cell(terrain, x + dx, y + dy);

	if (!a || !b || !cell_has_normal(a) || !cell_has_normal(b))
		return false;

	Vec3 along = vec3_sub(lens_point(&terrain->lens, x + dx, y + dy, b->z),
						  lens_point(&terrain->lens, x - dx, y - dy, a->z));
	double lean = vec3_dot(vec3_sub(vec3_load(a->normal), vec3_load(b->normal)), along);

	return lean > 0 && lean * lean > HOLLOW * HOLLOW * vec3_dot(along, along);
}

int
label_regions(const uint8_t *mask, int width, int height, int32_t *labels)
{
	ScratchMark mark = scratch_mark();
	int area = width * height, count = 0;
	int *stack = scratch_alloc((size_t) area, sizeof(int));

	check_interrupts();
	memset(labels, -1, (size_t) area * sizeof(int32_t));
	for (int seed = 0; seed < area; seed++)
	{
		if (!mask[seed] || labels[seed] >= 0)
			continue;
		labels[stack[0] = seed] = count;
		for (int depth = 1; depth > 0;)
		{
			int i = stack[--depth], x = i % width;
			int next[4] = {i - width, i + width, x > 0 ? i - 1 : -1, x + 1 < width ? i + 1 : -1};

			for (int k = 0; k < 4; k++)
				if (next[k] >= 0 && next[k] < area && mask[next[k]] && labels[next[k]] < 0)
					labels[stack[depth++] = next[k]] = count;
		}
		count++;
	}
	scratch_release(mark);
	return count;
}

static void
mark_near_border(Terrain *terrain, int x, int y)
{
	for (int v = MAX(y - 1, 0); v <= MIN(y + 1, terrain->height - 1); v++)
		for (int u = MAX(x - 1, 0); u <= MIN(x + 1, terrain->width - 1); u++)
			terrain->cells[v * terrain->width + u].near_border = true;
}

static Regions
sized_regions(const Terrain *terrain, const uint8_t *mask, int32_t *labels)
{
	Regions regions = {label_regions(mask, terrain->width, terrain->height, labels)};

	regions.sizes = scratch_zero((size_t) regions.count, sizeof(int));
	for (int i = 0; i < terrain->width * terrain->height; i++)
		if (labels[i] >= 0)
			regions.sizes[labels[i]]++;
	return regions;
}

/* Whether all cells near this one are in a region. Noise opens narrow gaps in any border. */
static bool
is_inside(const Terrain *terrain, const int32_t *labels, int x, int y)
{
	for (int v = MAX(y - NECK, 0); v <= MIN(y + NECK, terrain->height - 1); v++)
		for (int u = MAX(x - NECK, 0); u <= MIN(x + NECK, terrain->width - 1); u++)
			if (labels[v * terrain->width + u] < 0)
				return false;
	return true;
}

static bool
is_edge_of_backdrop(const Terrain *terrain, int x, int y, double diameter)
{
	if (!cell_is_backdrop(terrain_cell(terrain, x, y), diameter))
		return false;
	for (int k = 0; k < 4; k++)
	{
		const Cell *next = terrain_cell(terrain, x + (k == 0) - (k == 1), y + (k == 2) - (k == 3));

		if (next && !cell_is_backdrop(next, diameter))
			return true;
	}
	return false;
}

static void
find_regions(Terrain *terrain, double usual, double largest)
{
	int area = terrain->width * terrain->height;
	uint8_t *mask = scratch_alloc((size_t) area, 1);
	int32_t *labels = scratch_alloc((size_t) area, sizeof(int32_t));
	Cell *cells = terrain->cells;

	for (int y = 0, i = 0; y < terrain->height; y++)
		for (int x = 0; x < terrain->width; x++, i++)
			mask[i] = cell_has_normal(&cells[i]) && !cell_is_backdrop(&cells[i], largest) &&
					  !is_edge_of_backdrop(terrain, x, y, usual);
	label_regions(mask, terrain->width, terrain->height, labels);
	for (int y = 0, i = 0; y < terrain->height; y++)
		for (int x = 0; x < terrain->width; x++, i++)
		{
			cells[i].blob = labels[i];
			if (!cell_has_normal(&cells[i]) || is_hollow(terrain, x, y, CREASE_REACH, 0) ||
				is_hollow(terrain, x, y, 0, CREASE_REACH))
			{
				mask[i] = false;
				mark_near_border(terrain, x, y);
			}
		}
	terrain->patches = sized_regions(terrain, mask, labels);
	for (int y = 0, i = 0; y < terrain->height; y++)
		for (int x = 0; x < terrain->width; x++, i++)
		{
			cells[i].patch = labels[i];
			mask[i] = is_inside(terrain, labels, x, y);
		}
	terrain->cores = sized_regions(terrain, mask, labels);
	for (int i = 0; i < area; i++)
		cells[i].core = labels[i];
}

static void
pack_cells(Terrain *terrain)
{
	size_t area = (size_t) terrain->width * terrain->height;

	terrain->depths = scratch_alloc(area, sizeof(float));
	terrain->facings = scratch_alloc(area, sizeof(int32_t));
	terrain->marks = scratch_alloc(area, sizeof(int32_t));
	for (size_t i = 0; i < area; i++)
	{
		const Cell *cell = &terrain->cells[i];

		terrain->depths[i] = cell->z;
		terrain->facings[i] = cell_facing(cell);
		terrain->marks[i] = cell->patch * (1 << MARK_BITS) + cell->near_border * MARK_BORDER;
	}
}

Terrain
terrain_create(const DepthImage *frame, int stride, double usual, double largest)
{
	Terrain terrain = {stride, .lens = coarser_lens(depth_lens(frame), stride)};
	Image image = shrunk(&frame->distance, &terrain.lens, stride);

	terrain.width = image.width;
	terrain.height = image.height;
	measure_noise(&terrain, &image);
	terrain.cells = scratch_alloc(image_area(&image), sizeof(Cell));
	terrain.blur = estimate_blur(&image, &terrain.lens, terrain.noise);
	for (size_t i = 0; i < image_area(&image); i++)
		terrain.cells[i] = (Cell){.measured = image.pixels[i]};
	if (terrain.blur >= LEAST_BLUR)
		image = sharpen_ramps(&image, &terrain.lens, terrain.noise, terrain.blur);
	find_normals(&terrain, &image);
	find_backdrops(&terrain, &image);
	find_regions(&terrain, usual, largest);
	pack_cells(&terrain);
	return terrain;
}
