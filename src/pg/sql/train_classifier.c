/* classifier_options() and the aggregate train_classifier(). */
#include "pg/encoder.h"

#include "utils/builtins.h"
#include "utils/datum.h"

#include "learn/trainer.h"
#include "pg/aggregate.h"
#include "pg/label.h"
#include "pg/options.h"
#include "pg/parallel_embed.h"

enum
{
	STATE,
	INPUT,
	LABEL,
	OPTIONS,
	SHAPE_ID
};

typedef struct Training
{
	Trainer *trainer;
	Datum options; /* a jsonb, or 0 */
	const char *encoder_name;
} Training;

SQL_FUNCTION(classifier_options)
{
	Datum options = options_from_arguments(fcinfo, classifier_option);
	Settings settings = {0};

	settings_from_jsonb(&settings, DatumGetJsonbP(options), classifier_option);
	encoder_check_methods(&settings);
	return options;
}

static bool
is_given(FunctionCallInfo fcinfo, int n)
{
	return PG_NARGS() > n && !PG_ARGISNULL(n);
}

static void
end_training(Datum trainer)
{
	trainer_free((Trainer *) DatumGetPointer(trainer));
}

static Training *
start_training(FunctionCallInfo fcinfo, Datum options)
{
	Settings settings = {0};

	if (options)
		settings_from_jsonb(&settings, DatumGetJsonbP(options), classifier_option);
	encoder_check_methods(&settings);

	const Setting *encoder = settings_find(&settings, "encoder");

	/* A wrong name should not wait for the last row. */
	if (encoder)
		(void) model_named(fcinfo, encoder->text, &encoder_type);

	MemoryContext caller = enter_group_context(fcinfo);
	Training *training = palloc(sizeof(Training));

	*training = (Training){
		trainer_create(argument_kind(fcinfo, INPUT), &settings, training_memory()),
		options ? datumCopy(options, false, -1) : 0, encoder ? pstrdup(encoder->text) : NULL};
	AggRegisterCallback(fcinfo, end_training, PointerGetDatum(training->trainer));
	MemoryContextSwitchTo(caller);
	return training;
}

static bool
same_options(Datum a, Datum b)
{
	return a && b
			   ? datumIsEqual(a, b, false, -1) || DatumGetBool(DirectFunctionCall2(jsonb_eq, a, b))
			   : a == b;
}

SQL_FUNCTION(train_classifier_add)
{
	if (PG_ARGISNULL(INPUT) || PG_ARGISNULL(LABEL))
		return unchanged_state(fcinfo);

	Datum options = is_given(fcinfo, OPTIONS) ? PointerGetDatum(PG_GETARG_JSONB_P(OPTIONS)) : 0;
	Training *training = PG_ARGISNULL(STATE) ? start_training(fcinfo, options)
											 : (Training *) PG_GETARG_POINTER(STATE);

	if (!same_options(training->options, options))
		fail(BAD_ARGUMENT, "options must be the same for all rows of a group");

	Bytes input = ARG_BYTES(INPUT);
	const char *label = argument_label(fcinfo, LABEL);
	const char *shape_id = is_given(fcinfo, SHAPE_ID) ? argument_label(fcinfo, SHAPE_ID) : NULL;
	MemoryContext caller = enter_group_context(fcinfo);

	trainer_add(training->trainer, input, label, shape_id);
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(training);
}

static Bytes
find_encoder(FunctionCallInfo fcinfo, const Training *training)
{
	uint64_t id = trainer_encoder_id(training->trainer);
	Model found;

	if (training->encoder_name)
		return model_named(fcinfo, training->encoder_name, &encoder_type).bytes;
	return id != 0 && encoder_with_id(fcinfo, id, &found) ? found.bytes : (Bytes){0};
}

/* A rescan of a hash aggregate calls this again, so the state stays usable. */
SQL_FUNCTION(train_classifier_final)
{
	const Training *training = (const Training *) PG_GETARG_POINTER(STATE);
	Bytes encoder = find_encoder(fcinfo, training);
	MemoryContext caller = enter_group_context(fcinfo);
	Bytes classifier = trainer_finish(training->trainer, encoder, embed_in_parallel);

	MemoryContextSwitchTo(caller);

	Datum result = bytes_datum(classifier);

	mem_free(classifier.data);
	return result;
}
