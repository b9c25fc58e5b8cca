#include "feature/dense_grid.h"

#include "image/filter.h"

/* The thesis's patches are 16 pixels wide. */
#define SIFT_CELL 4

Level *
dense_grids(const View *view, const Settings *settings)
{
	int octaves = setting_int(settings, "octaves"), step = setting_int(settings, "step");
	Level *levels = scratch_alloc(octaves, sizeof(Level));
	Image image = view->grey;

	for (int octave = 0; octave < octaves; octave++)
	{
		Level *level = &levels[octave];

		if (octave > 0)
			image = image_resize(&image, MAX(image.width / 2, 1), MAX(image.height / 2, 1));
		*level = (Level){cells_within(&image, DIRECTIONS, SIFT_CELL, step),
						 {(float) view->grey.width / (float) image.width,
						  (float) view->grey.height / (float) image.height}};
		Kernel(fill_cells)(&image, Kernel(vote_gradients), &level->cells, 1);
	}
	return levels;
}
