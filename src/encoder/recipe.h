/* A recipe: the methods that an encoder uses, and the value of every option that they read. */
#pragma once

#include "codebook/encoding.h"
#include "encoder/corpus.h"
#include "feature/depth_view.h"

#define MAX_CHANNELS 4
#define MAX_WHITENED_DIMS 1024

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
} Recipe;

/* From a user's options: adds those of the preset, or of the default recipe for such input. */
void recipe_choose(Recipe *recipe, const Settings *options, InputKind kind);

/* From settings that are complete, such as stored ones. */
void recipe_resolve(Recipe *recipe, const Settings *settings, bool photo);

/* A channel's descriptors, in scratch memory. The keypoints start empty. */
Matrix recipe_describe(const Recipe *recipe, int channel, const Selection *selection, View *view,
					   Keypoints *keypoints);

/* Each adds defaults to the options, which hold what the user gave. */
void suggest_kayim2014(Settings *options);
void suggest_for_depth(Settings *options);
void suggest_muralidharan2012(Settings *options);
void suggest_for_photos(Settings *options);
