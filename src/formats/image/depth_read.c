#include "formats/image/depth_file.h"

#include "formats/image/camera_fit.h"
#include "formats/image/depth_formats.h"
#include "formats/image/mask.h"
#include "image/depth_kernels.h"

/* Floats with no scale are metres. If all are past this, they are more likely millimetres. */
#define MAX_PLAUSIBLE_METRES 100

const Option depth_options[] = {
	{"scale", OPTION_NUMBER, "1", 1e-9, 1e9},
	{"fx", OPTION_NUMBER, "1", 1, 1e9},
	{"fy", OPTION_NUMBER, "1", 1, 1e9},
	{"cx", OPTION_NUMBER, "0", -1e9, 1e9},
	{"cy", OPTION_NUMBER, "0", -1e9, 1e9},
	{"pixel_size", OPTION_NUMBER, "1", MIN_DISTANCE, MAX_DISTANCE},
	{"width", OPTION_INTEGER, "1", 1, MAX_IMAGE_SIDE},
	{"height", OPTION_INTEGER, "1", 1, MAX_IMAGE_SIDE},
	{"black", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"white", OPTION_NUMBER, "0", 0, MAX_DISTANCE},
	{"mask_label", OPTION_INTEGER, "0", 0, 1 << 24},
	{"isolated", OPTION_FLAG, "false"},
	{0},
};

static bool
has(const Settings *settings, const char *name)
{
	return settings_find(settings, name) != NULL;
}

static float
number_or(const Settings *settings, const char *name, float otherwise)
{
	const Setting *setting = settings_find(settings, name);

	return setting ? (float) option_parse(option_find(depth_options, name), setting->text).number
				   : otherwise;
}

/*
 * The caller's settings override the note's. With fx or pixel_size, they replace its whole camera.
 */
static Settings
with_note(const Settings *given, const char *note)
{
	Settings all = *given;
	Settings noted = {0};

	settings_suggest(&noted, note ? note : "");
	for (const Setting *setting = noted.items; setting < noted.items + noted.count; setting++)
	{
		bool camera = strcmp(setting->name, "scale") != 0 && strcmp(setting->name, "isolated") != 0;

		if (!has(&all, setting->name) &&
			!(camera && (has(given, "fx") || has(given, "pixel_size"))))
			settings_put(&all, setting->name, setting->text);
	}
	return all;
}

/* Each option is in range already. This checks that they go together. A file's note may give fx. */
static void
check_options(const Settings *settings, bool note_may_follow)
{
	bool intrinsics = has(settings, "fy") || has(settings, "cx") || has(settings, "cy");

	if (has(settings, "pixel_size") && (intrinsics || has(settings, "fx")))
		fail(BAD_ARGUMENT, "pixel_size is for an orthographic view, and cannot go with intrinsics");
	if (intrinsics && !has(settings, "fx") && !note_may_follow)
		fail(BAD_ARGUMENT, "fy, cx and cy need fx too");
	if (has(settings, "black") != has(settings, "white") ||
		number_or(settings, "black", 0) == number_or(settings, "white", 1))
		fail(BAD_ARGUMENT, "black and white must be given together, and must differ");
}

static void
set_camera(DepthImage *depth, const Settings *settings)
{
	if (has(settings, "pixel_size"))
	{
		depth->projection = PROJECTION_ORTHOGRAPHIC;
		depth->pixel_size = number_or(settings, "pixel_size", 0);
	}
	else if (has(settings, "fx"))
	{
		depth->projection = PROJECTION_PERSPECTIVE;
		depth->fx = number_or(settings, "fx", 0);
		depth->fy = number_or(settings, "fy", depth->fx);
		depth->cx = number_or(settings, "cx", 0.5F * (float) (depth->distance.width - 1));
		depth->cy = number_or(settings, "cy", 0.5F * (float) (depth->distance.height - 1));
	}

	/* Only a note says this, of a crop whose frame had no known camera. */
	if (has(settings, "guessed"))
	{
		depth->guess = depth->projection;
		depth->projection = PROJECTION_UNKNOWN;
	}
}

/* Where the distances are, and how a sample becomes one: (sample + offset) / scale. */
typedef struct Reading
{
	int channel;
	float offset, scale;
} Reading;

static Reading
grey_levels(const Samples *samples, const Settings *settings)
{
	float black = number_or(settings, "black", 0);
	float white = number_or(settings, "white", 0);
	float full = samples->type.kind == 'f' ? 1 : ldexpf(1, 8 * samples->type.size) - 1;
	float top = samples->white > 0 ? (float) samples->white : full;

	return (Reading){0, black * top / (white - black), top / (white - black)};
}

