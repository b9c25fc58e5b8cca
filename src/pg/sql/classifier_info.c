/* The shape_classifier type, and what one has learned, as JSON and as rows. */
#include "pg/classifier.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "learn/linear/linear_svm.h"
#include "pg/encoder.h"
#include "pg/label.h"
#include "pg/options.h"
#include "pg/rows.h"

#include <inttypes.h>

VALUE_INPUT_FUNCTIONS(shape_classifier, classifier_type.decode)

static void
push_labels(JsonbParseState **state, const Classifier *classifier)
{
	push_key(state, "labels");
	pushJsonbValue(state, WJB_BEGIN_ARRAY, NULL);
	for (int i = 0; i < classifier->labels.count; i++)
		push_text(state, NULL, label_to_server(classifier->labels.names[i]));
	pushJsonbValue(state, WJB_END_ARRAY, NULL);
	push_key(state, "examples");
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < classifier->labels.count; i++)
		push_integer(state, label_to_server(classifier->labels.names[i]), classifier->examples[i]);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

static void
push_fact(const char *name, const float *values, int count, void *state)
{
	if (count != SINGLE_FACT)
	{
		push_floats(state, name, values, count);
		return;
	}

	Datum number = DirectFunctionCall1(float4_numeric, Float4GetDatum(*values));

	push_key(state, name);
	pushJsonbValue(state, WJB_VALUE,
				   &(JsonbValue){.type = jbvNumeric, .val.numeric = DatumGetNumeric(number)});
}

SQL_FUNCTION(classifier_info)
{
	Model model = model_argument(fcinfo, 0, &classifier_type);
	const Classifier *classifier = model.decoded;
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_text(&state, "digest", psprintf("%016" PRIx64, model_digest(model.bytes).low));
	push_integer(&state, "bytes", (int64) model.bytes.size);
	push_integer(&state, "dimensions", classifier->vectors.dim);
	push_text(&state, "method", classifier->method->name);
	push_text(&state, "subject", classifier->vectors.subject == SUBJECT_MESH ? "mesh" : "view");
	push_integer(&state, "heads",
				 1 + (classifier->mesh_head != NULL) + geometry_head_wanted(&classifier->settings));
	push_labels(&state, classifier);
	push_key(&state, "options");
	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_settings(&state, &classifier->settings);
	pushJsonbValue(&state, WJB_END_OBJECT, NULL);
	if (classifier->encoder)
	{
		push_key(&state, "encoder");
		pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
		push_encoder_info(&state, classifier->encoder);
		pushJsonbValue(&state, WJB_END_OBJECT, NULL);
	}
	if (classifier->method->describe)
		classifier->method->describe(classifier->model, push_fact, &state);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}

SQL_FUNCTION(classifier_weights)
{
	const Classifier *classifier = model_argument(fcinfo, 0, &classifier_type).decoded;
	Datum *names = palloc(classifier->classes * sizeof(Datum));

	if (classifier->method != &linear_svm_method)
		fail(UNSUPPORTED, "a classifier of method \"%s\" has no hyperplanes",
			 classifier->method->name);
	for (int label = 0, count = 0; label < classifier->labels.count; label++)
		if (classifier->examples[label] > 0)
			names[count++] = label_datum(classifier->labels.names[label]);
	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < linear_svm_plane_count(classifier->model); i++)
	{
		Plane plane = linear_svm_plane(classifier->model, i);
		bool alone = plane.negative == THE_REST;

		scaling_undo_plane(&classifier->scaling, plane.weights, &plane.bias);

		Datum weights = floats_datum(plane.weights, classifier->vectors.dim);

		check_interrupts();
		put_row(fcinfo,
				(Datum[]){names[plane.positive], alone ? 0 : names[plane.negative],
						  Float4GetDatum(plane.bias), weights},
				(bool[]){false, alone, false, false});
		pfree(DatumGetPointer(weights));
		mem_free(plane.weights);
	}
	return 0;
}

SQL_FUNCTION(classifier_encoder)
{
	const Classifier *classifier = model_argument(fcinfo, 0, &classifier_type).decoded;

	if (!classifier->encoder)
		PG_RETURN_NULL();
	return bytes_datum(classifier->encoder_bytes);
}
