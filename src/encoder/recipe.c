#include "encoder/recipe.h"

#include <stdio.h>

#include "encoder/encoder.h"
#include "feature/describe/dense.h"
#include "feature/photo_view.h"
#include "render/views.h"

#define DESCRIPTOR_SEPARATOR "+"

static const Option recipe_options[] = {
	{"preset", OPTION_TEXT, "default", .choices = "default|kayim2014|muralidharan2012"},
	{"keypoints", OPTION_TEXT, "dense"},
	{"descriptor", OPTION_TEXT, "sift"},
	{"encoding", OPTION_TEXT, "fisher"},
	{"size", OPTION_INTEGER, "0", 0, MAX_VIEW_SIDE},
	{"pca", OPTION_INTEGER, "0", 0, 1024},
	{"position", OPTION_NUMBER, "0", 0, 1000},
	{"dims", OPTION_INTEGER, "0", 0, MAX_WHITENED_DIMS},
	{"whitening", OPTION_NUMBER, "0.6", 0, 1},
	{"samples", OPTION_INTEGER, "0", 0, 1e8},
	{"seed", OPTION_INTEGER, "0", -1e15, 1e15},
	{0},
};

static const Option depth_view_options[] = {
	{"frame", OPTION_TEXT, "image", .choices = FRAME_NAMES},
	{"upright", OPTION_FLAG, "false"},
	{"up", OPTION_TEXT, "y", .choices = UP_AXES},
	{"views", OPTION_INTEGER, "20", 1, 10000},
	{"layout", OPTION_TEXT, "even", .choices = VIEW_LAYOUTS},
	{"resolution", OPTION_INTEGER, "256", 16, MAX_VIEW_SIDE},
	{"variants", OPTION_INTEGER, "0", 0, 16},
	{"noise", OPTION_NUMBER, "0", 0, 1},
	{"pairs", OPTION_NUMBER, "0", 0, 0.99},
	{"metric_size", OPTION_FLAG, "false"},
	{0},
};

const Option *
encoder_option(const char *name)
{
	const Option *found = option_find(recipe_options, name);

	found = found ? found : option_find(depth_view_options, name);
	found = found ? found : option_find(photo_view_options, name);
	for (int i = 0; !found && detectors[i]; i++)
		found = option_find(detectors[i]->options, name);
	for (int i = 0; !found && descriptors[i]; i++)
		found = option_find(descriptors[i]->options, name);
	for (int i = 0; !found && encodings[i]; i++)
		found = option_find(encodings[i]->options, name);
	return found;
}

/* Every kind of method starts with its name. */
static const void *
find_method(const void *table, const char *option, const char *name, size_t length)
{
	char known[200] = "The choices are";

	for (const char *const *const *method = table; *method; method++)
	{
		size_t used = strlen(known);

		if (strlen(**method) == length && memcmp(**method, name, length) == 0)
			return *method;
		(void) snprintf(known + used, sizeof(known) - used, " %s%s", **method,
						method[1] ? "," : ".");
	}
	fail_hint(BAD_ARGUMENT, known, "unknown %s \"%.*s\"", option, (int) length, name);
}

static const void *
chosen_method(const void *table, const Settings *settings, const char *option)
{
	const char *name = setting_text(settings, option);

	return find_method(table, option, name, strlen(name));
}

static int
chosen_descriptors(const char *names, const Descriptor **out)
{
	for (int count = 0; count < MAX_CHANNELS; names++)
	{
		size_t length = strcspn(names, DESCRIPTOR_SEPARATOR);

		out[count++] = find_method(descriptors, "descriptor", names, length);
		names += length;
		if (*names == '\0')
			return count;
	}
	fail(PAST_LIMIT, "a recipe can join at most %d descriptors", MAX_CHANNELS);
}

void
encoder_check_methods(const Settings *options)
{
	const Descriptor *chosen[MAX_CHANNELS];

	if (settings_find(options, "keypoints"))
		chosen_method(detectors, options, "keypoints");
	if (settings_find(options, "encoding"))
		chosen_method(encodings, options, "encoding");
	if (settings_find(options, "descriptor"))
		chosen_descriptors(setting_text(options, "descriptor"), chosen);
}

