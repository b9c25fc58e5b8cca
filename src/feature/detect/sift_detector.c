#include "feature/detect/detectors.h"

#include "feature/detect/extrema.h"
#include "feature/orientation.h"

static const Option options[] = {
	{"first_octave", OPTION_INTEGER, "0", -1, 3},
	{"octaves", OPTION_INTEGER, "4", 1, MAX_OCTAVES},
	{"levels", OPTION_INTEGER, "3", 1, MAX_LEVELS},
	{"initial_scale", OPTION_NUMBER, "1.6", 0.8, 8},
	{"contrast", OPTION_NUMBER, "0", 0, 1},
	{"edge_ratio", OPTION_NUMBER, "10", 1, 1000},
	ORIENTATION_PEAK_OPTION,
	{0},
};

/* The differences of a flat region's blurs are rounding errors, smaller than this. */
#define LEAST_CONTRAST 1e-6F

typedef struct Search
{
	const ScaleSpace *space;
	float edge_ratio;
	Keypoints *out;
} Search;

static void
add_unless_on_edge(const Extremum *extremum, void *arg)
{
	const Search *search = arg;
	const ScaleSpace *space = search->space;
	float ratio = search->edge_ratio;
	float pixel = ldexpf(1, space->first_octave + space->octaves - 1);
	float scale = space->initial_scale * exp2f(extremum->layer / (float) space->levels);

	if (extremum->trace * extremum->trace * ratio <
		extremum->determinant * (ratio + 1) * (ratio + 1))
		keypoints_add(search->out, (Keypoint){pixel * extremum->x, pixel * extremum->y,
											  pixel * scale, NAN, fabsf(extremum->value)});
}

/* The search needs two levels more than the pyramid keeps. */
static void
search_last_octave(Search *search, float contrast)
{
	const ScaleSpace *space = search->space;
	ScratchMark mark = scratch_mark();
	Image images[MAX_LEVELS + 3];

	memcpy(images, space->images[space->octaves - 1], sizeof(space->images[0]));
	for (int level = space->levels + 1; level <= space->levels + 2; level++)
		images[level] = scale_space_level(space, &images[level - 1], level);
	find_extrema(&(Stack){images, space->levels + 2, true}, contrast, add_unless_on_edge, search);
	scratch_release(mark);
}

static void
detect(View *view, const Settings *settings, Keypoints *out)
{
	ScaleSpace *space = scratch_zero(1, sizeof(ScaleSpace));
	Search search = {space, (float) setting_number(settings, "edge_ratio"), out};
	float contrast = fmaxf((float) setting_number(settings, "contrast"), LEAST_CONTRAST);
	int octaves = setting_int(settings, "octaves");

	space->first_octave = setting_int(settings, "first_octave");
	space->levels = setting_int(settings, "levels");
	space->initial_scale = (float) setting_number(settings, "initial_scale");
	while (space->octaves < octaves && scale_space_grow(space, &view->grey))
		search_last_octave(&search, contrast);
	sift_orient(space, settings, out);
	view->scale_space = space;
}

const Detector sift_detector = {"sift", options, detect};
