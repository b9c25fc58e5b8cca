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

Rectangle
least_rectangle(const Vec3 *places, size_t count)
{
	enum
	{
		TURNS = 5 /* within the angle between two axes */
	};
	Rectangle best = {0};

	for (int i = 0; i < TURNS; i++, check_interrupts())
	{
		Rectangle turned = best_at_turn(places, count, i * M_PI / (OUTLINE_AXES * TURNS));

		if (i == 0 || turned.length * turned.width < best.length * best.width)
			best = turned;
	}
	return best;
}