/* Sets the camera of a point cloud too. */
static Reading
choose_reading(const Samples *samples, const Settings *settings, DepthImage *depth)
{
	float scale = number_or(settings, "scale", samples->type.kind == 'f' ? 1 : MILLIMETRES);
	float sign;

	if (samples->indexed || !samples_are_grey(samples))
	{
		if (samples->indexed || samples->type.kind == 'u')
			fail_hint(BAD_DATA,
					  "Save the sensor's own values instead, as a 16-bit grey PNG or a .npy file.",
					  "image is in colour: a colourised depth map has lost its distances");
		if (!fit_camera(samples, depth, &sign))
			fail_hint(BAD_DATA,
					  "Save a point cloud in its sensor's own axes, or a depth map in one channel.",
					  "file holds colours, or points that are not as a pinhole camera saw them");
		return (Reading){2, 0, sign * scale};
	}
	if (has(settings, "black") || has(settings, "white"))
		return grey_levels(samples, settings);
	if (samples->type.size == 1)
		fail_hint(
			BAD_DATA,
			"Save the depth with 16 bits, or pass the distances in metres that black and white "
			"stand for, as in black => 2.0, white => 0.5.",
			"image has 8-bit grey levels, and does not say whether near is bright or dark");
	return (Reading){0, 0, scale};
}

static void
read_distances(const Samples *samples, Reading reading, Image *image)
{
	float *alpha = scratch_alloc((size_t) image->width, sizeof(float));

	for (int y = 0; y < image->height; y++, check_interrupts())
	{
		float *row = image_row(image, y);

		if (reading.channel == 0)
			samples_opaque_row(samples, y, 0, alpha, row);
		else
			samples_row(samples, y, reading.channel, row);
		for (int x = 0; x < image->width && reading.offset != 0; x++)
			row[x] += row[x] != 0 ? reading.offset : 0;
		Kernel(samples_to_distances)(row, (size_t) image->width, reading.scale);
	}
}

static void
refuse_negative(const Samples *samples, Image *image)
{
	size_t area = image_area(image);

	if (Kernel(run_length)(image->pixels, area, false) < area)
		return;
	read_distances(samples, (Reading){0, 0, -1}, image);

	/* If all the negative values are equal, as -1, they only mark pixels with no data. */
	float farthest = Kernel(farthest_distance)(image->pixels, area);

	for (size_t i = 0; i < area; i++)
		if (image->pixels[i] > 0 && image->pixels[i] < farthest)
			fail_hint(BAD_DATA, "Negate them, so that they grow away from the camera.",
					  "the distances in the depth image are all negative");
	memset(image->pixels, 0, area * sizeof(float));
}

static void
refuse_implausible(const Image *image)
{
	size_t area = image_area(image);
	bool any = false;

	for (size_t i = 0; i < area; i++)
	{
		if (image->pixels[i] > 0 && image->pixels[i] <= MAX_PLAUSIBLE_METRES)
			return;
		any |= image->pixels[i] > 0;
	}
	if (any)
		fail_hint(BAD_DATA, "Pass scale => 1000 if they are millimetres, or scale => 1 for metres.",
				  "all the distances in the depth image are past %d, which is unlikely for metres",
				  MAX_PLAUSIBLE_METRES);
}

DepthImage
depth_from_samples(const Samples *samples, const Settings *given)
{
	Settings settings = with_note(given, samples->note);

	check_options(&settings, false);

	DepthImage depth = {scratch_image(samples->width, samples->height)};
	Reading reading = choose_reading(samples, &settings, &depth);
	bool floats = samples->type.kind == 'f';

	set_camera(&depth, &settings);
	read_distances(samples, reading, &depth.distance);
	if (samples->type.kind != 'u' && samples->channels == 1)
		refuse_negative(samples, &depth.distance);
	if (floats && depth.projection == PROJECTION_PERSPECTIVE && !has(&settings, "scale"))
		refuse_implausible(&depth.distance);
	depth.scale = floats && fabsf(reading.scale) == 1 ? MILLIMETRES : fabsf(reading.scale);
	depth.isolated = number_or(&settings, "isolated", 0) != 0;
	return depth;
}

DepthImage
depth_read(Bytes file, const char *format, Bytes mask, const Settings *given)
{
	FormatChoice choice = {format, (int) number_or(given, "width", 0),
						   (int) number_or(given, "height", 0)};

	/* Faults of the options come first, so that a caller can tell them from those of a file. */
	check_options(given, file.size > 0);
	if (has(given, "mask_label") && !mask.data)
		fail(BAD_ARGUMENT, "mask_label needs a mask");

	Samples samples = read_samples(file, choice);

	if ((choice.width > 0 && choice.width != samples.width) ||
		(choice.height > 0 && choice.height != samples.height))
		fail(BAD_DATA, "depth image is %d x %d pixels, not the width and height that were given",
			 samples.width, samples.height);

	DepthImage depth = depth_from_samples(&samples, given);

	if (mask.data)
		apply_mask(&depth.distance, mask, (int) number_or(given, "mask_label", NO_LABEL));
	return depth;
}
