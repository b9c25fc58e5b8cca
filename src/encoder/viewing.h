/* The views that a recipe takes of an input. */
#pragma once

#include "encoder/recipe.h"

/*
 * The view lasts until the function returns, and so does any scratch memory that it takes. `size`
 * is the object's, in the input's own unit, if the recipe is "metric_size".
 */
typedef void ViewSink(View *view, float size, void *arg);

/* Those that stand for the input: the image itself, or the recipe's "views" of a posed mesh. */
void each_view(const Recipe *recipe, Input input, ViewSink *sink, void *arg);

/*
 * Those to learn from: `count` random views of a mesh, or the image itself. Each depth view is
 * followed by the recipe's "variants" of it. With variants, a sensor's image also gives count / 8
 * views of parts of it.
 */
void each_training_view(const Recipe *recipe, Input input, int count, uint64_t seed, ViewSink *sink,
						void *arg);
