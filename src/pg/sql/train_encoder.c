/* Making encoders: the training aggregate, and assembly from arrays. */
#include "pg/encoder.h"

#include "codebook/discriminant.h"
#include "encoder/adapt.h"
#include "encoder/assemble.h"
#include "encoder/encoder_train.h"
#include "pg/aggregate.h"
#include "pg/label.h"
#include "pg/options.h"
#include "pg/rows.h"

typedef struct Training
{
	Settings options;
	Corpus *corpus;
} Training;

static void
end_training(Datum corpus)
{
	corpus_free((Corpus *) DatumGetPointer(corpus));
}

static Training *
start_training(FunctionCallInfo fcinfo, const Settings *options)
{
	Training *training = palloc(sizeof(Training));

	*training =
		(Training){*options, corpus_create(argument_kind(fcinfo, 1), training_memory() / 2)};
	AggRegisterCallback(fcinfo, end_training, PointerGetDatum(training->corpus));
	return training;
}

/* A hash of the label, which is the same in every encoding of the database. */
static uint64_t
argument_class(FunctionCallInfo fcinfo, int n)
{
	if (PG_NARGS() <= n || PG_ARGISNULL(n))
		return NO_CLASS;

	const char *label = argument_label(fcinfo, n);

	return hash64(label, strlen(label), 0) | 1;
}

SQL_FUNCTION(train_encoder_add)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	Settings options;
	Bytes input = ARG_BYTES(1);
	uint64_t class = argument_class(fcinfo, 3);

	options.count = 0;
	if (PG_NARGS() > 2 && !PG_ARGISNULL(2))
		model_options_from_jsonb(&options, PG_GETARG_JSONB_P(2), list_encoder_options);

	MemoryContext caller = enter_group_context(fcinfo);
	Training *training =
		PG_ARGISNULL(0) ? start_training(fcinfo, &options) : (Training *) PG_GETARG_POINTER(0);

	if (!settings_equal(&options, &training->options))
		fail(BAD_ARGUMENT, "the options of train_encoder() must be the same in every row");
	corpus_add(training->corpus, input, class, 0);
	training->corpus->classes |= class != NO_CLASS;
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(training);
}

SQL_FUNCTION(train_encoder_final)
{
	Training *training = (Training *) PG_GETARG_POINTER(0);
	MemoryContext caller = enter_group_context(fcinfo); /* the corpus may open its file */

	corpus_sort(training->corpus);

	const Corpus *corpus = training->corpus;

	if (corpus->classes)
		require_shared_label(corpus);

	Bytes encoder =
		corpus->kind == INPUT_MESH && training->options.count == 0
			? encoder_adapt(corpus, training_memory())
			: encoder_train(encoder_design(corpus, &training->options), corpus, training_memory());

	MemoryContextSwitchTo(caller);

	Datum result = bytes_datum(encoder);

	mem_free(encoder.data);
	return result;
}

SQL_FUNCTION(encoder_from_arrays)
{
	EncoderArrays arrays = {argument_matrix(fcinfo, 0), argument_matrix(fcinfo, 1),
							argument_matrix(fcinfo, 2), argument_matrix(fcinfo, 4),
							argument_matrix(fcinfo, 5)};
	Settings options = {0};

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	if (arrays.means.rows == 0)
		fail_hint(BAD_ARGUMENT, "Give a row of numbers for each word.", "means must not be empty");
	if (!PG_ARGISNULL(3))
		model_options_from_jsonb(&options, PG_GETARG_JSONB_P(3), list_encoder_options);
	return bytes_datum(encoder_assemble(&arrays, &options, !PG_ARGISNULL(6) && PG_GETARG_BOOL(6)));
}
