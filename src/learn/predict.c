#include "learn/predict.h"

#include "encoder/embed.h"
#include "learn/confirmation.h"
#include "learn/mesh_head.h"
#include "learn/pooling.h"
#include "sensor/camera_guess.h"
#include "sensor/sensor.h"

static void
require_same_vectors(const Classifier *classifier, const ShapeVec *vec)
{
	if (vec->encoder == classifier->vectors.encoder && vec->subject != classifier->vectors.subject)
	{
		if (vec->subject == SUBJECT_MESH)
			fail_hint(MISMATCH, "Pass the mesh itself, or the vectors of its views.",
					  "this classifier was trained on single views, and cannot take the vector "
					  "of a whole mesh");
		fail_hint(MISMATCH, "Train on the meshes themselves to recognise both.",
				  "this classifier was trained on the vectors of whole meshes, and cannot take a "
				  "single view");
	}
	if (classifier->encoder && vec->encoder != classifier->vectors.encoder)
		fail_hint(MISMATCH,
				  "Pass the mesh or image itself, or embed it with classifier_encoder(model).",
				  "this classifier takes only vectors from its own encoder");
	shapevec_check_alike(&classifier->vectors, vec, "train and predict on");
}

/* A label that had no examples has no class, and no probability. */
static Scores
label_scores(const Classifier *classifier, const float *by_class)
{
	float *by_label = mem_alloc(classifier->labels.count, sizeof(float));

	for (int label = 0; label < classifier->labels.count; label++)
	{
		by_label[label] = classifier->examples[label] > 0 ? *by_class++ : 0;
		if (!(by_label[label] >= 0 && by_label[label] < INFINITY))
			fail(BAD_DATA, "the classifier overflowed on this vector");
	}
	return scores_from_weights(&classifier->labels, by_label, 0);
}

static Scores
vector_scores(const Classifier *classifier, const ShapeVec *vec, Detail detail)
{
	require_same_vectors(classifier, vec);
	if (shapevec_is_blank(vec))
		return scores_blank(&classifier->labels);

	ScratchMark mark = scratch_mark();
	float *x = scratch_alloc(vec->dim, sizeof(float));
	float *by_class = scratch_alloc(classifier->classes, sizeof(float));

	shapevec_floats(vec, x);
	scaling_apply(&classifier->scaling, x);
	classifier->method->score(classifier->model, x, by_class);

	Scores scores = label_scores(classifier, by_class);

	if (detail == WITH_FAMILIARITY)
		scores.familiarity = familiarity_of(&classifier->familiarity, x, by_class);
	scratch_release(mark);
	return scores;
}

static Scores
join_mesh_head(const Classifier *classifier, Input mesh, Extremes *extremes, const Scores *average)
{
	const MeshHead *head = classifier->mesh_head;
	float *by_class = scratch_alloc(classifier->classes, sizeof(float));
	float *joined = mem_alloc(classifier->labels.count, sizeof(float));

	mesh_head_score(head, extremes, by_class);

	Scores whole = label_scores(classifier, by_class);

	for (int i = 0; i < classifier->labels.count; i++)
		joined[i] = MESH_HEAD_WEIGHT * whole.probabilities[i] +
					(1 - MESH_HEAD_WEIGHT) * average->probabilities[i];
	if (head->geometry.classes == 0)
		return scores_from_weights(&classifier->labels, joined, average->familiarity);

	float *geometry = scratch_alloc(GEOMETRY_LENGTH, sizeof(float));

	for (int label = 0, class = 0; label < classifier->labels.count; label++)
		if (classifier->examples[label] > 0)
			by_class[class ++] = joined[label];
	mem_free(joined);
	describe_geometry(&classifier->encoder->recipe, mesh.bytes, geometry);
	geometry_head_revise(&head->geometry, geometry, by_class);

	Scores revised = label_scores(classifier, by_class);

	revised.familiarity = average->familiarity;
	return revised;
}

static Scores
mesh_scores(const Classifier *classifier, Input mesh, Detail detail)
{
	const Encoder *encoder = classifier->encoder;
	Pool pool = pool_open(pool_create(&classifier->labels, POOL_AVERAGE));
	Extremes extremes = extremes_create(encoder->dim);

	for (Views views = views_begin(&encoder->recipe, mesh); views_next(&views);)
	{
		ShapeVec vec = encoder_embed_view(encoder, &views.view);
		Scores scores = vector_scores(classifier, &vec, detail);

		pool_add(&pool, &scores, POOL_AVERAGE);
		mem_free(scores.probabilities);
		if (classifier->mesh_head)
			extremes_add(&extremes, &vec);
	}

	Scores average = pool_scores(&pool);

	if (!classifier->mesh_head || extremes.views == 0)
		return average;
	return join_mesh_head(classifier, mesh, &extremes, &average);
}

static Scores
depth_scores(const Classifier *classifier, Input input, Detail detail)
{
	DepthImage depth = depth_decode(input.bytes);

	require_possible_lens(&depth);

	Isolation crop = depth_isolate(&depth);
	ShapeVec vec =
		encoder_embed(classifier->encoder, (Input){INPUT_DEPTH, .decoded = &crop.object});
	Scores scores = vector_scores(classifier, &vec, detail);

	confirm_size(classifier, &crop);
	if (classifier->gallery.count > 0)
		confirm_view(classifier, &crop, &scores);

	/* Smoothing makes some shape of noise, and its vector may be like any class's. */
	if (detail == WITH_FAMILIARITY)
		scores.familiarity *= depth_coherence(&crop.surroundings);
	return scores;
}

Scores
classifier_scores(const Classifier *classifier, Input input, Detail detail)
{
	if (input.kind != INPUT_VECTOR && !classifier->encoder)
		fail_hint(MISMATCH,
				  "Pass embed(input, encoder), or put the encoder in shape_encoders and train "
				  "again.",
				  "this classifier has no encoder, and takes only vectors");

	ScratchMark mark = scratch_mark();
	Scores scores;

	if (input.kind == INPUT_MESH && classifier->vectors.subject == SUBJECT_VIEW)
	{
		scores = mesh_scores(classifier, input, detail);
		confirm_mesh(classifier, input.bytes, &scores);
	}
	else if (input.kind == INPUT_DEPTH)
		scores = depth_scores(classifier, input, detail);
	else
	{
		ShapeVec vec = input.kind == INPUT_VECTOR ? shapevec_open(input.bytes)
												  : encoder_embed(classifier->encoder, input);

		scores = vector_scores(classifier, &vec, detail);
	}
	scratch_release(mark);
	return scores;
}
