/* Pieces and scans, laid on the shapes that they were made from. */
#include "support/unit.h"

#include "cloud/view.h"
#include "generate/generate.h"
#include "generate/kit.h"
#include "match/align.h"
#include "match/distances.h"
#include "mesh/measure.h"
#include "render/render.h"
#include "support/copies.h"
#include "support/pieces.h"
#include "support/tubes.h"

/* None of these has a symmetry. */
static const char *const handed[] = {"hand", "rock", "composition"};
static const char *const machine_parts[] = {"gear", "bracket", "flange", "housing", "pipe", "bolt"};

static Settings
options(const char *pairs)
{
	Settings settings = {0};

	settings_suggest(&settings, pairs);
	return settings;
}

static void
pieces_go_back_to_their_place(void **state)
{
	Rng rng = {1};

	EACH_CPU_LEVEL()
		for (size_t i = 0; i < COUNT_OF(handed); i++)
		{
			Mesh part = generate_mesh(i, handed[i]), cut = retessellated_copy(&part, &rng);
			Motion away = random_motion(1e4, &rng), back = motion_inverse(&away);
			Mesh piece = cut_piece(&cut, 0.4, &rng);

			piece = moved_mesh(&piece, &away);

			Alignment found = align_mesh(&piece, &part, &(Settings){0});

			assert_between(motion_error(&piece, &found.motion, &back), 0, 1e-4);
			assert_between(found.overlap, 1, 1);
			assert_between(found.deviation, 0, 1e-5);
		}
}

static void
pieces_and_scans_of_machine_parts_lie_on_them(void **state)
{
	Rng rng = {2};

	for (size_t i = 0; i < 2 * COUNT_OF(machine_parts); i++)
	{
		Mesh part = generate_mesh(i, machine_parts[i / 2]);
		double diameter = mesh_diagonal(&part);
		Motion away = random_motion(diameter, &rng);
		Mesh piece = cut_piece(&part, i % 2 ? 0.5 : 0.3, &rng);

		piece = moved_mesh(&piece, &away);

		Cloud scan = noisy_cloud(&piece, 4000, 0.002 * diameter, 0.1, &rng);
		Alignment found = i % 2 ? align_cloud(&scan, &part, &(Settings){0})
								: align_mesh(&piece, &part, &(Settings){0});

		assert_between(surface_error(&piece, &found.motion, &part), 0, 0.01 * diameter);
		assert_between(found.overlap, i % 2 ? 0.87 : 1, i % 2 ? 0.95 : 1);
		assert_between(found.deviation / diameter, i % 2 ? 0.0015 : 0, i % 2 ? 0.003 : 1e-4);
	}
}

static Mesh
kit_mesh(Kit *kit)
{
	return mesh_adopting((double *) kit->vertices, kit->vertex_count, kit->triangles,
						 kit->triangle_count);
}

/* The end of a bar is sawn off, so it has a face that the whole bar lacks. */
static void
a_broken_face_lowers_only_the_overlap(void **state)
{
	Kit kits[2] = {0};

	for (int sawn = 0; sawn < 2; sawn++)
	{
		add_box(&kits[sawn], vec3(sawn ? 1 : 4, 0, 0), vec3(sawn ? 1 : 4, 1, 0.75));
		add_box(&kits[sawn], vec3(0.5, 1.25, 0.25), vec3(0.25, 0.25, 0.125));
	}

	Mesh bar = kit_mesh(&kits[0]), end = kit_mesh(&kits[1]);
	Motion away = random_motion(5, &(Rng){3}), back = motion_inverse(&away);
	Mesh piece = moved_mesh(&end, &away);
	Alignment found = align_mesh(&piece, &bar, &(Settings){0});

	assert_between(motion_error(&piece, &found.motion, &back), 0, 1e-3);
	assert_near(found.overlap, 1 - 3 / mesh_area(&end), 0.015);
}

static void
scale_and_mirroring_are_options(void **state)
{
	Rng rng = {4};
	Mesh hand = generate_mesh(5, "hand"), half = cut_piece(&hand, 0.6, &rng);

	for (int mirrored = 0; mirrored < 2; mirrored++)
	{
		Motion away = random_motion(2, &rng);

		away.turn = mat3_reverse_rows(&away.turn, mirrored);
		away.scale = mirrored ? 1 : 1.7;

		Motion back = motion_inverse(&away);
		Mesh piece = moved_mesh(&half, &away);
		Settings allowed = options(mirrored ? "mirror=true" : "scale=true mirror=true");
		Alignment rigid = align_mesh(&piece, &hand, &(Settings){0});
		Alignment found = align_mesh(&piece, &hand, &allowed);

		assert_false(motion_mirrors(&rigid.motion));
		assert_between(rigid.motion.scale, 1, 1);
		assert_between(rigid.overlap, 0, 0.75);
		assert_between(motion_error(&piece, &found.motion, &back), 0, 1e-3);
		assert_between(found.overlap, 1, 1);
	}
}

