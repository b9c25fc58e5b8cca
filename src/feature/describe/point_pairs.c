#include "feature/describe/point_pairs.h"

#include "linalg/vector.h"

/* A fixed shuffle, so that neighbours in the list are anywhere. */
static int
scattered(int index)
{
	unsigned mixed = (unsigned) index;

	for (int round = 0; round < 2; round++)
	{
		mixed = (mixed * 181 + 97) % PAIR_POINTS;
		mixed ^= mixed >> 4;
	}
	return (int) mixed;
}

static void
set_surfel(Surfels *surfels, int slot, const Image *heights, int x, int y, float area)
{
	const float *pixel = image_row(heights, y) + x;
	ptrdiff_t down = (ptrdiff_t) SURFEL_REACH * heights->width;
	float place[3] = {(float) x, (float) y, *pixel};
	float normal[3] = {pixel[-SURFEL_REACH] - pixel[SURFEL_REACH], pixel[-down] - pixel[down],
					   2 * SURFEL_REACH};
	float factor = 0.5F / (SURFEL_REACH * area);

	for (int axis = 0; axis < 3; axis++)
	{
		surfels->place[axis][slot] = place[axis];
		surfels->normal[axis][slot] = normal[axis] * factor;
	}
}

static bool
draw_surfels(const Image *heights, Surfels *surfels)
{
	Drawn drawn[PAIR_POINTS];

	if (!Kernel(draw_by_area)(heights, drawn))
		return false;
	for (int i = 0; i < PAIR_POINTS; i++)
		set_surfel(surfels, scattered(i), heights, drawn[i].x, drawn[i].y, drawn[i].area);
	return true;
}

/* The mean square distance between points is twice that from their centre. */
static void
standardise(Surfels *surfels)
{
	float spread = 1, sums[3] = {0};

	for (int i = 0; i < PAIR_POINTS; i++)
		for (int axis = 0; axis < 3; axis++)
			sums[axis] += surfels->place[axis][i];
	for (int axis = 0; axis < 3; axis++)
	{
		float *place = surfels->place[axis];

		for (int i = 0; i < PAIR_POINTS; i++)
			place[i] -= sums[axis] / PAIR_POINTS;
		spread += Kernel(dot)(place, place, PAIR_POINTS);
	}
	for (int axis = 0; axis < 3; axis++)
	{
		Kernel(scale)(surfels->place[axis], sqrtf(PAIR_POINTS / (2 * spread)), PAIR_POINTS);
		memcpy(surfels->place[axis] + PAIR_POINTS, surfels->place[axis],
			   PAIR_PARTNERS * sizeof(float));
		memcpy(surfels->normal[axis] + PAIR_POINTS, surfels->normal[axis],
			   PAIR_PARTNERS * sizeof(float));
	}
}

void
pair_histogram(const View *view, float *out)
{
	ScratchMark mark = scratch_mark();
	Surfels *surfels = scratch_alloc(1, sizeof(Surfels));
	int32_t counts[PAIR_BINS] = {0};
	int32_t bins[PAIR_POINTS];

	if (view->depth.pixels && MIN(view->depth.width, view->depth.height) > 2 * SURFEL_REACH &&
		draw_surfels(&view->depth, surfels))
	{
		standardise(surfels);
		for (int offset = 1; offset <= PAIR_PARTNERS; offset++)
		{
			Kernel(bin_pairs)(surfels, offset, bins);
			for (int i = 0; i < PAIR_POINTS; i++)
				counts[bins[i]]++;
		}
	}
	for (int i = 0; i < PAIR_BINS; i++)
		out[i] = sqrtf((float) counts[i] / (PAIR_POINTS * PAIR_PARTNERS));
	scratch_release(mark);
}

static const Option options[] = {
	{"pairs", OPTION_NUMBER, "0", 0, 0.99},
	{0},
};

static float
share(const Settings *settings)
{
	return (float) setting_number(settings, "pairs");
}

const GlobalDescriptor point_pairs_descriptor = {"point-pairs", options, PAIR_BINS, share,
												 pair_histogram};
