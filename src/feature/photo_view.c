#include "feature/photo_view.h"

#include "image/canny.h"
#include "linalg/vector.h"

const Option photo_view_options[] = {
	{"stretch", OPTION_FLAG, "false", .only_with = "size"},
	{"edges", OPTION_NUMBER, "0", 0, 1},
	{"canny_sigma", OPTION_NUMBER, "1", 0, 20, .only_with = "edges"},
	{"canny_low", OPTION_NUMBER, "0.02", 0, 1, .only_with = "edges"},
	{"canny_high", OPTION_NUMBER, "0.05", 0, 1, .only_with = "edges"},
	{0},
};

/* At a weight of 1, only the edges are left. */
static void
draw_edges(const Image *grey, float weight, const Settings *settings)
{
	ScratchMark mark = scratch_mark();
	Image edges = canny_edges(grey, (float) setting_number(settings, "canny_sigma"),
							  (float) setting_number(settings, "canny_low"),
							  (float) setting_number(settings, "canny_high"));

	Kernel(scale)(grey->pixels, 1 - weight, image_area(grey));
	Kernel(add_scaled)(grey->pixels, weight, edges.pixels, image_area(grey));
	scratch_release(mark);
}

View
photo_view(const Photo *photo, const Settings *settings, bool colour)
{
	static const float luma[3] = {0.299F, 0.587F, 0.114F};
	int size = setting_int(settings, "size");
	Photo frame = *photo;

	if (size > 0)
		frame = setting_flag(settings, "stretch") ? (Photo){size, size} : photo_fit(photo, size);

	float across = (float) photo->width / (float) frame.width;
	float down = (float) photo->height / (float) frame.height;
	View view = {.grey = photo_plane(photo, luma, frame.width, frame.height),
				 .origin = {(across - 1) / 2, (down - 1) / 2},
				 .axes = {{across, 0}, {0, down}}};

	if (setting_number(settings, "edges") > 0)
		draw_edges(&view.grey, (float) setting_number(settings, "edges"), settings);
	for (int c = 0; c < 3 && colour; c++)
		view.colour[c] = photo_channel(photo, c, frame.width, frame.height);
	return view;
}
