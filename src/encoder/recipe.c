#include "encoder/recipe.h"

#include "encoder/presets.h"
#include "encoder/view_set.h"
#include "feature/detect/detectors.h"
#include "feature/photo_view.h"
#include "render/views.h"

#define MOST_GENERATED_SHAPES 100000
#define MOST_VIEW_PAIRS 100000

/*
 * A stored recipe that lacks an option gets the default here, so that of a new option must be what
 * encoders did without it. The defaults that users see come from presets.c.
 */
static const Option recipe_options[] = {
	{"preset", OPTION_TEXT, "default", .choices = PRESET_NAMES},
	{"keypoints", OPTION_TEXT, "dense"},
	{"descriptor", OPTION_TEXT, "sift"},
	{"encoding", OPTION_TEXT, "fisher"},
	{"size", OPTION_INTEGER, "0", 0, MAX_VIEW_SIDE},
	{"pca", OPTION_INTEGER, "0", 0, 1024},
	{"position", OPTION_NUMBER, "0", 0, 1000},
	{"dims", OPTION_INTEGER, "0", 0, MAX_WHITENED_DIMS},
	{"whitening", OPTION_NUMBER, "0.6", 0, 1, .only_with = "dims"},
	{"samples", OPTION_INTEGER, "0", 0, 1e8},
	{"seed", OPTION_INTEGER, "0", -1e15, 1e15},
	{0},
};

static const Option depth_view_options[] = {
	{"frame", OPTION_TEXT, "image", .choices = FRAME_NAMES},
	{"upright", OPTION_FLAG, "false"},
	{"up", OPTION_TEXT, "y", .choices = UP_AXES, .only_with = "upright"},
	{"views", OPTION_INTEGER, "20", 1, 10000},
	{"layout", OPTION_TEXT, "even", .choices = VIEW_LAYOUTS},
	{"resolution", OPTION_INTEGER, "256", 16, MAX_VIEW_SIDE},
	{"variants", OPTION_INTEGER, "0", 0, 16},
	{"noise", OPTION_NUMBER, "0", 0, 1, .only_with = "variants"},
	{"generated_shapes", OPTION_INTEGER, NULL, 0, MOST_GENERATED_SHAPES, .only_with = "dims"},
	{"inside", OPTION_NUMBER, NULL, 0, 0.99, .only_with = "dims"},
	{"view_pairs", OPTION_INTEGER, NULL, VIEW_DIMS, MOST_VIEW_PAIRS, .only_with = "dims"},
	{0},
};

