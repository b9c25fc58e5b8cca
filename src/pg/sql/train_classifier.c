/* The aggregate train_classifier(). */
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

typedef struct State
{
	LabelledRows *rows;
	Datum options; /* a jsonb, or 0 */
	Settings given;
} State;

static bool
is_given(FunctionCallInfo fcinfo, int n)
{
	return PG_NARGS() > n && !PG_ARGISNULL(n);
}

static void
end_training(Datum corpus)
{
	corpus_free((Corpus *) DatumGetPointer(corpus));
}

static State *
start_training(FunctionCallInfo fcinfo, Datum options)
{
	Settings given = {0};

	if (options)
		model_options_from_jsonb(&given, DatumGetJsonbP(options), list_training_options);
	check_training_options(&given);

	/* A wrong name should not wait for the last row. */
	if (settings_find(&given, "encoder"))
		(void) model_named(fcinfo, setting_text(&given, "encoder"), &encoder_type);

	MemoryContext caller = enter_group_context(fcinfo);
	State *state = palloc(sizeof(State));

	*state = (State){labelled_rows_create(argument_kind(fcinfo, INPUT), training_memory()),
					 options ? datumCopy(options, false, -1) : 0, given};
	AggRegisterCallback(fcinfo, end_training, PointerGetDatum(state->rows->corpus));
	MemoryContextSwitchTo(caller);
	return state;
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
	State *state =
		PG_ARGISNULL(STATE) ? start_training(fcinfo, options) : (State *) PG_GETARG_POINTER(STATE);

	if (!same_options(state->options, options))
		fail(BAD_ARGUMENT, "options must be the same for all rows of a group");

	Bytes input = ARG_BYTES(INPUT);
	const char *label = argument_label(fcinfo, LABEL);
	const char *shape_id = is_given(fcinfo, SHAPE_ID) ? argument_label(fcinfo, SHAPE_ID) : NULL;
	MemoryContext caller = enter_group_context(fcinfo);

	labelled_rows_add(state->rows, input, label, shape_id);
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(state);
}

static Bytes
find_encoder(FunctionCallInfo fcinfo, const State *state)
{
	uint64_t id = state->rows->vectors.encoder;
	Model found;

	if (settings_find(&state->given, "encoder"))
		return model_named(fcinfo, setting_text(&state->given, "encoder"), &encoder_type).bytes;
	return id != 0 && encoder_with_id(fcinfo, id, &found) ? found.bytes : (Bytes){0};
}

/* A rescan of a hash aggregate calls this again, so the state stays usable. */
SQL_FUNCTION(train_classifier_final)
{
	const State *state = (const State *) PG_GETARG_POINTER(STATE);
	Bytes encoder = find_encoder(fcinfo, state);
	MemoryContext caller = enter_group_context(fcinfo);
	Training *training = training_prepare(state->rows, &state->given, encoder);

	if (state->rows->corpus->kind != INPUT_VECTOR)
		embed_in_parallel(&training->embedding);

	Bytes classifier = training_fit(training);

	MemoryContextSwitchTo(caller);

	Datum result = bytes_datum(classifier);

	mem_free(classifier.data);
	return result;
}
