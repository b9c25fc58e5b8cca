#include "sensor/outline.h"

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

void
outline_rectangle(const Outline *outline, Vec3 *middle, double sides[2])
{
	const int quarter = OUTLINE_AXES / 2;

	for (int axis = 0; axis < quarter; axis++)
	{
		double along = outline->high[axis] - outline->low[axis];
		double across = outline->high[axis + quarter] - outline->low[axis + quarter];
		double cosine = wave[axis + quarter];
		double sine = wave[axis];

		if (axis > 0 && along * across >= sides[0] * sides[1])
			continue;
		sides[0] = MAX(along, across);
		sides[1] = MIN(along, across);
		*middle = vec3_mix(vec3(cosine, sine, 0), outline->low[axis] + along / 2,
						   vec3(-sine, cosine, 0), outline->low[axis + quarter] + across / 2);
	}
}