static Frame
chosen_frame(const Settings *settings)
{
	Frame frame = setting_is(settings, "frame", "image")        ? FRAME_IMAGE
				  : setting_is(settings, "frame", "silhouette") ? FRAME_SILHOUETTE
																: FRAME_PRINCIPAL;
	int size = setting_int(settings, "size");

	if (size < 16 && (frame != FRAME_IMAGE || size != 0))
		fail(BAD_ARGUMENT, "option \"size\" must be at least 16 for frame \"%s\"",
			 setting_text(settings, "frame"));
	return frame;
}

void
recipe_resolve(Recipe *recipe, const Settings *settings, bool photo)
{
	Settings *resolved = &recipe->settings;

	*recipe = (Recipe){.photo = photo};
	settings_resolve(resolved, settings, recipe_options);
	settings_resolve(resolved, settings, photo ? photo_view_options : depth_view_options);
	recipe->frame = photo ? FRAME_IMAGE : chosen_frame(resolved);
	recipe->detector = chosen_method(detectors, resolved, "keypoints");
	recipe->encoding = chosen_method(encodings, resolved, "encoding");
	recipe->channels =
		chosen_descriptors(setting_text(resolved, "descriptor"), recipe->descriptors);
	for (int c = 0; c < recipe->channels; c++)
	{
		const Descriptor *descriptor = recipe->descriptors[c];

		if (descriptor->needs == (photo ? NEEDS_DEPTH : NEEDS_COLOUR))
			fail(MISMATCH, "descriptor \"%s\" cannot describe %s", descriptor->name,
				 photo ? "a photo" : "a mesh or depth image");
		settings_resolve(resolved, settings, descriptor->options);
	}
	settings_resolve(resolved, settings, recipe->detector->options);
	settings_resolve(resolved, settings, recipe->encoding->options);
	recipe->words = settings_find(resolved, "words") ? setting_int(resolved, "words") : 1;
}

void
recipe_choose(Recipe *recipe, const Settings *options, InputKind kind)
{
	Settings settings = *options;
	bool photo = kind == INPUT_PHOTO;

	settings_suggest(&settings, "preset=default");
	if (setting_is(&settings, "preset", "kayim2014"))
		suggest_kayim2014(&settings);
	else if (setting_is(&settings, "preset", "muralidharan2012"))
		suggest_muralidharan2012(&settings);
	else
		(photo ? suggest_for_photos : suggest_for_depth)(&settings);
	recipe_resolve(recipe, &settings, photo);

	bool detects = false;
	int longest = 0;

	for (int c = 0; c < recipe->channels; c++)
	{
		longest = MAX(longest, recipe->descriptors[c]->dim);
		detects |= recipe->descriptors[c]->describe != NULL;
		if (recipe->descriptors[c]->suggests)
			settings_suggest(&settings, recipe->descriptors[c]->suggests);
	}
	if (settings_find(options, "pca") && setting_int(&recipe->settings, "pca") > longest)
		fail(BAD_ARGUMENT, "option \"pca\" is more than the %d numbers of the descriptor", longest);
	if (!detects && settings_find(options, "keypoints") &&
		!setting_is(options, "keypoints", "dense"))
		fail_hint(BAD_ARGUMENT, "Use keypoints => 'dense', or another descriptor.",
				  "descriptor \"%s\" has a grid of its own, and cannot use \"%s\" keypoints",
				  setting_text(&recipe->settings, "descriptor"), recipe->detector->name);
	recipe_resolve(recipe, &settings, photo);
}

Matrix
recipe_describe(const Recipe *recipe, int channel, const Selection *selection, View *view,
				Keypoints *keypoints)
{
	const Descriptor *descriptor = recipe->descriptors[channel];
	View own = *view; /* a detector may leave pointers to scratch memory in it */

	if (!view->grey.pixels)
		return (Matrix){0, descriptor->dim};
	if (!descriptor->describe || (descriptor->describe_grid && recipe->detector == &dense_detector))
		return descriptor->describe_grid(&own, &recipe->settings, selection, keypoints);
	recipe->detector->detect(&own, &recipe->settings, keypoints);
	return descriptor->describe(&own, &recipe->settings, selection, keypoints);
}
