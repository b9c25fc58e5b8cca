/* What an encoder has learned, as JSON and as rows. */
#include "pg/encoder.h"

#include "funcapi.h"

#include "pg/rows.h"

SQL_FUNCTION(encoder_info)
{
	const Encoder *encoder = model_argument(fcinfo, 0, &encoder_type).decoded;
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_encoder_info(&state, encoder);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}

SQL_FUNCTION(encoder_codebook)
{
	const Encoder *encoder = model_argument(fcinfo, 0, &encoder_type).decoded;

	InitMaterializedSRF(fcinfo, 0);
	for (int c = 0; c < encoder->recipe.channels; c++)
	{
		const Codebook *codebook = &encoder->channels[c].codebook;
		bool plain = !codebook->variances;

		for (size_t k = 0; k < (size_t) codebook->words; k++)
			put_row(fcinfo,
					(Datum[]){Int32GetDatum(c + 1), Int32GetDatum((int) k + 1),
							  floats_datum(codebook->means + k * codebook->dim, codebook->dim),
							  plain ? 0
									: floats_datum(codebook->variances + k * codebook->dim,
												   codebook->dim),
							  plain ? 0 : Float4GetDatum(codebook->priors[k])},
					(bool[]){false, false, false, plain, plain});
	}
	return 0;
}

SQL_FUNCTION(encoder_pca)
{
	const Encoder *encoder = model_argument(fcinfo, 0, &encoder_type).decoded;

	InitMaterializedSRF(fcinfo, 0);
	for (int c = 0; c < encoder->recipe.channels; c++)
	{
		const Channel *channel = &encoder->channels[c];

		for (size_t a = 0; a < channel->axes.rows; a++)
			put_row(fcinfo,
					(Datum[]){Int32GetDatum(c + 1), Int32GetDatum((int) a + 1),
							  floats_datum(matrix_row(&channel->axes, a), channel->axes.cols),
							  floats_datum(channel->mean, channel->axes.cols)},
					NULL);
	}
	return 0;
}
