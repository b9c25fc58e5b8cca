/* embed() is IMMUTABLE, so each set of kernels must give it the same bytes. */
#include "support/unit.h"

#include "encoder/builtin.h"
#include "encoder/encoder_train.h"
#include "generate/generate.h"
#include "render/render.h"
#include "support/pictures.h"
#include "support/shapes.h"

#define INPUTS 4
#define SMALL "words=8 samples=2000 "

static Input
sample_input(InputKind kind, int n)
{
	if (kind == INPUT_MESH)
	{
		Mesh mesh = generate_mesh(n, NULL);

		return (Input){kind, mesh_encode(&mesh)};
	}
	if (kind == INPUT_PHOTO)
	{
		Photo photo = colour_collage(101 + 7 * n, (float) n);

		return (Input){kind, photo_encode(&photo)};
	}

	DepthImage depth = generated_view(n, 101 + 7 * n);

	return depth_input(&depth);
}

static Bytes
trained(InputKind kind, const char *options)
{
	Corpus *corpus = corpus_create(kind, 64 << 20);
	Settings settings = {0};

	for (int n = 1; n <= 2 * INPUTS; n++)
		corpus_add(corpus, sample_input(kind, n).bytes, 0, 0);
	corpus_sort(corpus);
	settings_suggest(&settings, options);
	return encoder_train(encoder_design(corpus, &settings), corpus, 256 << 20);
}

/* The input is made, and the encoder is read, with the kernels in use. */
static Bytes
vector_bytes(Bytes encoder, InputKind kind, int n)
{
	ScratchMark mark = scratch_mark();
	ShapeVec vec = encoder_embed(encoder_decode(encoder), sample_input(kind, n));
	Bytes bytes = shapevec_encode(&vec);

	assert_false(shapevec_is_blank(&vec));
	scratch_release(mark);
	return bytes;
}

static void
assert_same_everywhere(InputKind kind, const char *options)
{
	Bytes encoder = trained(kind, options);

	for (int n = 1; n <= INPUTS; n++)
	{
		Bytes best = vector_bytes(encoder, kind, n);

		EACH_CPU_LEVEL()
			if (memcmp(vector_bytes(encoder, kind, n).data, best.data, best.size) != 0)
				fail(MISMATCH, "input %d differs at level %d with \"%s\"", n, cpu_level, options);
	}
}

static void
meshes(void **state)
{
	assert_same_everywhere(INPUT_MESH, SMALL "views=3");
	assert_same_everywhere(INPUT_MESH, SMALL "views=3 dims=8");
}

static void
built_in_v2(void **state)
{
	const Encoder *encoder = encoder_decode(builtin_bytes(builtin_named("v2")));

	for (int n = 1; n <= INPUTS; n++)
	{
		Input mesh = sample_input(INPUT_MESH, n);
		ShapeVec best_views, best = encoder_embed_with_views(encoder, mesh, &best_views);

		EACH_CPU_LEVEL()
		{
			ShapeVec views, vec = encoder_embed_with_views(encoder, mesh, &views);

			assert_int_equal(shapevec_order(&vec, &best), 0);
			assert_int_equal(shapevec_order(&views, &best_views), 0);
		}
	}
}

static void
depth_images(void **state)
{
	static const char *const recipes[] = {
		SMALL,
		SMALL "preset=kayim2014 encoding=fisher",
		SMALL "preset=kayim2014 encoding=vlad",
		SMALL "preset=kayim2014 encoding=bow",
		SMALL "preset=kayim2014 keypoints=sift descriptor=sift",
		SMALL "preset=kayim2014 keypoints=surf descriptor=freak",
		SMALL "preset=kayim2014 keypoints=brisk descriptor=brisk",
	};

	for (size_t i = 0; i < COUNT_OF(recipes); i++)
		assert_same_everywhere(INPUT_DEPTH, recipes[i]);
}

static void
photos(void **state)
{
	assert_same_everywhere(INPUT_PHOTO, SMALL);
}

/* The edges of a needle meet far beyond its tip, where only the tiles decide what is drawn. */
static void
needles(void **state)
{
	enum
	{
		COUNT = 30000,
		SIZE = 128
	};
	Rng rng = {1};
	float *corners = random_floats(&rng, (size_t) 9 * COUNT);
	uint32_t *triangles = mem_alloc(COUNT, sizeof(uint32_t[3]));

	for (size_t i = 0; i < (size_t) 3 * COUNT; i++)
	{
		float *coordinate = corners + i / 3 * 9 + i % 3;

		triangles[i] = i;
		coordinate[3] = coordinate[0] + coordinate[3] / 4;
		coordinate[6] = coordinate[3] + coordinate[6] * 1e-6F;
	}

	Mesh mesh = {.vertex_count = 3 * COUNT,
				 .triangle_count = COUNT,
				 .vertices = corners,
				 .triangles = triangles};
	Pose pose = pose_from_bounds(&mesh);
	ViewPlan plan = view_plan(8, "icosahedron", "upright", "y", 1);
	Viewpoint viewpoints[8];

	plan_viewpoints(&plan, viewpoints);
	for (int v = 0; v < plan.count; v++)
	{
		DepthImage best = render_view(renderer_create(&mesh, &pose), &viewpoints[v], SIZE);

		EACH_CPU_LEVEL()
			assert_memory_equal(
				render_view(renderer_create(&mesh, &pose), &viewpoints[v], SIZE).distance.pixels,
				best.distance.pixels, sizeof(float[SIZE][SIZE]));
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(meshes), cmocka_unit_test(built_in_v2), cmocka_unit_test(depth_images),
		cmocka_unit_test(photos), cmocka_unit_test(needles),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
