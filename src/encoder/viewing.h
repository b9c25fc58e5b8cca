/*
 * The views that a recipe takes of an input, one after another:
 *
 *		for (Views views = views_begin(recipe, input); views_next(&views);)
 *			use(&views.view);
 *
 * A view, and any scratch memory that the loop's body takes, lasts until the next call.
 */
#pragma once

#include "encoder/recipe.h"
#include "render/render.h"

/* A mesh's depth images, which are rendered a batch at a time. */
typedef struct Renderings
{
	const Mesh *mesh; /* without its strays */
	Pose pose;
	const Renderer *renderer;
	Viewpoint *viewpoints;
	int size;
	int batch_size;
	DepthImage *batch;
	ScratchMark before_batch;
} Renderings;

/* Callers read only `view`, and the renderings' mesh and pose. */
typedef struct Views
{
	View view;

	const Recipe *recipe;
	Input input;
	Rng rng;
	int originals, taken;        /* the images before any distortion: one, or a mesh's renderings */
	int variants, variants_left; /* of each original */
	int parts_left;
	DepthImage original; /* orthographic */
	bool scan;           /* it was rectified from a sensor's image */
	float metres;        /* in a unit of its distances */
	Renderings renderings;
	ScratchMark before_all, before_view;
} Views;

/* Those that stand for the input: the image itself, or the recipe's "views" of a posed mesh. */
Views views_begin(const Recipe *recipe, Input input);

/* The same in their layout's order, and not in the one that renders fastest. */
Views ordered_views_begin(const Recipe *recipe, Input input);

/* How many views of each input to learn from, apart from the recipe's "variants" of each. */
typedef struct ViewCounts
{
	int of_mesh;       /* from random directions */
	int parts_of_scan; /* after the scan itself, if the recipe has variants */
} ViewCounts;

/* Both, from one number: a scan gives one part for every four views that a mesh would give. */
ViewCounts view_counts(int views);

/* Those to learn from. The seed should differ between inputs. */
Views training_views_begin(const Recipe *recipe, Input input, ViewCounts counts, uint64_t seed);

/* How many of those so many inputs give in all, if `scans` of them are a sensor's images. */
size_t training_views_in_all(const Recipe *recipe, InputKind kind, ViewCounts counts, size_t inputs,
							 size_t scans);

/* After the last view, each call returns false, and the scratch memory is released. */
bool views_next(Views *views);
