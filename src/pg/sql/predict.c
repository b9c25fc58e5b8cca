/* predict() and scores(), and the aggregates classify() and pool(shape_scores). */
#include "pg/classifier.h"

#include "utils/builtins.h"

#include "learn/pooling.h"
#include "learn/predict.h"
#include "pg/aggregate.h"
#include "pg/label.h"
#include "pg/memo.h"

static Datum
scores_datum(FunctionCallInfo fcinfo, Model model)
{
	Scores scores = classifier_scores(model.decoded, argument_input(fcinfo, 0), WITH_FAMILIARITY);

	return bytes_datum(scores_encode(&scores));
}

static Datum
label_of_input(FunctionCallInfo fcinfo, Model model)
{
	Scores scores = classifier_scores(model.decoded, argument_input(fcinfo, 0), PROBABILITIES_ONLY);

	return return_best_label(fcinfo, &scores);
}

SQL_FUNCTION(scores)
{
	return memo_call(fcinfo, model_argument(fcinfo, 1, &classifier_type), scores_datum);
}

SQL_FUNCTION(predict)
{
	return memo_call(fcinfo, model_argument(fcinfo, 1, &classifier_type), label_of_input);
}

/* The state of both aggregates is a shape_pool, which has no bytes until the first row. */
static void
validate_pool(Bytes bytes)
{
	if (bytes.size == 0)
		return;

	Pool pool = pool_open(bytes);

	verify_labels(&pool.labels);
}

SQL_FUNCTION(shape_pool_in)
{
	return value_in(fcinfo, "shape_pool", validate_pool);
}

SQL_FUNCTION(shape_pool_recv)
{
	return value_recv(fcinfo, validate_pool);
}

static PoolingRule
argument_rule(FunctionCallInfo fcinfo, int n)
{
	return PG_NARGS() > n ? pooling_rule(TextDatumGetCString(PG_GETARG_DATUM(n))) : POOL_AVERAGE;
}

static Datum
add_to_state(FunctionCallInfo fcinfo, const Scores *scores, PoolingRule rule)
{
	Datum state = PointerGetDatum(argument_state(fcinfo, 0));

	if (datum_bytes(state).size == 0)
		state = bytes_datum(pool_create(&scores->labels, rule));

	Pool pool = pool_open(datum_bytes(state));

	pool_add(&pool, scores, rule);
	return state;
}

SQL_FUNCTION(pool_scores_add)
{
	Scores scores = scores_decode(ARG_BYTES(1));

	return add_to_state(fcinfo, &scores, argument_rule(fcinfo, 2));
}

SQL_FUNCTION(classify_add)
{
	Model model = PG_NARGS() > 2 ? model_argument(fcinfo, 2, &classifier_type)
								 : model_named(fcinfo, "default", &classifier_type);
	Scores scores = classifier_scores(model.decoded, argument_input(fcinfo, 1), PROBABILITIES_ONLY);

	return add_to_state(fcinfo, &scores, argument_rule(fcinfo, 3));
}

SQL_FUNCTION(pool_scores_combine)
{
	Datum state = PointerGetDatum(argument_state(fcinfo, 0));
	Bytes other = ARG_BYTES(1);

	if (other.size == 0)
		return state;
	if (datum_bytes(state).size == 0)
		return bytes_datum(other);

	Pool pool = pool_open(datum_bytes(state)), addend = pool_open(other);

	pool_merge(&pool, &addend);
	return state;
}

/* Returns false for a group with no rows. */
static bool
final_scores(FunctionCallInfo fcinfo, Scores *scores)
{
	Bytes state = ARG_BYTES(0);

	if (state.size == 0)
		return false;

	Pool pool = pool_open(state);

	*scores = pool_scores(&pool);
	return true;
}

SQL_FUNCTION(pool_scores_final)
{
	Scores scores;

	if (!final_scores(fcinfo, &scores))
		PG_RETURN_NULL();
	return bytes_datum(scores_encode(&scores));
}

SQL_FUNCTION(classify_final)
{
	Scores scores;

	if (!final_scores(fcinfo, &scores))
		PG_RETURN_NULL();
	return return_best_label(fcinfo, &scores);
}
