#include "locate/scale.h"

#include "geometry/quantile.h"

#define SAMPLES 4096
#define FEWEST_SAMPLES 16
#define LEAST_SIDE 8

/* The tangent of 80 degrees. No pinhole camera sees so far to the side. */
#define WIDEST_VIEW 5.7

/* No mesh can be found if the largest spans fewer pixels, at the frame's near end. */
#define FEWEST_PIXELS 2

/* Nor if the smallest is so many times as large as the frame's depth, or as its width. */
#define MOST_DEPTHS 10

/* A scale is in doubt if the largest mesh would span fewer pixels, at the median distance. */
#define DOUBTFUL_PIXELS 64

/* In metres. Past these, a depth scale is likelier to be wrong than the meshes' unit is. */
#define NEAREST_RANGE 0.03
#define FARTHEST_RANGE 30

#define SCALE_HINT                                                                                 \
	"Give depth_read() the file's units per metre as scale: 1000 for millimetres, 1 for metres. "  \
	"For a cloud, give its unit."

static void
check_camera(const DepthImage *frame)
{
	if (frame->projection == PROJECTION_UNKNOWN)
		fail_detail(BAD_DATA, "Without them, the sizes of things in it are not known.",
					"Give depth_read() the camera's fx, fy, cx and cy.",
					"depth image has no intrinsics");
	if (frame->projection == PROJECTION_PERSPECTIVE &&
		fmaxf((float) frame->distance.width / frame->fx,
			  (float) frame->distance.height / frame->fy) > 2 * WIDEST_VIEW)
		fail_detail(BAD_DATA,
					text_printf("With fx = %g and fy = %g, its %d x %d pixels would span over 160 "
								"degrees.",
								frame->fx, frame->fy, frame->distance.width,
								frame->distance.height),
					"Give fx and fy in pixels, not in millimetres.",
					"the frame's focal length cannot be right");
}

static __attribute__((noreturn)) void
fail_sizes(const Locator *locator, float distance, const char *problem)
{
	const char *detail = text_printf(
		"The frame's median distance is %.3g m, and the meshes are %.3g to %.3g m across. "
		"%s",
		distance, locator->smallest, locator->largest, problem);

	if (distance < NEAREST_RANGE || distance > FARTHEST_RANGE)
		fail_detail(BAD_DATA, detail, SCALE_HINT,
					"the frame's depth scale cannot be right for the locator's meshes");
	fail_detail(BAD_DATA, detail,
				"Train the locator again with the right unit. If it is right, check the frame's "
				"scale and fx.",
				"the unit of the locator's meshes cannot be right for this frame");
}

float
check_frame(const Locator *locator, const DepthImage *frame)
{
	const Image *image = &frame->distance;
	float samples[SAMPLES];
	size_t filled = 0, count = 0;

	check_camera(frame);
	for (size_t i = 0; i < image_area(image); i++)
		filled += image->pixels[i] > 0;
	for (size_t i = 0, skip = 0, stride = filled / SAMPLES + 1; i < image_area(image); i++)
		if (image->pixels[i] > 0 && skip-- == 0)
		{
			samples[count++] = image->pixels[i];
			skip = stride - 1;
		}
	if (count < FEWEST_SAMPLES || MIN(image->width, image->height) < LEAST_SIDE)
		return 0;

	Lens lens = depth_lens(frame);
	float median = quantile(samples, count, 0.5), far = quantile(samples, count, 0.98);
	double pixels = locator->largest / pixel_width(&lens, quantile(samples, count, 0.02));

	if (pixels < FEWEST_PIXELS)
		fail_sizes(locator, median, text_printf("The largest would span %.2g pixels.", pixels));
	if (locator->smallest >
		MOST_DEPTHS * fmaxf(far, (float) image->width * pixel_width(&lens, far)))
		fail_sizes(locator, median, "The smallest is far larger than the whole scene.");
	return median;
}

/* Files hold 1,000, 4,000, 5,000 or 10,000 units a metre, and the first is taken by default. */
int
doubtful_scales(const Locator *locator, const DepthImage *frame, float distance,
				float factors[MAX_DOUBTS])
{
	if (frame->projection != PROJECTION_PERSPECTIVE)
		return 0;
	if (locator->largest * frame->fx / distance < DOUBTFUL_PIXELS)
	{
		memcpy(factors, (float[]){0.1F, 0.2F, 0.25F}, sizeof(float[MAX_DOUBTS]));
		return MAX_DOUBTS;
	}
	factors[0] = 10;
	return locator->smallest > distance / 2;
}

void
fail_scale(float distance, float factor, int found)
{
	fail_detail(
		BAD_DATA,
		text_printf("Nothing is found for sure at a median distance of %.3g m. At %.3g m, %d "
					"objects are.",
					distance, distance * factor, found),
		text_printf("Multiply the scale of depth_read(), in units per metre, by %g.", 1 / factor),
		"the frame's depth scale cannot be right for the locator's meshes");
}
