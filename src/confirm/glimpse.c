#include "confirm/glimpse.h"

#include <stdlib.h>

#include "image/depth_kernels.h"
#include "sensor/camera_guess.h"
#include "sensor/noise.h"
#include "sensor/sparse.h"
#include "sensor/strays.h"

#define SURFELS 500
#define MIN_SURFELS 24
#define VOTERS 128

/* A box's pixels are left out below this chance of being the object's. */
#define LEAST_CHANCE 0.03F

/* Neither a mesh nor a calibration is exact, so this share of the size is added to the noise. */
#define INEXACT 0.025

/* Least squares over a square of pixels, less those across a jump. False if half are missing. */
static bool
fit_surfel(const Image *image, const Lens *lens, int x, int y, int reach, float jump, Surfel *out)
{
	float z = image_row(image, y)[x], width = pixel_width(lens, z);
	int step = (reach + 2) / 3, taps = reach / step;
	Mat3 scatter = {0};
	Vec3 sum = {0};
	int count = 0;

	for (int v = -taps * step; v <= taps * step; v += step)
		for (int u = -taps * step; u <= taps * step; u += step)
		{
			if (x + u < 0 || y + v < 0 || x + u >= image->width || y + v >= image->height)
				continue;

			float other = image_row(image, y + v)[x + u], rise = (other - z) / width;

			if (other == 0 || fabsf(rise) > jump + 1.5F * (float) (MAX(u, -u) + MAX(v, -v)))
				continue;
			mat3_add_square(&scatter, vec3(u, v, rise), 1);
			sum = vec3_add(sum, vec3(u, v, rise));
			count++;
		}
	if (2 * count < (2 * taps + 1) * (2 * taps + 1))
		return false;
	mat3_add_square(&scatter, sum, -1.0 / count);

	Vec3 u = scatter.row[0], v = scatter.row[1];
	double determinant = u.x * v.y - u.y * v.x;
	double across = (u.z * v.y - v.z * u.y) / determinant;
	double down = (v.z * u.x - u.z * v.x) / determinant;
	double rise = (sum.z - across * sum.x - down * sum.y) / count;
	double outwards =
		lens->spread * (across * ((float) x - lens->cx) + down * ((float) y - lens->cy));

	*out = (Surfel){lens_point(lens, x, y, z + (float) rise * width),
					vec3_unit(vec3(across, down / lens->aspect, -1 - outwards))};
	return fabs(vec3_length(out->normal) - 1) < 1e-3 && out->point.z > 0;
}

size_t
sample_surfels(const Image *image, const Lens *lens, float noise, size_t most, Surfel *out)
{
	size_t filled = Kernel(count_filled)(image->pixels, image_area(image)), count = 0;
	double stride = fmax(1.05 * sqrt((double) filled / (double) most), 1);
	int reach = noise == 0 ? 1 : MAX(3, (int) (0.8 * stride));
	float jump = noise == 0 ? 2 : surface_jump(noise) / 2;

	for (int row = 0, y; (y = (int) ((row + 0.5) * stride)) < image->height;
		 row++, check_interrupts())
		for (int column = 0, x; (x = (int) ((column + 0.5) * stride)) < image->width; column++)
			if (count < most && image_row(image, y)[x] > 0)
				count += fit_surfel(image, lens, x, y, reach, jump, &out[count]);
	return count;
}

void
shuffle_surfels(Surfel *surfels, size_t count)
{
	Rng rng = {1};

	for (size_t i = count; i > 1; i--)
	{
		size_t other = rng_below(&rng, i);
		Surfel kept = surfels[other];

		surfels[other] = surfels[i - 1];
		surfels[i - 1] = kept;
	}
}

Ball
surfels_ball(const Surfel *surfels, size_t count)
{
	Ball ball = {0};

	for (size_t i = 0; i < count; i++)
		ball.centre = vec3_step(ball.centre, surfels[i].point, 1 / (double) count);
	for (size_t i = 0; i < count; i++)
	{
		Vec3 arm = vec3_sub(surfels[i].point, ball.centre);

		ball.radius += vec3_dot(arm, arm) / (double) count;
	}
	ball.radius = sqrt(ball.radius);
	return ball;
}

typedef struct Lot
{
	Surfel surfel;
	float chance;
	double draw;
} Lot;

