#include "learn/embedding.h"

#include "learn/mesh_head.h"

RowExamples
row_examples_begin(const Encoder *encoder, const ExamplePlan *plan, Bytes value, uint64_t hash)
{
	return (RowExamples){.encoder = encoder,
						 .views = training_views_begin(&encoder->recipe, (Input){plan->kind, value},
													   plan->counts, hash + plan->seed),
						 .bytes = plan->bytes,
						 .mesh_head_due = plan->mesh_head,
						 .geometry_head = plan->geometry_head};
}

/* From the views that prediction takes, which are not the random ones of training. */
static bool
embed_whole_mesh(RowExamples *examples)
{
	const Encoder *encoder = examples->encoder;
	Extremes extremes = extremes_create(encoder->dim);

	for (Views views = views_begin(&encoder->recipe, examples->views.input); views_next(&views);)
	{
		ShapeVec vec = encoder_embed_view(encoder, &views.view);

		extremes_add(&extremes, &vec);
	}
	if (extremes.views == 0)
		return false;

	int length = mesh_example_length(encoder->dim, examples->geometry_head);
	size_t of_views = 2 * (size_t) encoder->dim;
	float *numbers = scratch_alloc(length, sizeof(float));

	memcpy(numbers, extremes_finish(&extremes), of_views * sizeof(float));
	if (examples->geometry_head)
		describe_geometry(&encoder->recipe, examples->views.input.bytes, numbers + of_views);
	examples->head = MESH_HEAD;
	examples->numbers =
		example_numbers(&(ShapeVec){encoder->id, SUBJECT_MESH, length, FLOAT_NUMBERS, numbers});
	return true;
}

bool
row_examples_next(RowExamples *examples)
{
	while (views_next(&examples->views))
	{
		ShapeVec vec = encoder_embed_view(examples->encoder, &examples->views.view);

		if (!shapevec_is_blank(&vec))
		{
			examples->head = VIEW_HEAD;
			examples->numbers = examples->bytes ? example_bytes(&vec) : example_numbers(&vec);
			return true;
		}
	}
	if (!examples->mesh_head_due)
		return false;
	examples->mesh_head_due = false;
	return embed_whole_mesh(examples);
}

void
embedding_keep(Embedding *embedding, size_t row, Head head, Bytes numbers)
{
	Examples *examples = &embedding->examples[head];

	examples_add(examples, embedding->corpus, row,
				 spill_append(examples->values, numbers.data, numbers.size));
}
