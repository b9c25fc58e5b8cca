/* The shape_encoder type, and embedding. */
#include "pg/encoder.h"

#include "funcapi.h"

#include "pg/memo.h"
#include "pg/rows.h"
#include "pg/shapevec_datum.h"

static const void *
decode(Bytes bytes)
{
	return encoder_decode(bytes);
}

const ModelType encoder_type = {"encoder", "shape_encoders", decode};

VALUE_INPUT_FUNCTIONS(shape_encoder, encoder_decode)

static Datum
embed_with(FunctionCallInfo fcinfo, Model model)
{
	ShapeVec vec = encoder_embed(model.decoded, argument_input(fcinfo, 0));

	return shapevec_datum(&vec);
}

SQL_FUNCTION(embed)
{
	return memo_call(fcinfo,
					 PG_NARGS() > 1 ? model_argument(fcinfo, 1, &encoder_type) : builtin_encoder(),
					 embed_with);
}

static void
put_vector(const ShapeVec *vec, void *fcinfo)
{
	Datum value = shapevec_datum(vec);

	put_row(fcinfo, &value, NULL);
	pfree(DatumGetPointer(value));
}

SQL_FUNCTION(training_vectors)
{
	const Encoder *encoder = model_argument(fcinfo, 1, &encoder_type).decoded;
	Input input = argument_input(fcinfo, 0);

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	encoder_each_example(encoder, input, PG_GETARG_INT32(2),
						 hash64(input.bytes.data, input.bytes.size, 0), put_vector, fcinfo);
	return 0;
}