static int
by_draw(const void *left, const void *right)
{
	const Lot *a = left, *b = right;

	return (a->draw > b->draw) - (a->draw < b->draw);
}

static float
chance_at(const Image *chances, const Lens *lens, Vec3 point)
{
	Point2 pixel = lens_pixel(lens, point);
	int x = (int) CLAMP(pixel.x + 0.5, 0, chances->width - 1);

	return image_row(chances, (int) CLAMP(pixel.y + 0.5, 0, chances->height - 1))[x];
}

/* Weighted sampling without replacement (Efraimidis and Spirakis 2006). */
static void
order_by_chance(Glimpse *glimpse, const Image *chances)
{
	Lot *lots = scratch_alloc(glimpse->count, sizeof(Lot));
	Rng rng = {1};

	for (size_t i = 0; i < glimpse->count; i++)
	{
		float chance = glimpse->boxed
						   ? chance_at(chances, &glimpse->object_lens, glimpse->surfels[i].point)
						   : 1;

		lots[i] = (Lot){glimpse->surfels[i], chance, -log(1 - rng_uniform(&rng)) / chance};
	}
	qsort(lots, glimpse->count, sizeof(Lot), by_draw);
	for (size_t i = 0; i < glimpse->count; i++)
	{
		glimpse->surfels[i] = lots[i].surfel;
		glimpse->chances[i] = lots[i].chance;
	}
}

/* Of the surfels that are at least half as likely as the likeliest. */
static Ball
likely_ball(const Glimpse *glimpse)
{
	Surfel *likely = scratch_alloc(glimpse->count, sizeof(Surfel));
	float surest = Kernel(farthest_distance)(glimpse->chances, glimpse->count);
	size_t count = 0;

	for (size_t i = 0; i < glimpse->count; i++)
		if (glimpse->chances[i] >= surest / 2)
			likely[count++] = glimpse->surfels[i];
	return surfels_ball(likely, count);
}

/* The data of an image, cut to its box, with a camera. */
static DepthImage
seen_part(const DepthImage *depth)
{
	PixelBox box = depth_data_box(depth);
	DepthImage dense = depth_guess_camera(depth, box);

	/* A small rendering of wires looks sparse, but is all that there is to see. */
	if (dense.projection != PROJECTION_ORTHOGRAPHIC)
		dense = depth_densify(&dense, &box);
	return depth_crop(&dense, box);
}

bool
glimpse_create(const Isolation *crop, Glimpse *glimpse)
{
	bool boxed = crop->chances.pixels != NULL;
	DepthImage around =
		depth_guess_camera(&crop->surroundings, depth_data_box(&crop->surroundings));
	DepthImage object = boxed ? around : seen_part(&crop->object);
	Lens lens = depth_lens(&object);

	if (boxed)
		object.distance = likely_pixels(&around.distance, &crop->chances, LEAST_CHANCE);

	float noise = estimate_noise(&object.distance, &lens);

	if (!boxed)
		erase_strays(&object.distance, &lens, surface_jump(noise));

	/* An orthographic lens is centred on its own image, so the two would not agree. */
	around = around.projection == PROJECTION_PERSPECTIVE ? around : object;
	*glimpse = (Glimpse){object.distance,
						 around.distance,
						 lens,
						 depth_lens(&around),
						 boxed,
						 .surfels = scratch_alloc(SURFELS, sizeof(Surfel)),
						 .chances = scratch_alloc(SURFELS, sizeof(float)),
						 .noise = noise};
	glimpse->count =
		sample_surfels(&object.distance, &lens, fmaxf(noise, 0.01F), SURFELS, glimpse->surfels);
	if (glimpse->count < MIN_SURFELS)
		return false;
	order_by_chance(glimpse, &crop->chances);
	glimpse->ball = likely_ball(glimpse);
	glimpse->pixel = pixel_width(&lens, (float) glimpse->ball.centre.z);
	glimpse->tolerance = glimpse->pixel * (0.5 + noise / 2) + INEXACT * glimpse->ball.radius;
	if (!(glimpse->ball.radius > glimpse->pixel))
		return false;
	glimpse->voters = voters_create(glimpse->surfels, MIN(glimpse->count, VOTERS));
	return true;
}

void
glimpse_free(const Glimpse *glimpse)
{
	mem_free(glimpse->voters.columns);
}
