#include "feature/depth_view.h"

#include "feature/silhouette.h"
#include "image/filter.h"
#include "linalg/vector.h"

/* Empty pixels around a framed silhouette, so that its outline has a gradient on both sides. */
#define MARGIN 2

/* The share of a rendered view's width that a typical silhouette spans. */
#define RENDERED_FILL 0.7F

/* How far the background lies behind the farthest point, in widths of the silhouette. */
#define BACKDROP 0.25F

/* Bilinear samples further apart than this would skip pixels. */
#define LONGEST_STEP 2.0F

static Relief
thesis_relief(const Silhouette *silhouette, float width)
{
	return (Relief){silhouette->nearest + width, 1 / width, 1.0F / 255};
}

static Image
scaled_copy(const Image *image, float factor)
{
	Image copy = scratch_image(image->width, image->height);

	memcpy(copy.pixels, image->pixels, image_area(image) * sizeof(float));
	Kernel(scale)(copy.pixels, factor, image_area(image));
	return copy;
}

static View
own_frame(const DepthImage *object, const Silhouette *silhouette, bool mirrored)
{
	int width = object->distance.width, height = object->distance.height;
	float side = (float) MAX(width, height), shrink = MAX(side / MAX_VIEW_SIDE, 1);
	View view = {.grey = scratch_image(width, height), .axes = {{shrink, 0}, {0, shrink}}};

	Kernel(raise_row)(object->distance.pixels, width * height,
					  thesis_relief(silhouette, side * object->pixel_size), view.grey.pixels);
	for (int y = 0; mirrored && y < height; y++)
		for (float *a = image_row(&view.grey, y), *b = a + width - 1; a < b; a++, b--)
		{
			float kept = *a;

			*a = *b;
			*b = kept;
		}
	if (shrink > 1)
		view.grey = image_resize(&view.grey, MAX((int) lrintf((float) width / shrink), 1),
								 MAX((int) lrintf((float) height / shrink), 1));
	view.origin[0] = view.origin[1] = (shrink - 1) / 2;
	view.depth = scaled_copy(&view.grey, side / shrink);
	return view;
}

/* The heights within the box, inside a border of zeros. */
static Image
raised_crop(const Image *distance, PixelBox box, Relief relief, int border)
{
	int width = box.right - box.left;
	Image crop = scratch_image(width + 2 * border, box.bottom - box.top + 2 * border);

	memset(crop.pixels, 0, image_area(&crop) * sizeof(float));
	for (int y = box.top; y < box.bottom; y++)
		Kernel(raise_row)(image_row(distance, y) + box.left, width, relief,
						  image_row(&crop, y - box.top + border) + border);
	return crop;
}

/* Fills view->grey, whose origin and axes are set. Its pixels span `step` of the source. */
static void
resample(const Image *distance, PixelBox box, Relief relief, float step, View *view)
{
	ScratchMark mark = scratch_mark();
	float shrink = step > LONGEST_STEP ? step / 1.5F : 1;
	int border = (int) ceilf(shrink);
	Image crop = raised_crop(distance, box, relief, border);
	float corner[2] = {(float) (box.left - border), (float) (box.top - border)};
	float zoom[2] = {1, 1};

	if (shrink > 1)
	{
		Image small = image_resize(&crop, (int) ceilf((float) crop.width / shrink),
								   (int) ceilf((float) crop.height / shrink));

		zoom[0] = (float) small.width / (float) crop.width;
		zoom[1] = (float) small.height / (float) crop.height;
		crop = small;
	}
	for (int y = 0; y < view->grey.height; y++)
	{
		float start[2], along[2];

		for (int c = 0; c < 2; c++)
		{
			start[c] =
				(view->origin[c] + (float) y * view->axes[1][c] - corner[c] + 0.5F) * zoom[c] -
				0.5F;
			along[c] = view->axes[0][c] * zoom[c];
		}
		Kernel(sample_line)(&crop, start, along, view->grey.width, image_row(&view->grey, y));
	}
	scratch_release(mark);
}

static void
turn_axes(float axes[2][2], Distortion distortion)
{
	float cosine = cosf(distortion.turn), sine = sinf(distortion.turn);

	for (int c = 0; c < 2; c++)
	{
		float across = cosine * axes[0][c] + sine * axes[1][c];

		axes[1][c] = cosine * axes[1][c] - sine * axes[0][c];
		axes[0][c] = distortion.mirrored ? -across : across;
	}
}

/*
 * Centres the view, whose axes are unit vectors, on the silhouette. Returns its longer side, after
 * each axis has had its gain.
 */
static float
centre_on(const Silhouette *silhouette, const float gains[2], View *view)
{
	float longest = 0;

	for (int a = 0; a < 2; a++)
	{
		float extent[2];

		silhouette_extent(silhouette, view->axes[a], extent);
		longest = MAX(longest, (extent[1] - extent[0] + 1) * gains[a]);
		for (int c = 0; c < 2; c++)
			view->origin[c] += view->axes[a][c] * (extent[0] + extent[1]) / 2;
	}
	return longest;
}

View
depth_view(const DepthImage *object, Frame frame, int size, Distortion distortion)
{
	Silhouette silhouette = silhouette_of(&object->distance);
	View view = {.axes = {{1, 0}, {0, 1}}};

	if (silhouette.box.left == silhouette.box.right)
		return (View){0};
	if (frame == FRAME_IMAGE && size == 0)
		return own_frame(object, &silhouette, distortion.mirrored);
	if (frame == FRAME_PRINCIPAL)
		silhouette_axes(&silhouette, view.axes);
	turn_axes(view.axes, distortion);

	float gains[2] = {expf(distortion.stretch), expf(-distortion.stretch)};
	float length = centre_on(&silhouette, gains, &view);
	float step = length / (frame == FRAME_IMAGE ? RENDERED_FILL * (float) size
												: (float) (size - 2 * MARGIN));
	float pixel = step * object->pixel_size;
	float range = frame == FRAME_IMAGE ? (float) size * pixel
									   : silhouette.farthest - silhouette.nearest +
											 BACKDROP * length * object->pixel_size;

	for (int c = 0; c < 2; c++)
	{
		view.axes[0][c] *= step / gains[0];
		view.axes[1][c] *= step / gains[1];
		view.origin[c] -= (view.axes[0][c] + view.axes[1][c]) * (float) (size - 1) / 2;
	}
	view.grey = scratch_image(size, size);
	resample(&object->distance, silhouette.box, thesis_relief(&silhouette, range), step, &view);
	view.depth = scaled_copy(&view.grey, range / pixel * expf(distortion.relief));
	return view;
}
