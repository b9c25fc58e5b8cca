#include "feature/detect/detectors.h"

#include "feature/dense_grid.h"

static const Option options[] = {
	{"step", OPTION_INTEGER, "4", 1, 256},
	{"octaves", OPTION_INTEGER, "4", 1, MAX_OCTAVES},
	{0},
};

static void
detect(View *view, const Settings *settings, Keypoints *out)
{
	ScratchMark mark = scratch_mark();
	Level *levels = dense_grids(view, settings);

	for (int octave = 0; octave < setting_int(settings, "octaves"); octave++)
		list_patches(&levels[octave], NORM_SIFT, out);
	scratch_release(mark);
}

const Detector dense_detector = {"dense", options, detect};
