/* A recipe: the methods that an encoder uses, and the value of every option that they read. */
#pragma once

#include "base/option_list.h"
#include "codebook/encoding.h"
#include "encoder/corpus.h"
#include "feature/depth_view.h"
#include "feature/describe/descriptors.h"

#define MAX_WHITENED_DIMS 1024

/* A global descriptor in use, and its part of the vector's squared length. */
typedef struct GlobalPart
{
	const GlobalDescriptor *descriptor;
	float share;
} GlobalPart;

typedef struct Recipe
{
	Settings settings;
	bool photo; /* for photos, and not for depth images and meshes */
	Frame frame;
	const Detector *detector;
	const Encoding *encoding;
	int words; /* 1 for an encoding that has no such option */
	int channels;
	const Descriptor *descriptors[MAX_CHANNELS];
	int global_count;
	GlobalPart globals[MAX_GLOBAL_DESCRIPTORS];
	int global_length;  /* of all of them */
	float global_share; /* likewise */
} Recipe;

/* The value of an option that has no default, or 0 if it is not set. */
static inline double
recipe_value(const Recipe *recipe, const char *name)
{
	return settings_find(&recipe->settings, name) ? setting_number(&recipe->settings, name) : 0;
}

/* Adds every option of encoders. */
void list_encoder_options(OptionList *list);

/*
 * From a user's options: adds those of the preset, or of the default recipe for such input. Refuses
 * an option that would have no effect.
 */
void recipe_choose(Recipe *recipe, const Settings *options, InputKind kind);

/* From settings that are complete, such as stored ones. */
void recipe_resolve(Recipe *recipe, const Settings *settings, bool photo);

/* The settings without those that have no effect. They can be given as options again. */
void recipe_settings_in_effect(const Recipe *recipe, Settings *out);

/* A channel's descriptors, in scratch memory. The keypoints start empty. */
Matrix recipe_describe(const Recipe *recipe, int channel, const Selection *selection, View *view,
					   Keypoints *keypoints);
