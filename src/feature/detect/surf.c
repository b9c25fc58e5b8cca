#include "feature/detect/surf.h"

#include "feature/detect/extrema.h"

#define SCALE_PER_LOBE 0.4F

static const Option options[] = {
	{"octaves", OPTION_INTEGER, "4", 1, MAX_OCTAVES},
	{"levels", OPTION_INTEGER, "1", 1, MAX_LEVELS},
	{"hessian_threshold", OPTION_NUMBER, "0.0013", 0, 1},
	{0},
};

typedef struct Octave
{
	int step; /* between samples, in pixels */
	Keypoints *out;
} Octave;

/* 3, 5, 7, ... in the first octave, 5, 9, 13, ... in the second. */
static int
lobe_at(int step, int layer)
{
	return 2 * step * (layer + 1) + 1;
}

static Image
responses(const Integral *integral, const Image *grey, int step, int lobe)
{
	Image out = scratch_image((grey->width - 1) / step + 1, (grey->height - 1) / step + 1);
	float *line = scratch_alloc(grey->width, sizeof(float));

	for (int y = 0; y < out.height; y++)
	{
		float *row = image_row(&out, y);

		check_interrupts();
		Kernel(hessian_row)(integral, lobe, y * step, grey->width, step == 1 ? row : line);
		for (ptrdiff_t x = 0; step > 1 && x < out.width; x++)
			row[x] = line[x * step];
	}
	return out;
}

static void
add_maximum(const Extremum *maximum, void *arg)
{
	const Octave *octave = arg;
	float step = (float) octave->step;
	float lobe = (float) lobe_at(octave->step, 0) + 2 * step * maximum->layer;

	keypoints_add(octave->out, (Keypoint){step * maximum->x, step * maximum->y,
										  SCALE_PER_LOBE * lobe, NAN, maximum->value});
}

static void
detect(View *view, const Settings *settings, Keypoints *out)
{
	const Image *grey = &view->grey;
	int layers = setting_int(settings, "levels") + 2;
	float threshold = (float) setting_number(settings, "hessian_threshold");
	int last_step = 1 << (setting_int(settings, "octaves") - 1);

	/* An octave is left out if its largest filter is larger than the view. */
	while (last_step > 0 && 3 * lobe_at(last_step, layers - 1) > MIN(grey->width, grey->height))
		last_step /= 2;

	ScratchMark mark = scratch_mark();
	int side = 3 * lobe_at(last_step, layers - 1);
	Integral integral = integral_image(grey, side / 2 + 1, (double) side * side);

	for (int step = 1; step <= last_step; step *= 2)
	{
		ScratchMark octave_mark = scratch_mark();
		Image images[MAX_LEVELS + 2];

		for (int layer = 0; layer < layers; layer++)
			images[layer] = responses(&integral, grey, step, lobe_at(step, layer));
		find_extrema(&(Stack){images, layers}, threshold, add_maximum, &(Octave){step, out});
		scratch_release(octave_mark);
	}
	scratch_release(mark);
}

const Detector surf_detector = {"surf", options, detect};
