#include "segment/outline.h"

/* cos(k pi / OUTLINE_AXES), from k = -OUTLINE_AXES / 2, so that it holds the sines too. */
/* clang-format off */
static const float wave[OUTLINE_AXES * 3 / 2] = {
	0, 0.19509032F, 0.38268343F, 0.55557023F,
	0.70710678F, 0.83146961F, 0.92387953F, 0.98078528F,
	1, 0.98078528F, 0.92387953F, 0.83146961F,
	0.70710678F, 0.55557023F, 0.38268343F, 0.19509032F,
	0, -0.19509032F, -0.38268343F, -0.55557023F,
	-0.70710678F, -0.83146961F, -0.92387953F, -0.98078528F,
};
/* clang-format on */

static inline float
along_axis(int axis, Vec3 place)
{
	return wave[axis + OUTLINE_AXES / 2] * (float) place.x + wave[axis] * (float) place.y;
}

Outline
outline_empty(void)
{
	Outline outline;

	for (int axis = 0; axis < OUTLINE_AXES; axis++)
	{
		outline.low[axis] = INFINITY;
		outline.high[axis] = -INFINITY;
	}
	return outline;
}

void
outline_add(Outline *outline, Vec3 place)
{
	/* Unrolled, it would not be vectorised. */
#pragma GCC unroll 1
	for (int axis = 0; axis < OUTLINE_AXES; axis++)
	{
		float reach = along_axis(axis, place);

		outline->low[axis] = MIN(outline->low[axis], reach);
		outline->high[axis] = MAX(outline->high[axis], reach);
	}
}

bool
outline_holds(const Outline *outline, Vec3 place, double margin)
{
	for (int axis = 0; axis < OUTLINE_AXES; axis++)
		if (!(along_axis(axis, place) >= outline->low[axis] - margin &&
			  along_axis(axis, place) <= outline->high[axis] + margin))
			return false;
	return true;
}

/* The best of those whose sides lie along the outline's axes, once these are turned by an angle. */
static Rectangle
best_at_turn(const Vec3 *places, size_t count, double turn)
{
	const int quarter = OUTLINE_AXES / 2;
	Mat3 back = {{{cos(turn), sin(turn), 0}, {-sin(turn), cos(turn), 0}}};
	Outline outline = outline_empty();
	Rectangle best = {0};

	for (size_t i = 0; i < count; i++)
		outline_add(&outline, mat3_apply(&back, places[i]));
	for (int axis = 0; axis < quarter; axis++)
	{
		double first = outline.high[axis] - outline.low[axis];
		double second = outline.high[axis + quarter] - outline.low[axis + quarter];
		Vec3 u = mat3_apply_transposed(&back, vec3(wave[axis + quarter], wave[axis], 0));
		Vec3 v = vec3(-u.y, u.x, 0);

		if (axis == 0 || first * second < best.length * best.width)
			best = (Rectangle){vec3_mix(u, outline.low[axis] + first / 2, v,
										outline.low[axis + quarter] + second / 2),
							   first >= second ? u : v, MAX(first, second), MIN(first, second)};
	}
	return best;
}

/* In each narrow strip, along either axis, only the two ends can be on the convex hull. */
#define STRIPS 48

static size_t
ends_of_strips(const Vec3 *places, size_t count, Vec3 ends[4 * STRIPS])
{
	const Vec3 *found[4][STRIPS] = {0};
	Vec3 low = places[0], high = low;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
	{
		low = vec3_min(low, places[i]);
		high = vec3_max(high, places[i]);
	}

	double columns = (STRIPS - 1) / fmax(high.x - low.x, 1e-30);
	double rows = (STRIPS - 1) / fmax(high.y - low.y, 1e-30);

	for (const Vec3 *place = places; place < places + count; place++)
	{
		int column = (int) MAX((place->x - low.x) * columns, 0),
			row = (int) MAX((place->y - low.y) * rows, 0);

		if (!found[0][column] || place->y < found[0][column]->y)
			found[0][column] = place;
		if (!found[1][column] || place->y > found[1][column]->y)
			found[1][column] = place;
		if (!found[2][row] || place->x < found[2][row]->x)
			found[2][row] = place;
		if (!found[3][row] || place->x > found[3][row]->x)
			found[3][row] = place;
	}
	for (int i = 0; i < 4 * STRIPS; i++)
		if (found[i / STRIPS][i % STRIPS])
			ends[kept++] = *found[i / STRIPS][i % STRIPS];
	return kept;
}

Rectangle
least_rectangle(const Vec3 *places, size_t count)
{
	enum
	{
		TURNS = 5 /* within the angle between two axes */
	};
	Rectangle best = {0};
	Vec3 ends[4 * STRIPS];
	size_t kept = ends_of_strips(places, count, ends);

	for (int i = 0; i < TURNS; i++)
	{
		Rectangle turned = best_at_turn(ends, kept, i * M_PI / (OUTLINE_AXES * TURNS));

		if (i == 0 || turned.length * turned.width < best.length * best.width)
			best = turned;
	}
	return best;
}
