#include "support/shapes.h"

#include "encoder/encoder_train.h"
#include "generate/generate.h"
#include "render/render.h"

DepthImage
generated_view(uint64_t seed, int size)
{
	Mesh mesh = generate_mesh(seed, NULL);
	Pose pose = pose_from_bounds(&mesh);
	ViewPlan plan = view_plan(1, "icosahedron", "upright", "y", seed);
	Viewpoint viewpoint;

	plan_viewpoints(&plan, &viewpoint);
	return render_view(renderer_create(&mesh, &pose), &viewpoint, size);
}

Input
depth_input(const DepthImage *depth)
{
	return (Input){INPUT_DEPTH, depth_encode(depth)};
}

const Encoder *
generated_encoder(const char *options, int meshes)
{
	Corpus *corpus = corpus_create(INPUT_MESH, 64 << 20);
	Settings settings = {0};

	for (int seed = 0; seed < meshes; seed++)
	{
		Mesh mesh = generate_mesh(seed, NULL);

		corpus_add(corpus, mesh_encode(&mesh), 0, 0);
	}
	corpus_sort(corpus);
	settings_suggest(&settings, options);

	const Encoder *encoder =
		encoder_decode(encoder_train(encoder_design(corpus, &settings), corpus, 256 << 20));

	corpus_free(corpus);
	return encoder;
}

float *
embedded(const Encoder *encoder, Input input)
{
	ScratchMark mark = scratch_mark();
	ShapeVec vec = encoder_embed(encoder, input);
	float *values = mem_alloc(vec.dim, sizeof(float));

	shapevec_floats(&vec, values);
	scratch_release(mark);
	return values;
}