void
list_encoder_options(OptionList *list)
{
	option_list_add(list, recipe_options, NULL, NULL);
	option_list_add(list, depth_view_options, NULL, NULL);
	option_list_add(list, photo_view_options, NULL, NULL);
	option_list_add_methods(list, &detector_table);
	option_list_add_methods(list, &descriptor_table);
	option_list_add_methods(list, &global_descriptor_table);
	option_list_add_methods(list, &encoding_table);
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

static void
resolve_globals(Recipe *recipe, const Settings *settings)
{
	for (const void *const *method = global_descriptor_table.methods; *method; method++)
	{
		const GlobalDescriptor *descriptor = *method;

		settings_resolve(&recipe->settings, settings, descriptor->options);

		float share = descriptor->share(&recipe->settings);

		if (share == 0)
			continue;
		for (int i = 0; i < recipe->global_count; i++)
			recipe->globals[i].share *= 1 - share;
		recipe->globals[recipe->global_count++] = (GlobalPart){descriptor, share};
		recipe->global_length += descriptor->dim;
	}
	for (int i = 0; i < recipe->global_count; i++)
		recipe->global_share += recipe->globals[i].share;
}

void
recipe_resolve(Recipe *recipe, const Settings *settings, bool photo)
{
	Settings *resolved = &recipe->settings;
	const void *descriptors[MAX_CHANNELS];

	*recipe = (Recipe){.photo = photo};
	settings_resolve(resolved, settings, recipe_options);
	settings_resolve(resolved, settings, photo ? photo_view_options : depth_view_options);
	if (!photo)
		resolve_globals(recipe, settings);
	recipe->frame = photo ? FRAME_IMAGE : chosen_frame(resolved);
	recipe->detector = method_named(&detector_table, setting_text(resolved, "keypoints"));
	recipe->encoding = method_named(&encoding_table, setting_text(resolved, "encoding"));
	recipe->channels =
		methods_named(&descriptor_table, setting_text(resolved, "descriptor"), descriptors);
	for (int c = 0; c < recipe->channels; c++)
	{
		const Descriptor *descriptor = recipe->descriptors[c] = descriptors[c];

		if (descriptor->needs == (photo ? NEEDS_DEPTH : NEEDS_COLOUR))
			fail(MISMATCH, "descriptor \"%s\" cannot describe %s", descriptor->name,
				 photo ? "a photo" : "a mesh or depth image");
		settings_resolve(resolved, settings, descriptor->options);
	}
	settings_resolve(resolved, settings, recipe->detector->options);
	settings_resolve(resolved, settings, recipe->encoding->options);
	recipe->words = settings_find(resolved, "words") ? setting_int(resolved, "words") : 1;
}

static bool
uses_detector(const Recipe *recipe)
{
	for (int c = 0; c < recipe->channels; c++)
		if (recipe->descriptors[c]->describe)
			return true;
	return false;
}

/* Whether the descriptor lays its own grid, and no detector runs for it. */
static bool
describes_grid(const Recipe *recipe, const Descriptor *descriptor)
{
	return !descriptor->describe ||
		   (descriptor->describe_grid && recipe->detector == &dense_detector);
}

/* Why a descriptor that has this option makes no use of it, or NULL. */
static const char *
descriptor_ignores(const Recipe *recipe, const Descriptor *descriptor, const char *name)
{
	if (descriptor->describe && describes_grid(recipe, descriptor))
		return "It is for detected keypoints, and not for dense ones.";
	return descriptor->ignores ? descriptor->ignores(&recipe->settings, name) : NULL;
}

/* Why an option of the recipe's methods has no effect, or NULL. One that reads it is enough. */
static const char *
methods_ignore(const Recipe *recipe, const char *name)
{
	const char *reason = NULL;

	if (strcmp(name, "keypoints") == 0 && !uses_detector(recipe) &&
		recipe->detector != &dense_detector)
		return "No descriptor uses them.";
	if (option_find(recipe->detector->options, name))
	{
		if (uses_detector(recipe))
			return NULL;
		reason = text_printf("It is for keypoints, and descriptor \"%s\" chooses its own places.",
							 setting_text(&recipe->settings, "descriptor"));
	}
	for (int c = 0; c < recipe->channels; c++)
		if (option_find(recipe->descriptors[c]->options, name))
		{
			reason = descriptor_ignores(recipe, recipe->descriptors[c], name);
			if (!reason)
				return NULL;
		}
	return reason;
}

/* Why a listed option has no effect on the recipe, or NULL. */
static const char *
why_idle(const Recipe *recipe, const OptionList *list, const char *name)
{
	if (!settings_find(&recipe->settings, name))
		return recipe->photo ? "It is for meshes and depth images, and not for photos."
							 : "It is for photos, and not for meshes or depth images.";

	const char *reason = option_switched_off(option_list_find(list, name), &recipe->settings);

	return reason ? reason : methods_ignore(recipe, name);
}

void
recipe_settings_in_effect(const Recipe *recipe, Settings *out)
{
	OptionList list = {0};

	list_encoder_options(&list);
	out->count = 0;
	for (int i = 0; i < recipe->settings.count; i++)
		if (!why_idle(recipe, &list, recipe->settings.items[i].name))
			out->items[out->count++] = recipe->settings.items[i];
}

static void
require_options_used(const Recipe *recipe, const Settings *options)
{
	Settings given = *options;
	OptionList list = {0};
	int longest = 0;

	for (int c = 0; c < recipe->channels; c++)
		longest = MAX(longest, recipe->descriptors[c]->dim);
	if (settings_find(options, "pca") && setting_int(&recipe->settings, "pca") > longest)
		fail(BAD_ARGUMENT, "option \"pca\" is more than the %d numbers of the descriptor", longest);
	if (!uses_detector(recipe) && settings_find(options, "keypoints") &&
		recipe->detector != &dense_detector)
		fail_hint(BAD_ARGUMENT, "Use keypoints => 'dense', or another descriptor.",
				  "descriptor \"%s\" has a grid of its own, and cannot use \"%s\" keypoints",
				  setting_text(&recipe->settings, "descriptor"), recipe->detector->name);
	list_encoder_options(&list);
	options_check(&list, &recipe->settings, &given);
	for (int i = 0; i < given.count; i++)
	{
		const char *reason = why_idle(recipe, &list, given.items[i].name);

		if (reason)
			reject_idle_option(given.items[i].name, reason);
	}
}

void
recipe_choose(Recipe *recipe, const Settings *options, InputKind kind)
{
	Settings settings = *options;
	bool photo = kind == INPUT_PHOTO;

	suggest_preset(&settings, photo);
	recipe_resolve(recipe, &settings, photo);

	/* Only now are the descriptors known, which have defaults of their own. */
	for (int c = 0; c < recipe->channels; c++)
		if (recipe->descriptors[c]->suggests)
			settings_suggest(&settings, recipe->descriptors[c]->suggests);
	recipe_resolve(recipe, &settings, photo);
	require_options_used(recipe, options);
}

Matrix
recipe_describe(const Recipe *recipe, int channel, const Selection *selection, View *view,
				Keypoints *keypoints)
{
	const Descriptor *descriptor = recipe->descriptors[channel];
	View own = *view; /* a detector may leave pointers to scratch memory in it */

	if (!view->grey.pixels)
		return (Matrix){0, descriptor->dim};
	if (describes_grid(recipe, descriptor))
		return descriptor->describe_grid(&own, &recipe->settings, selection, keypoints);
	recipe->detector->detect(&own, &recipe->settings, keypoints);
	return descriptor->describe(&own, &recipe->settings, selection, keypoints);
}
