/* The type shape_scores, whose text form is JSON, and its accessors. */
#include "pg/label.h"

#include "common/shortest_dec.h"
#include "funcapi.h"
#include "utils/json.h"
#include "utils/jsonb.h"

#include "pg/rows.h"

#define ARG_SCORES(n) scores_decode(ARG_BYTES(n))

static void
validate_scores(Bytes bytes)
{
	Scores scores = scores_decode(bytes);

	verify_labels(&scores.labels);
}

SQL_FUNCTION(shape_scores_recv)
{
	return value_recv(fcinfo, validate_scores);
}

SQL_FUNCTION(shape_scores_out)
{
	Scores scores = ARG_SCORES(0);
	const int *ranking = scores_ranking(&scores);
	StringInfo out = makeStringInfo();

	appendStringInfoString(out, "{\"label\": ");
	if (scores.best == NO_LABEL)
		appendStringInfoString(out, "null");
	else
		escape_json(out, label_to_server(scores.labels.names[scores.best]));
	appendStringInfo(out, ", \"familiarity\": %s, \"probabilities\": {",
					 float_to_shortest_decimal(scores.familiarity));
	for (int i = 0; i < scores.labels.count; i++)
	{
		appendStringInfoString(out, i > 0 ? ", " : "");
		escape_json(out, label_to_server(scores.labels.names[ranking[i]]));
		appendStringInfo(out, ": %s", float_to_shortest_decimal(scores.probabilities[ranking[i]]));
	}
	appendStringInfoString(out, "}}");
	PG_RETURN_CSTRING(out->data);
}

static void
require_syntax(bool valid)
{
	if (!valid)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type shape_scores"),
				errdetail("Its text form is like {\"label\": \"mug\", \"familiarity\": 0.8, "
						  "\"probabilities\": {\"mug\": 0.9, \"bowl\": 0.1}}, where only the "
						  "probabilities are required."));
}

static const char *
json_label(const JsonbValue *value)
{
	require_syntax(value->type == jbvString);
	return label_from_server(pnstrdup(value->val.string.val, value->val.string.len));
}

static float
json_float(const JsonbValue *value)
{
	require_syntax(value->type == jbvNumeric);
	return DatumGetFloat4(DirectFunctionCall1(numeric_float4, NumericGetDatum(value->val.numeric)));
}

static const JsonbValue *
member(JsonbContainer *object, const char *key)
{
	return getKeyJsonValueFromContainer(object, key, (int) strlen(key), NULL);
}

/* Takes the first of the most probable labels as the best. */
static Scores
parse_probabilities(const JsonbValue *object)
{
	require_syntax(object && object->type == jbvBinary &&
				   JsonContainerIsObject(object->val.binary.data) &&
				   JsonContainerSize(object->val.binary.data) > 0);

	JsonbIterator *iterator = JsonbIteratorInit(object->val.binary.data);
	float *by_number = palloc(JsonContainerSize(object->val.binary.data) * sizeof(float));
	LabelSet set = {.most = MAX_CLASSES};
	JsonbValue key, value;

	JsonbIteratorNext(&iterator, &key, true);
	while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
	{
		JsonbIteratorNext(&iterator, &value, true);
		by_number[label_set_add(&set, json_label(&key))] = json_float(&value);
	}

	float *probabilities = palloc(set.count * sizeof(float));
	Scores scores = {label_set_labels(&set), probabilities};

	for (int i = 0; i < set.count; i++)
	{
		probabilities[i] = by_number[set.entries[i].number];
		if (probabilities[i] > probabilities[scores.best])
			scores.best = i;
	}
	return scores;
}

SQL_FUNCTION(shape_scores_in)
{
	JsonbContainer *object =
		&DatumGetJsonbP(DirectFunctionCall1(jsonb_in, PG_GETARG_DATUM(0)))->root;

	require_syntax(JsonContainerIsObject(object));

	Scores scores = parse_probabilities(member(object, "probabilities"));
	const JsonbValue *label = member(object, "label"), *familiarity = member(object, "familiarity");

	require_syntax(JsonContainerSize(object) == 1U + (label != NULL) + (familiarity != NULL));
	scores.familiarity = familiarity ? json_float(familiarity) : 1;
	if (label && label->type == jbvNull)
		scores.best = NO_LABEL;
	else if (label)
	{
		scores.best = labels_find(&scores.labels, json_label(label));
		if (scores.best < 0)
			fail(BAD_DATA, "invalid shape_scores: its label has no probability");
	}

	Bytes bytes = scores_encode(&scores);

	validate_scores(bytes);
	return bytes_datum(bytes);
}

SQL_FUNCTION(best_label)
{
	Scores scores = ARG_SCORES(0);

	return return_best_label(fcinfo, &scores);
}

SQL_FUNCTION(familiarity)
{
	PG_RETURN_FLOAT4(ARG_SCORES(0).familiarity);
}

SQL_FUNCTION(ranking)
{
	Scores scores = ARG_SCORES(0);
	const int *ranking = scores_ranking(&scores);

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < scores.labels.count; i++)
	{
		Datum values[] = {label_datum(scores.labels.names[ranking[i]]),
						  Float4GetDatum(scores.probabilities[ranking[i]])};

		put_row(fcinfo, values, NULL);
	}
	return 0;
}
