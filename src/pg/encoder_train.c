/* Making encoders: options, the training aggregate, and assembly from arrays. */
#include "pg/encoder.h"

#include "miscadmin.h"

#include "encode/assemble.h"
#include "pg/options.h"
#include "pg/rows.h"

typedef struct Training
{
	Settings options;
	Corpus *corpus;
} Training;

size_t
training_memory(void)
{
	return (size_t) maintenance_work_mem << 10;
}

SQL_FUNCTION(encoder_options)
{
	Datum options = options_from_arguments(fcinfo, encoder_option);
	Settings settings = {0};

	settings_from_jsonb(&settings, DatumGetJsonbP(options), encoder_option);
	encoder_check_methods(&settings);
	return options;
}

/* The options are those of the first row that has an input. */
static Training *
start_training(FunctionCallInfo fcinfo)
{
	Training *training = palloc0(sizeof(Training));

	if (PG_NARGS() > 2 && !PG_ARGISNULL(2))
		settings_from_jsonb(&training->options, PG_GETARG_JSONB_P(2), encoder_option);
	encoder_check_methods(&training->options);
	training->corpus = corpus_create(argument_kind(fcinfo, 1), training_memory() / 2);
	return training;
}

SQL_FUNCTION(train_encoder_add)
{
	Training *training = PG_ARGISNULL(0) ? NULL : (Training *) PG_GETARG_POINTER(0);
	MemoryContext lasting;

	if (!AggCheckCallContext(fcinfo, &lasting))
		elog(ERROR, "train_encoder_add called outside an aggregate");
	if (!PG_ARGISNULL(1))
	{
		Bytes input = ARG_BYTES(1);
		MemoryContext caller = MemoryContextSwitchTo(lasting);

		training = training ? training : start_training(fcinfo);
		corpus_add(training->corpus, input, 0, 0);
		MemoryContextSwitchTo(caller);
	}
	fcinfo->isnull = !training;
	PG_RETURN_POINTER(training);
}

SQL_FUNCTION(train_encoder_final)
{
	Training *training = (Training *) PG_GETARG_POINTER(0);

	corpus_sort(training->corpus);

	Bytes encoder = encoder_train(training->corpus, &training->options, training_memory() / 2);

	corpus_free(training->corpus);
	return bytes_datum(encoder);
}

SQL_FUNCTION(encoder_from_arrays)
{
	EncoderArrays arrays = {argument_matrix(fcinfo, 0), argument_matrix(fcinfo, 1),
							argument_matrix(fcinfo, 2), argument_matrix(fcinfo, 4),
							argument_matrix(fcinfo, 5)};
	Settings options = {0};

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	if (!PG_ARGISNULL(3))
		settings_from_jsonb(&options, PG_GETARG_JSONB_P(3), encoder_option);
	return bytes_datum(encoder_assemble(&arrays, &options, !PG_ARGISNULL(6) && PG_GETARG_BOOL(6)));
}
