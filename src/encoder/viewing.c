#include "encoder/viewing.h"

#include "feature/photo_view.h"
#include "mesh/strays.h"
#include "mesh/unit.h"
#include "render/thicken.h"
#include "segment/isolate.h"
#include "sensor/sensor.h"

/* Standard deviations of a variant's distortion, chosen by cross-validation. */
#define TURN 0.25
#define STRETCH 0.12

#define VIEWS_PER_PART 4

typedef enum Purpose
{
	TO_POOL,
	TO_LIST,
	TO_TRAIN,
} Purpose;

ViewCounts
view_counts(int views)
{
	return (ViewCounts){views, views / VIEWS_PER_PART};
}

static int
variants_of(const Recipe *recipe)
{
	return recipe->photo ? 0 : setting_int(&recipe->settings, "variants");
}

size_t
training_views_in_all(const Recipe *recipe, InputKind kind, ViewCounts counts, size_t inputs,
					  size_t scans)
{
	size_t originals = kind == INPUT_MESH ? inputs * counts.of_mesh : inputs;
	int variants = variants_of(recipe);

	return originals * (1 + variants) + (variants > 0 ? scans * counts.parts_of_scan : 0);
}

/* Replaces the batch with the one that starts at `first`, and returns its length. */
static int
render_from(Views *views, int first)
{
	Renderings *renderings = &views->renderings;
	int count = MIN(renderings->batch_size, views->originals - first);

	scratch_release(renderings->before_batch);
	render_batch(renderings->renderer, renderings->viewpoints + first, count, renderings->size,
				 renderings->batch);
	return count;
}

/* Leaves the first batch rendered. Returns false if the mesh shows in no view. */
static bool
start_rendering(Views *views, const Mesh *mesh, bool upright)
{
	Renderings *renderings = &views->renderings;

	renderings->mesh = mesh;
	renderings->pose = upright ? pose_from_bounds(mesh) : pose_from_surface(mesh);
	renderings->batch_size = render_batch_size(mesh, renderings->size);
	renderings->batch = scratch_alloc(renderings->batch_size, sizeof(DepthImage));
	renderings->renderer = renderer_create(mesh, &renderings->pose);
	renderings->before_batch = scratch_mark();
	for (int first = 0; first < views->originals; first += renderings->batch_size)
		for (int i = 0, count = render_from(views, first); i < count; i++)
		{
			PixelBox box = depth_data_box(&renderings->batch[i]);

			if (box.right <= box.left)
				continue;
			if (first > 0)
				(void) render_from(views, 0);
			return true;
		}
	return false;
}

static void
open_mesh(Views *views, int count, Purpose purpose)
{
	bool training = purpose == TO_TRAIN;
	const Settings *settings = &views->recipe->settings;
	bool upright = setting_flag(settings, "upright");
	Mesh given = mesh_decode(views->input.bytes), shape = mesh_without_strays(&given);
	ViewPlan plan = view_plan(
		count, setting_text(settings, "layout"), training && !upright ? "random" : "upright",
		upright ? setting_text(settings, "up") : "y", training ? rng_next(&views->rng) : 0);

	/* A mesh that names no unit is taken to be in metres, as a sensor's distances are. */
	if (setting_flag(settings, "convert_units") && unit_find(given.unit) > 0)
		views->metres = (float) unit_find(given.unit);
	views->originals = count;
	views->renderings.size = setting_int(settings, "resolution");
	views->renderings.viewpoints = scratch_alloc(count, sizeof(Viewpoint));
	plan_viewpoints(&plan, views->renderings.viewpoints);
	if (purpose == TO_POOL)
		pair_viewpoints(views->renderings.viewpoints, count);

	/* The renderer points to its mesh, which must outlast this call. */
	Mesh *kept = scratch_alloc(1, sizeof(Mesh));

	*kept = shape;
	if (start_rendering(views, kept, upright))
		return;

	/* A needle or a few specks can fall between the pixels of every view. */
	*kept = mesh_thickened(&shape);
	if (!start_rendering(views, kept, upright))
		(void) render_from(views, 0);
}

static void
open_depth_image(Views *views, int parts, bool training)
{
	const Settings *settings = &views->recipe->settings;
	DepthImage depth =
		views->input.decoded ? *views->input.decoded : depth_decode(views->input.bytes);

	/* A classifier does the same before it predicts. An encoder must not, or stored vectors would
	 * move. */
	if (training)
		depth = depth_isolate(&depth).object;
	views->original = depth_rectify(&depth);

	/* Telling takes a pass over an image with no camera, so it is done only where it matters. */
	views->scan =
		(views->variants > 0 || setting_int(settings, "size") == 0) && depth_is_scan(&depth);
	views->parts_left = views->scan && views->variants > 0 ? parts : 0;
	if (depth.projection == PROJECTION_UNKNOWN && setting_flag(settings, "metric_size"))
		fail_hint(BAD_DATA, "Give depth_read() the camera's fx, fy, cx and cy.",
				  "the model uses metric size, but the depth image has no intrinsics");
}

