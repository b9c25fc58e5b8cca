#include "learn/embedding.h"

#include "learn/extremes.h"

typedef struct Relay
{
	ExampleSink *sink;
	void *arg;
} Relay;

static void
relay_example(const ShapeVec *vec, void *arg)
{
	const Relay *relay = arg;
	ScratchMark mark = scratch_mark();

	if (!shapevec_is_blank(vec))
		relay->sink(example_numbers(vec), relay->arg);
	scratch_release(mark);
}

void
treat_row(const Encoder *encoder, const Treatment *treatment, Bytes value, uint64_t hash,
		  ExampleSink *sink, void *arg)
{
	ScratchMark mark = scratch_mark();
	Input input = {treatment->kind, value};
	Relay relay = {sink, arg};

	if (treatment->views != WHOLE_MESH)
		encoder_each_example(encoder, input, treatment->views, hash + treatment->seed,
							 relay_example, &relay);
	else
	{
		Extremes extremes = extremes_create(encoder_dim(encoder));

		encoder_each_view(encoder, input, extremes_add, &extremes);
		if (extremes.views > 0)
			relay_example(&(ShapeVec){encoder_id(encoder), SUBJECT_MESH, 2 * extremes.dim,
									  FLOAT_NUMBERS, extremes_finish(&extremes)},
						  &relay);
	}
	scratch_release(mark);
}

void
embedding_keep(const Embedding *embedding, size_t row, Bytes numbers)
{
	Examples *examples = embedding->examples;

	examples_add(examples, embedding->corpus, row,
				 spill_append(examples->values, numbers.data, numbers.size));
}
