/* The shape_encoder type, and embedding. */
#include "pg/encoder.h"

#include "funcapi.h"

#include "encoder/embed.h"
#include "pg/memo.h"
#include "pg/rows.h"
#include "pg/shapevec_datum.h"

VALUE_INPUT_FUNCTIONS(shape_encoder, encoder_decode)

SQL_FUNCTION(builtin_encoder)
{
	return bytes_datum(builtin_encoder(ARG_STRING(0)).bytes);
}

static Datum
embed_with(FunctionCallInfo fcinfo, Model model)
{
	ShapeVec vec = encoder_embed(model.decoded, argument_input(fcinfo, 0));

	return shapevec_datum(&vec);
}

SQL_FUNCTION(embed)
{
	return memo_call(
		fcinfo, PG_NARGS() > 1 ? model_argument(fcinfo, 1, &encoder_type) : builtin_encoder("v1"),
		embed_with);
}

static Datum
embed_views_with(FunctionCallInfo fcinfo, Model model)
{
	ShapeVec views;

	(void) encoder_embed_with_views(model.decoded, argument_input(fcinfo, 0), &views);
	return shapevec_datum(&views);
}

SQL_FUNCTION(embed_views)
{
	return memo_call(
		fcinfo, PG_NARGS() > 1 ? model_argument(fcinfo, 1, &encoder_type) : builtin_encoder("v2"),
		embed_views_with);
}

SQL_FUNCTION(view_distance)
{
	ShapeVec a = ARG_SHAPEVEC(0), b = ARG_SHAPEVEC(1);

	PG_RETURN_FLOAT8(view_set_distance(&a, &b));
}

SQL_FUNCTION(training_vectors)
{
	const Encoder *encoder = model_argument(fcinfo, 1, &encoder_type).decoded;
	Input input = argument_input(fcinfo, 0);
	uint64_t seed = hash64(input.bytes.data, input.bytes.size, 0);

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	for (Views views =
			 training_views_begin(&encoder->recipe, input, view_counts(PG_GETARG_INT32(2)), seed);
		 views_next(&views);)
	{
		ShapeVec vec = encoder_embed_view(encoder, &views.view);
		Datum value = shapevec_datum(&vec);

		put_row(fcinfo, &value, NULL);
		pfree(DatumGetPointer(value));
	}
	return 0;
}