static Views
open_input(const Recipe *recipe, Input input, ViewCounts counts, Purpose purpose, uint64_t seed)
{
	bool training = purpose == TO_TRAIN;
	Views views = {.recipe = recipe,
				   .input = input,
				   .rng = {seed},
				   .originals = 1,
				   .variants = training ? variants_of(recipe) : 0,
				   .metres = 1,
				   .before_all = scratch_mark()};

	if (input.kind == INPUT_VECTOR || recipe->photo != (input.kind == INPUT_PHOTO))
		fail_hint(MISMATCH, "Use a model that was trained on the same kind of input.",
				  "the model is for %s, and not for %s",
				  recipe->photo ? "photos" : "meshes and depth images",
				  input.kind == INPUT_VECTOR  ? "vectors"
				  : input.kind == INPUT_PHOTO ? "photos"
											  : "meshes or depth images");
	if (input.kind == INPUT_MESH)
		open_mesh(&views, counts.of_mesh, purpose);
	else if (input.kind == INPUT_DEPTH)
		open_depth_image(&views, counts.parts_of_scan, training);
	views.before_view = scratch_mark();
	return views;
}

static ViewCounts
own_counts(const Recipe *recipe)
{
	return (ViewCounts){recipe->photo ? 0 : setting_int(&recipe->settings, "views")};
}

Views
views_begin(const Recipe *recipe, Input input)
{
	return open_input(recipe, input, own_counts(recipe), TO_POOL, 0);
}

Views
ordered_views_begin(const Recipe *recipe, Input input)
{
	return open_input(recipe, input, own_counts(recipe), TO_LIST, 0);
}

Views
training_views_begin(const Recipe *recipe, Input input, ViewCounts counts, uint64_t seed)
{
	return open_input(recipe, input, counts, TO_TRAIN, seed);
}

static View
view_of_depth(const Views *views, const DepthImage *depth, bool scan, Distortion distortion)
{
	const Settings *settings = &views->recipe->settings;
	int size = setting_int(settings, "size");

	/* A sensor's object has no frame around it, so it gets that of a rendered view. */
	if (size == 0 && scan)
		size = setting_int(settings, "resolution");

	View view = depth_view(depth, views->recipe->frame, size, distortion);

	if (view.grey.pixels && setting_flag(settings, "metric_size"))
		view.object_size = views->metres * depth_object_size(depth);
	return view;
}

static View
view_of_photo(const Recipe *recipe, Bytes value)
{
	Photo photo = photo_decode(value);
	bool colour = false;

	for (int c = 0; c < recipe->channels; c++)
		colour |= recipe->descriptors[c]->needs == NEEDS_COLOUR;
	return photo_view(&photo, &recipe->settings, colour);
}

static View
next_original(Views *views)
{
	int number = views->taken++;

	if (views->input.kind == INPUT_PHOTO)
		return view_of_photo(views->recipe, views->input.bytes);
	if (views->input.kind == INPUT_MESH)
	{
		int place = number % views->renderings.batch_size;

		if (place == 0 && number > 0)
		{
			(void) render_from(views, number);
			views->before_view = scratch_mark();
		}
		views->original = views->renderings.batch[place];
	}
	views->variants_left = views->variants;
	return view_of_depth(views, &views->original, views->scan, (Distortion){0});
}

static Distortion
random_distortion(Rng *rng)
{
	Distortion distortion = {.mirrored = rng_uniform(rng) < 0.5};

	distortion.turn = (float) (TURN * rng_normal(rng));
	distortion.stretch = (float) (STRETCH * rng_normal(rng));
	distortion.relief = (float) (STRETCH * rng_normal(rng));
	return distortion;
}

/* The share "noise" of a mesh's variants also pass through a simulated sensor. */
static View
next_variant(Views *views)
{
	double noise =
		views->input.kind == INPUT_MESH ? setting_number(&views->recipe->settings, "noise") : 0;
	bool sensed = rng_uniform(&views->rng) < noise;
	DepthImage seen =
		sensed ? depth_simulate_sensor(&views->original, &views->rng) : views->original;

	views->variants_left--;
	return view_of_depth(views, &seen, views->scan || sensed, random_distortion(&views->rng));
}

/* Real scenes hide parts of things, which a few scans of whole objects do not show. */
static View
next_part(Views *views)
{
	DepthImage part = depth_fragment(&views->original, &views->rng);

	views->parts_left--;
	return view_of_depth(views, &part, true, (Distortion){0});
}

bool
views_next(Views *views)
{
	scratch_release(views->before_view);
	if (views->variants_left > 0)
		views->view = next_variant(views);
	else if (views->taken < views->originals)
		views->view = next_original(views);
	else if (views->parts_left > 0)
		views->view = next_part(views);
	else
	{
		views->before_view = views->before_all;
		scratch_release(views->before_all);
		return false;
	}
	return true;
}
