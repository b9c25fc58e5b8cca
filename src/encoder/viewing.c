#include "encoder/viewing.h"

#include "feature/photo_view.h"
#include "render/render.h"
#include "sensor/sensor.h"

/* Standard deviations of a variant's distortion, chosen by cross-validation. */
#define TURN 0.25
#define STRETCH 0.12

#define VIEWS_PER_PART 8

typedef struct Viewer
{
	const Recipe *recipe;
	Rng *training; /* NULL outside training */
	ViewSink *sink;
	void *arg;
} Viewer;

/* A sensor's object has no frame around it, so it gets that of a rendered view. */
static int
view_size(const Recipe *recipe, bool scan)
{
	int size = setting_int(&recipe->settings, "size");

	return size == 0 && scan ? setting_int(&recipe->settings, "resolution") : size;
}

/* The image is orthographic. A scan is one that was rectified from a sensor's. */
static void
view_depth(const Viewer *viewer, const DepthImage *depth, bool scan, Distortion distortion)
{
	const Recipe *recipe = viewer->recipe;
	ScratchMark mark = scratch_mark();
	View view = depth_view(depth, recipe->frame, view_size(recipe, scan), distortion);
	bool metric = view.grey.pixels && setting_flag(&recipe->settings, "metric_size");

	viewer->sink(&view, metric ? depth_object_size(depth) : 0, viewer->arg);
	scratch_release(mark);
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

/* The image, and in training its variants: `noise` is the share of those that a sensor sees. */
static void
view_with_variants(const Viewer *viewer, const DepthImage *depth, bool scan, double noise)
{
	Rng *rng = viewer->training;

	view_depth(viewer, depth, scan, (Distortion){0});
	for (int left = rng ? setting_int(&viewer->recipe->settings, "variants") : 0; left > 0; left--)
	{
		ScratchMark mark = scratch_mark();
		bool sensed = rng_uniform(rng) < noise;
		DepthImage seen = sensed ? depth_simulate_sensor(depth, rng) : *depth;

		view_depth(viewer, &seen, scan || sensed, random_distortion(rng));
		scratch_release(mark);
	}
}

/* Real scenes hide parts of things, which a few scans of whole objects do not show. */
static void
view_parts(const Viewer *viewer, const DepthImage *object, int count)
{
	for (int i = 0; i < count; i++)
	{
		ScratchMark mark = scratch_mark();
		DepthImage part = depth_cut(object, viewer->training);

		view_depth(viewer, &part, true, (Distortion){0});
		scratch_release(mark);
	}
}

static void
view_mesh(const Viewer *viewer, const Mesh *mesh, int count)
{
	const Settings *settings = &viewer->recipe->settings;
	bool upright = setting_flag(settings, "upright");
	int size = setting_int(settings, "resolution"), batch = render_batch_size(mesh, size);
	Pose pose = upright ? pose_from_bounds(mesh) : pose_from_surface(mesh);
	ViewPlan plan = view_plan(count, setting_text(settings, "layout"),
							  viewer->training && !upright ? "random" : "upright",
							  upright ? setting_text(settings, "up") : "y",
							  viewer->training ? rng_next(viewer->training) : 0);
	Viewpoint *viewpoints = scratch_alloc(count, sizeof(Viewpoint));
	DepthImage *views = scratch_alloc(batch, sizeof(DepthImage));
	const Renderer *renderer = renderer_create(mesh, &pose);

	plan_viewpoints(&plan, viewpoints);
	for (int first = 0; first < count; first += batch)
	{
		ScratchMark mark = scratch_mark();
		int taken = MIN(batch, count - first);

		render_batch(renderer, viewpoints + first, taken, size, views);
		for (int i = 0; i < taken; i++)
			view_with_variants(viewer, &views[i], false, setting_number(settings, "noise"));
		scratch_release(mark);
	}
}

static void
view_depth_image(const Viewer *viewer, const DepthImage *depth, int count)
{
	const Settings *settings = &viewer->recipe->settings;
	DepthImage object = depth_rectify(depth);
	bool parts = viewer->training && setting_int(settings, "variants") > 0;

	/* Telling takes a pass over an image with no camera, so it is done only where it matters. */
	bool scan = (parts || setting_int(settings, "size") == 0) && depth_is_scan(depth);

	if (depth->projection == PROJECTION_UNKNOWN && setting_flag(settings, "metric_size"))
		fail_hint(BAD_DATA, "Give depth_read() the camera's fx, fy, cx and cy.",
				  "the model uses metric size, but the depth image has no intrinsics");
	view_with_variants(viewer, &object, scan, 0);
	if (parts && scan)
		view_parts(viewer, &object, count / VIEWS_PER_PART);
}

static void
view_photo(const Viewer *viewer, const Photo *photo)
{
	const Recipe *recipe = viewer->recipe;
	bool colour = false;

	for (int c = 0; c < recipe->channels; c++)
		colour |= recipe->descriptors[c]->needs == NEEDS_COLOUR;

	View view = photo_view(photo, &recipe->settings, colour);

	viewer->sink(&view, 0, viewer->arg);
}

static void
view_input(const Viewer *viewer, Input input, int count)
{
	ScratchMark mark = scratch_mark();

	if (input.kind == INPUT_VECTOR || viewer->recipe->photo != (input.kind == INPUT_PHOTO))
		fail_hint(MISMATCH, "Use a model that was trained on the same kind of input.",
				  "the model is for %s, and not for %s",
				  viewer->recipe->photo ? "photos" : "meshes and depth images",
				  input.kind == INPUT_VECTOR  ? "vectors"
				  : input.kind == INPUT_PHOTO ? "photos"
											  : "meshes or depth images");
	if (input.kind == INPUT_MESH)
	{
		Mesh mesh = mesh_decode(input.bytes);

		view_mesh(viewer, &mesh, count);
	}
	else if (input.kind == INPUT_PHOTO)
	{
		Photo photo = photo_decode(input.bytes);

		view_photo(viewer, &photo);
	}
	else
	{
		DepthImage depth = depth_decode(input.bytes);

		view_depth_image(viewer, &depth, count);
	}
	scratch_release(mark);
}

void
each_view(const Recipe *recipe, Input input, ViewSink *sink, void *arg)
{
	view_input(&(Viewer){recipe, NULL, sink, arg}, input,
			   recipe->photo ? 1 : setting_int(&recipe->settings, "views"));
}

void
each_training_view(const Recipe *recipe, Input input, int count, uint64_t seed, ViewSink *sink,
				   void *arg)
{
	view_input(&(Viewer){recipe, &(Rng){seed}, sink, arg}, input, count);
}
