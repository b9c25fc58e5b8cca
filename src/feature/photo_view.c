#include "feature/photo_view.h"

const Option photo_view_options[] = {
	{"stretch", OPTION_FLAG, "false"},
	{0},
};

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

	for (int c = 0; c < 3 && colour; c++)
		view.colour[c] = photo_channel(photo, c, frame.width, frame.height);
	return view;
}
