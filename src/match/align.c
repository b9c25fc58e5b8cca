#include "match/align.h"

#include "cloud/view.h"
#include "mesh/strays.h"
#include "mesh/unit.h"

/* The tolerance is the larger of this share of the piece's radius, and so many times its noise. */
#define CLOSE 0.005
#define NOISES 3

/* No facet's slack counts for more than this share of the piece's radius. */
#define MAX_SLACK 0.03

/* A camera's view that is this many times smaller than its target is in another unit. */
#define UNLIKELY_RATIO 100

const Option align_options[] = {
	{"scale", OPTION_FLAG, "false"},
	{"mirror", OPTION_FLAG, "false"},
	{"tolerance", OPTION_NUMBER, "1", 1e-30, MAX_COORDINATE},
	{"effort", OPTION_INTEGER, "64", 1, 1000},
	{"unit", OPTION_TEXT, ""},
	{0},
};

SearchPlan
usual_plan(const Piece *piece)
{
	return (SearchPlan){.scale = 1,
						.tolerance = fmax(CLOSE * piece->ball.radius, NOISES * piece->noise),
						.effort = USUAL_EFFORT};
}

/* A slack that is unusual for its mesh is more likely that of a slope than of a curve. */
static double
slack_of(const Faceting *faceting, uint32_t triangle)
{
	return MIN(faceting->slack[triangle], faceting->usual);
}

Alignment
measure_alignment(const Piece *piece, Target *target, Motion motion, double tolerance)
{
	Alignment result = {motion, .tolerance = tolerance * motion.scale};
	double reach = result.tolerance + MAX_SLACK * piece->ball.radius * motion.scale;
	double count = 0, squares = 0;
	Faceting own = {0};

	for (int i = 0; i < piece->count; i++)
	{
		Nearest nearest =
			surface_nearest(target->tree, motion_apply(&motion, piece->points[i]), reach);
		double excess = nearest.distance - result.tolerance;

		check_interrupts();
		if (isinf(excess))
			continue;
		if (excess > 0 && excess > slack_of(target_faceting(target), nearest.triangle))
		{
			if (piece->triangles && !own.slack)
				own = mesh_faceting(&piece->mesh);
			if (!piece->triangles || excess > slack_of(&own, piece->triangles[i]) * motion.scale)
				continue;
		}
		count++;
		squares += nearest.distance * nearest.distance;
	}
	mem_free(own.slack);
	result.overlap = count / piece->count;
	result.deviation = count > 0 ? sqrt(squares / count) : NAN;
	return result;
}

Alignment
align_piece(const Piece *piece, Target *target, SearchPlan plan)
{
	return measure_alignment(piece, target, search_motion(piece, target, plan), plan.tolerance);
}

Affine
motion_affine(const Motion *motion)
{
	double shift[3] = {motion->shift.x, motion->shift.y, motion->shift.z};
	Affine map;

	for (int i = 0; i < 3; i++)
	{
		Vec3 row = vec3_scale(motion->turn.row[i], motion->scale);

		memcpy(map.m[i], (double[]){row.x, row.y, row.z, shift[i]}, sizeof(map.m[i]));
	}
	return map;
}

double
unit_factor(const char *from, const char *to, const Settings *given)
{
	const Setting *unit = settings_find(given, "unit");
	double fallback = unit ? unit_metres(unit->text) : 0;
	double metres[2] = {unit_find(from), unit_find(to)};

	for (int i = 0; i < 2; i++)
		metres[i] = metres[i] > 0 ? metres[i] : fallback;

	double factor = metres[0] > 0 && metres[1] > 0 ? metres[0] / metres[1] : 1;

	if (!(factor >= 1e-15 && factor <= 1e15))
		fail(PAST_LIMIT, "the units differ by a factor of %g, which is past the limit of 1e15",
			 factor);
	return factor;
}

/* For a cloud that is far smaller than its target. */
static void
check_view_unit(const Cloud *cloud, const Piece *piece, const Target *target, bool target_has_unit)
{
	if ((cloud->unit[0] && target_has_unit) || !cloud_is_view(cloud))
		return;

	const char *detail = text_printf("The view is %.3g across, and the mesh %.3g.",
									 2 * piece->ball.radius, 2 * target->ball.radius);

	if (!cloud->unit[0])
		fail_detail(BAD_DATA, detail, "State it, as in cloud_with_unit(cloud, 'm').",
					"the view has no unit, and is too small to be in the target's");
	fail_detail(BAD_DATA, detail,
				"Give the option \"unit\", as in '{\"unit\": \"mm\"}', or use mesh_with_unit().",
				"the target has no unit, and is too large to be in the query's");
}

/* `cloud` is the query, or NULL if that is a mesh. */
static Alignment
align_with_settings(const Piece *piece, const char *unit, const Cloud *cloud, const Mesh *mesh,
					const Settings *given)
{
	ScratchMark mark = scratch_mark();
	Mesh shape = mesh_without_strays(mesh);
	Target *target = target_create(&shape);
	SearchPlan plan = usual_plan(piece);
	Settings settings = {0};

	settings_resolve(&settings, given, align_options);
	plan.scale = unit_factor(unit, mesh->unit, given);
	plan.free_scale = setting_flag(&settings, "scale");
	plan.mirror = setting_flag(&settings, "mirror");
	plan.effort = setting_int(&settings, "effort");
	if (settings_find(given, "tolerance"))
		plan.tolerance = setting_number(&settings, "tolerance");
	if (cloud && !plan.free_scale &&
		target->ball.radius > UNLIKELY_RATIO * piece->ball.radius * plan.scale)
		check_view_unit(cloud, piece, target, mesh->unit[0] || settings_find(given, "unit"));

	Alignment result = align_piece(piece, target, plan);

	target_free(target);
	piece_free(piece);
	scratch_release(mark);
	return result;
}

Alignment
align_mesh(const Mesh *query, const Mesh *target, const Settings *given)
{
	ScratchMark mark = scratch_mark();
	Mesh shape = mesh_without_strays(query);
	Piece piece = piece_of_mesh(&shape);
	Alignment result = align_with_settings(&piece, query->unit, NULL, target, given);

	scratch_release(mark);
	return result;
}

Alignment
align_cloud(const Cloud *query, const Mesh *target, const Settings *given)
{
	Piece piece = piece_of_cloud(query);

	return align_with_settings(&piece, query->unit, query, target, given);
}
