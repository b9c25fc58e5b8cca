#include "render/views.h"

#include "base/settings.h"

#define RING_ELEVATION (M_PI / 6)
#define CORNERS 12
#define FACES 20

/* Of the numbers in a viewpoint. */
#define ROUNDING 2e-7F

ViewPlan
view_plan(int count, const char *layout, const char *roll, const char *up, uint64_t seed)
{
	if (count < 1 || count > MAX_VIEWS)
		fail(BAD_ARGUMENT, "views must be between 1 and %d, not %d", MAX_VIEWS, count);
	option_parse(&(Option){"layout", OPTION_TEXT, .choices = VIEW_LAYOUTS}, layout);
	option_parse(&(Option){"roll", OPTION_TEXT, .choices = "upright|random"}, roll);
	option_parse(&(Option){"up", OPTION_TEXT, .choices = UP_AXES}, up);

	ViewPlan plan = {.count = count, .random_roll = strcmp(roll, "random") == 0, .seed = seed};
	bool negative = up[0] == '-';

	plan.layout = strcmp(layout, "even") == 0   ? LAYOUT_EVEN
				  : strcmp(layout, "ring") == 0 ? LAYOUT_RING
												: LAYOUT_ICOSAHEDRON;
	plan.up[up[negative] - 'x'] = negative ? -1 : 1;
	return plan;
}

/* The cyclic permutations of (0, +-1, +-golden ratio). */
static Vec3
icosahedron_corner(int i)
{
	double c[3] = {0}, golden = (1 + sqrt(5)) / 2;

	c[(i / 4 + 1) % 3] = i & 1 ? -1 : 1;
	c[(i / 4 + 2) % 3] = i & 2 ? -golden : golden;
	return vec3(c[0], c[1], c[2]);
}

/* Each face is three corners that are neighbours of one another. */
static void
icosahedron_faces(Mat3 faces[FACES])
{
	for (int i = 0; i < CORNERS; i++)
		for (int j = 0; j < i; j++)
			for (int k = 0; k < j; k++)
			{
				Vec3 a = icosahedron_corner(i), b = icosahedron_corner(j);
				Vec3 c = icosahedron_corner(k);

				if (vec3_dot(a, b) > 0 && vec3_dot(b, c) > 0 && vec3_dot(c, a) > 0)
					*faces++ = (Mat3){{a, b, c}};
			}
}

static void
even_directions(const ViewPlan *plan, Rng *rng, Vec3 *out)
{
	Mat3 turn = plan->seed ? mat3_random_rotation(rng) : MAT3_IDENTITY, faces[FACES];
	int count = plan->count, i = 0;

	icosahedron_faces(faces);
	if (count == FACES || count == FACES + CORNERS)
		for (; i < FACES; i++)
			out[i] = mat3_apply_transposed(&faces[i], vec3(1, 1, 1));
	if (count - i == CORNERS)
		for (int corner = 0; corner < CORNERS; corner++)
			out[i++] = icosahedron_corner(corner);
	for (; i < count; i++)
		out[i] = spiral_direction(i, count);
	for (i = 0; i < count; i++)
		out[i] = mat3_apply(&turn, out[i]);
}

static void
ring_directions(const ViewPlan *plan, Rng *rng, Vec3 *out)
{
	Vec3 up = vec3_load(plan->up), side = vec3_perpendicular(up), front = vec3_cross(side, up);
	double start = plan->seed ? rng_between(rng, 0, 2 * M_PI) : 0;

	for (int i = 0; i < plan->count; i++)
	{
		double azimuth = start + 2 * M_PI * i / plan->count;

		out[i] =
			vec3_step(vec3_mix(front, cos(azimuth), side, sin(azimuth)), up, tan(RING_ELEVATION));
	}
}

/* Each run of 20 views visits every face, in a random order. */
static void
icosahedron_directions(const ViewPlan *plan, Rng *rng, Vec3 *out)
{
	Mat3 faces[FACES];
	uint32_t order[FACES];

	icosahedron_faces(faces);
	for (int i = 0; i < FACES; i++)
		order[i] = i;
	rng_shuffle(rng, order, FACES);
	for (int i = 0; i < plan->count; i++)
		out[i] = random_point_in(&faces[order[i % FACES]], rng);
}

Viewpoint
viewpoint_along(Vec3 back, Vec3 vertical, double roll)
{
	Vec3 level = vec3_cross(vertical, back);
	Vec3 right = vec3_length(level) > 1e-6 ? vec3_unit(level) : vec3_perpendicular(back);
	Viewpoint viewpoint;

	right = vec3_mix(right, cos(roll), vec3_cross(back, right), sin(roll));
	vec3_store(viewpoint.right, right);
	vec3_store(viewpoint.up, vec3_cross(back, right));
	vec3_store(viewpoint.back, back);
	return viewpoint;
}

void
plan_viewpoints(const ViewPlan *plan, Viewpoint *out)
{
	ScratchMark mark = scratch_mark();
	Vec3 *directions = scratch_alloc(plan->count, sizeof(Vec3));
	Rng rng = {plan->seed};

	if (plan->layout == LAYOUT_EVEN)
		even_directions(plan, &rng, directions);
	else if (plan->layout == LAYOUT_RING)
		ring_directions(plan, &rng, directions);
	else
		icosahedron_directions(plan, &rng, directions);
	for (int i = 0; i < plan->count; i++)
		out[i] = viewpoint_along(vec3_unit(directions[i]), vec3_load(plan->up),
								 plan->random_roll ? rng_between(&rng, 0, 2 * M_PI) : 0);
	scratch_release(mark);
}

bool
viewpoints_opposite(const Viewpoint *a, const Viewpoint *b)
{
	for (int c = 0; c < 3; c++)
		if (fabsf(a->back[c] + b->back[c]) > ROUNDING || fabsf(a->up[c] - b->up[c]) > ROUNDING)
			return false;
	return true;
}

void
pair_viewpoints(Viewpoint *viewpoints, int count)
{
	for (int i = 0; i + 1 < count; i += 2)
	{
		int j = i + 1;

		while (j < count && !viewpoints_opposite(&viewpoints[i], &viewpoints[j]))
			j++;
		if (j == count)
			return;

		Viewpoint opposite = viewpoints[j];

		viewpoints[j] = viewpoints[i + 1];
		viewpoints[i + 1] = opposite;
	}
}
