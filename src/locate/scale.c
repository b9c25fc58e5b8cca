#include "locate/scale.h"

#include "geometry/quantile.h"
#include "sensor/camera_guess.h"

#define SAMPLES 4096
#define FEWEST_SAMPLES 16
#define LEAST_SIDE 8

/* No mesh can be found if the largest spans fewer pixels, at the frame's near end. */
#define FEWEST_PIXELS 2

/* Nor if the smallest is so many times as large as the frame's depth, or as its width. */
#define MOST_DEPTHS 10

/* A scale is in doubt if the largest mesh would span fewer pixels, at the median distance. */
#define DOUBTFUL_PIXELS 64

/* In frame lengths. A view of over 71 or under 47 degrees may be twice or half the true one. */
#define SHORT_LENS 0.7
#define LONG_LENS 1.15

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
	require_possible_lens(frame);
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

/*
 * Files hold 1,000, 4,000, 5,000 or 10,000 units a metre, and the first is taken by default. A
 * camera's modes mostly differ in size by a factor of 2.
 */
int
list_doubts(const Locator *locator, const DepthImage *frame, float distance,
			Doubt doubts[MAX_DOUBTS])
{
	static const float shrinkings[] = {0.1F, 0.2F, 0.25F};
	float length = frame->fx / (float) MAX(frame->distance.width, frame->distance.height);
	int count = 0;

	if (frame->projection != PROJECTION_PERSPECTIVE)
		return 0;
	if (length < SHORT_LENS || length > LONG_LENS)
		doubts[count++] = (Doubt){1, length < SHORT_LENS ? 2 : 0.5F};
	if (locator->largest * frame->fx / distance < DOUBTFUL_PIXELS)
		for (size_t i = 0; i < COUNT_OF(shrinkings); i++)
			doubts[count++] = (Doubt){shrinkings[i], 1};
	else if (locator->smallest > distance / 2)
		doubts[count++] = (Doubt){10, 1};
	return count;
}

/* A principal point may be of the same wrong size as the focal length, or have been left out. */
static float
corrected_centre(float centre, int pixels, float factor)
{
	float middle = (float) pixels / 2;

	return fabsf(centre * factor - middle) < fabsf(centre - middle) ? centre * factor : centre;
}

DepthImage
corrected_frame(const DepthImage *frame, Doubt doubt)
{
	const Image *image = &frame->distance;
	DepthImage other = *frame;

	other.fx *= doubt.focal_length;
	other.fy *= doubt.focal_length;
	other.cx = corrected_centre(frame->cx, image->width, doubt.focal_length);
	other.cy = corrected_centre(frame->cy, image->height, doubt.focal_length);
	other.distance = scratch_image(image->width, image->height);
	for (size_t i = 0; i < image_area(image); i++)
		other.distance.pixels[i] = image->pixels[i] * doubt.distance;
	return other;
}

void
fail_doubt(const DepthImage *frame, float distance, Doubt doubt, int found)
{
	if (doubt.focal_length != 1)
		fail_detail(BAD_DATA,
					text_printf("Nothing is found for sure with fx = %g. With %g, %d objects are.",
								frame->fx, frame->fx * doubt.focal_length, found),
					text_printf("Give depth_read() the fx, fy, cx and cy for a frame of %d x %d "
								"pixels. They change when a frame is resized.",
								frame->distance.width, frame->distance.height),
					"the frame's focal length cannot be right");
	fail_detail(
		BAD_DATA,
		text_printf("Nothing is found for sure at a median distance of %.3g m. At %.3g m, %d "
					"objects are.",
					distance, distance * doubt.distance, found),
		text_printf("Multiply the scale of depth_read(), in units per metre, by %g.",
					1 / doubt.distance),
		"the frame's depth scale cannot be right for the locator's meshes");
}
