/* Keypoints and descriptors as rows, for inspection. */
#include "pg/encoder.h"

#include "funcapi.h"

#include "encoder/viewing.h"
#include "pg/options.h"
#include "pg/rows.h"

typedef struct Listing
{
	FunctionCallInfo fcinfo;
	const Recipe *recipe;
	const Encoder *encoder; /* NULL if nothing has been learned */
	bool descriptors;
	int view;
} Listing;

/* In the input's own pixels. */
static Keypoint
in_input(const View *view, Keypoint point)
{
	const float(*axes)[2] = view->axes;
	float dx = cosf(point.angle), dy = sinf(point.angle);
	bool turned = axes[0][0] <= 0 || axes[0][1] != 0 || axes[1][1] <= 0;

	return (Keypoint){
		view->origin[0] + point.x * axes[0][0] + point.y * axes[1][0],
		view->origin[1] + point.x * axes[0][1] + point.y * axes[1][1],
		point.scale * hypotf(axes[0][0], axes[0][1]),
		turned ? atan2f(dx * axes[0][1] + dy * axes[1][1], dx * axes[0][0] + dy * axes[1][0])
			   : point.angle,
		point.response};
}

static void
list_channel(const Listing *listing, View *view, int channel)
{
	Keypoints keypoints = {0};
	Matrix rows = listing->encoder
					  ? channel_rows(&listing->encoder->channels[channel], view, &keypoints)
					  : recipe_describe(listing->recipe, channel, NULL, view, &keypoints);

	for (size_t r = 0; r < rows.rows; r++)
	{
		Keypoint point = in_input(view, keypoints.points[r]);
		Datum descriptor = listing->descriptors ? floats_datum(matrix_row(&rows, r), rows.cols) : 0;

		put_row(listing->fcinfo,
				(Datum[]){Int32GetDatum(listing->view), Int32GetDatum(channel + 1),
						  Float4GetDatum(point.x), Float4GetDatum(point.y),
						  Float4GetDatum(point.scale), Float4GetDatum(point.angle),
						  Float4GetDatum(point.response), descriptor},
				NULL);
		if (descriptor)
			pfree(DatumGetPointer(descriptor));
	}
	mem_free(keypoints.points);
}

/* The recipe of a call site's last options. Choosing one costs as much as a small image. */
typedef struct Chosen
{
	uint64_t options_hash;
	Recipe recipe;
} Chosen;

static const Recipe *
chosen_recipe(FunctionCallInfo fcinfo)
{
	Jsonb *options = PG_GETARG_JSONB_P(1);
	uint64_t hash = hash64(options, VARSIZE(options), 0) | 1;

	if (!fcinfo->flinfo->fn_extra)
		fcinfo->flinfo->fn_extra = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Chosen));

	Chosen *chosen = fcinfo->flinfo->fn_extra;

	if (chosen->options_hash != hash)
	{
		Settings settings = {0};

		chosen->options_hash = 0;
		model_options_from_jsonb(&settings, options, list_encoder_options);
		recipe_choose(&chosen->recipe, &settings, argument_kind(fcinfo, 0));
		chosen->options_hash = hash;
	}
	return &chosen->recipe;
}

static Datum
list(Listing listing)
{
	InitMaterializedSRF(listing.fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	for (Views views = ordered_views_begin(listing.recipe, argument_input(listing.fcinfo, 0));
		 views_next(&views);)
	{
		listing.view++;
		for (int c = 0; c < listing.recipe->channels; c++)
			list_channel(&listing, &views.view, c);
	}
	return 0;
}

SQL_FUNCTION(keypoints)
{
	return list((Listing){fcinfo, chosen_recipe(fcinfo)});
}

SQL_FUNCTION(descriptors)
{
	return list((Listing){fcinfo, chosen_recipe(fcinfo), .descriptors = true});
}

SQL_FUNCTION(encoder_descriptors)
{
	const Encoder *encoder = model_argument(fcinfo, 1, &encoder_type).decoded;

	return list((Listing){fcinfo, &encoder->recipe, encoder, true});
}
