#include "feature/detect/hessian_laplace.h"

#include "feature/scale_space.h"

#define LEVELS 3
#define INITIAL_SCALE 1.6F

/* A SIFT patch is this many scales wide. */
#define PATCH_SCALES 12

static const Option options[] = {
	{"blob_threshold", OPTION_NUMBER, "0.000005", 0, 1},
	{"point", OPTION_TEXT, "all", .choices = "all|strongest|central|centroid"},
	{"patch", OPTION_NUMBER, "0", 0, 10},
	{0},
};

static float
laplacian(const Image *image, int x, int y)
{
	const float *at = image_row(image, y) + x;

	return fabsf(at[-1] + at[1] + at[-image->width] + at[image->width] - 4 * at[0]);
}

/* `images` are a level and its two neighbours; its pixels are `pixel` wide in the view. */
static void
search_level(const Image images[3], int level, float pixel, float threshold, Keypoints *out)
{
	ScratchMark mark = scratch_mark();
	float scale = INITIAL_SCALE * exp2f((float) level / LEVELS);
	float gain = powf(scale, 4), ratio = exp2f(2.0F / LEVELS);
	Image response = scratch_image(images->width, images->height);
	int *columns = scratch_alloc(response.width, sizeof(int));

	Kernel(hessian_determinants)(&images[1], &response);
	for (int y = 1; y < response.height - 1; y++)
	{
		int count = Kernel(row_maxima)(&response, y, threshold / gain, columns);

		check_interrupts();
		for (int i = 0; i < count; i++)
		{
			int x = columns[i];
			const float *at = image_row(&response, y) + x;
			float finer = laplacian(&images[0], x, y) / ratio, own = laplacian(&images[1], x, y);
			float coarser = laplacian(&images[2], x, y) * ratio;

			if (own > finer && own >= coarser)
				keypoints_add(
					out,
					(Keypoint){pixel * ((float) x + parabola_peak(at[-1], *at, at[1])),
							   pixel * ((float) y + parabola_peak(at[-response.width], *at,
																  at[response.width])),
							   pixel * scale * exp2f(parabola_peak(finer, own, coarser) / LEVELS),
							   NAN, *at * gain});
		}
	}
	scratch_release(mark);
}

static void
find_points(const Image *grey, float threshold, Keypoints *out)
{
	ScratchMark mark = scratch_mark();
	ScaleSpace space = {.levels = LEVELS, .initial_scale = INITIAL_SCALE};

	for (int octave = 0; scale_space_grow(&space, grey); octave++)
	{
		Image images[LEVELS + 2];

		memcpy(images, space.images[octave], (LEVELS + 1) * sizeof(Image));
		images[LEVELS + 1] = scale_space_level(&space, &images[LEVELS], LEVELS + 1);
		for (int level = 1; level <= LEVELS; level++)
			search_level(images + level - 1, level, ldexpf(1, octave), threshold, out);
	}
	scratch_release(mark);
}

/* The points' mean position, and their geometric mean scale. */
static Keypoint
centroid(const Keypoints *found)
{
	double x = 0, y = 0, octave = 0, response = 0, count = (double) found->count;

	for (size_t i = 0; i < found->count; i++)
	{
		x += found->points[i].x;
		y += found->points[i].y;
		octave += log2f(found->points[i].scale);
		response += found->points[i].response;
	}
	return (Keypoint){(float) (x / count), (float) (y / count), (float) exp2(octave / count), NAN,
					  (float) (response / count)};
}

static Keypoint
best_point(const Keypoints *found, const Image *grey, bool central)
{
	Keypoint best = found->points[0];
	float highest = -INFINITY;

	for (size_t i = 0; i < found->count; i++)
	{
		Keypoint point = found->points[i];
		float merit = central ? -hypotf(2 * point.x + 1 - (float) grey->width,
										2 * point.y + 1 - (float) grey->height)
							  : point.response;

		if (merit > highest)
		{
			highest = merit;
			best = point;
		}
	}
	return best;
}

static void
detect(View *view, const Settings *settings, Keypoints *out)
{
	const Image *grey = &view->grey;
	float patch =
		(float) setting_number(settings, "patch") * (float) MAX(grey->width, grey->height);

	find_points(grey, (float) setting_number(settings, "blob_threshold"), out);
	if (out->count > 0 && !setting_is(settings, "point", "all"))
	{
		out->points[0] = setting_is(settings, "point", "centroid")
							 ? centroid(out)
							 : best_point(out, grey, setting_is(settings, "point", "central"));
		out->count = 1;
	}
	for (size_t i = 0; i < out->count && patch > 0; i++)
		out->points[i].scale = MAX(patch / PATCH_SCALES, 0.5F);
}

const Detector hessian_laplace_detector = {"hessian-laplace", options, detect};