static void
a_symmetric_piece_is_not_mirrored_without_need(void **state)
{
	Rng rng = {5};
	Mesh chair = generate_mesh(1, "chair"), half = cut_piece(&chair, 0.5, &rng);
	Cloud scan = noisy_cloud(&half, 4000, 0.002, 0.1, &rng);
	Settings allowed = options("mirror=true");
	Alignment found = align_cloud(&scan, &chair, &allowed);

	assert_false(motion_mirrors(&found.motion));
}

static void
a_prepared_target_gives_the_same_answer_each_time(void **state)
{
	Mesh knot = knotted_tube(200, 16),
		 others[] = {generate_mesh(1, "gear"), cut_piece(&knot, 0.2, &(Rng){6})};
	Target *target = target_create(&knot);
	Piece gear = piece_of_mesh(&others[0]), own = piece_of_mesh(&others[1]);
	Alignment first = align_piece(&own, target, usual_plan(&own));

	assert_between(align_piece(&gear, target, usual_plan(&gear)).overlap, 0, 0.3);

	Alignment again = align_piece(&own, target, usual_plan(&own));

	assert_between(first.overlap, 1, 1);
	assert_memory_equal(&first, &again, sizeof(first));
	target_free(target);
}

static void
a_view_goes_onto_its_mesh(void **state)
{
	Mesh hand = generate_mesh(2, "hand");
	Pose pose = pose_from_bounds(&hand);
	ViewPlan plan = view_plan(3, "even", "random", "y", 7);
	Viewpoint viewpoints[3];

	plan_viewpoints(&plan, viewpoints);
	for (int i = 0; i < 3; i++)
	{
		DepthImage view = render_view(renderer_create(&hand, &pose), &viewpoints[i], 128);
		Cloud cloud = cloud_from_depth(&view);
		Alignment found = align_cloud(&cloud, &hand, &(Settings){0});
		Vec3 camera =
			vec3_step(vec3_load(pose.centre), vec3_load(viewpoints[i].back), 2 * pose.radius);

		assert_between(found.overlap, 0.999, 1);
		assert_between(vec3_length(vec3_sub(found.motion.shift, camera)), 0, 1e-3);
	}
}

/* To the nearest edge, or straight down if that is inside. */
static double
plain_distance(Vec3 point, const Mat3 *corners)
{
	Vec3 normal = vec3_unit(triangle_normal(corners));
	double least = INFINITY;
	bool inside = true;

	for (int c = 0; c < 3; c++)
	{
		Vec3 edge = vec3_sub(corners->row[(c + 1) % 3], corners->row[c]);
		Vec3 offset = vec3_sub(point, corners->row[c]);
		double share = vec3_dot(offset, edge) / vec3_dot(edge, edge);

		least = fmin(least, vec3_length(vec3_step(offset, edge, -CLAMP(share, 0, 1))));
		inside &= vec3_dot(vec3_cross(edge, offset), normal) > 0;
	}
	return inside ? fabs(vec3_dot(vec3_sub(point, corners->row[0]), normal)) : least;
}

static void
distances_are_those_of_a_full_search(void **state)
{
	Mesh meshes[] = {generate_mesh(3, "gear"), knotted_tube(12, 150)};
	double distances[300];

	for (size_t m = 0; m < COUNT_OF(meshes); m++)
		EACH_CPU_LEVEL()
		{
			Cloud cloud = noisy_cloud(&meshes[m], COUNT_OF(distances), 0.02, 0.3, &(Rng){m});

			cloud_distances(&cloud, &meshes[m], distances);
			for (size_t i = 0; i < cloud.count; i++)
			{
				double least = INFINITY;

				for (size_t t = 0; t < meshes[m].triangle_count; t++)
				{
					Mat3 corners = mesh_corners(&meshes[m], t);

					least = fmin(least, plain_distance(cloud_point(&cloud, i), &corners));
				}
				assert_between(distances[i], least - 2e-6, 1.01 * least + 2e-6);
			}
		}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pieces_go_back_to_their_place),
		cmocka_unit_test(pieces_and_scans_of_machine_parts_lie_on_them),
		cmocka_unit_test(a_broken_face_lowers_only_the_overlap),
		cmocka_unit_test(scale_and_mirroring_are_options),
		cmocka_unit_test(a_symmetric_piece_is_not_mirrored_without_need),
		cmocka_unit_test(a_prepared_target_gives_the_same_answer_each_time),
		cmocka_unit_test(a_view_goes_onto_its_mesh),
		cmocka_unit_test(distances_are_those_of_a_full_search),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
