#include "pg/encoder.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "encoder/builtin.h"
#include "pg/options.h"
#include "pg/rows.h"

#include <inttypes.h>

/* Not in the model cache: decoded in place, its pages are shared by all backends. */
static Model
builtin_model(const BuiltinEncoder *builtin)
{
	static const Encoder *all[BUILTIN_ENCODERS];
	const Encoder **decoded = &all[builtin - builtin_encoders];

	if (!*decoded)
	{
		MemoryContext own = AllocSetContextCreate(CurrentMemoryContext, "pgshape built-in encoder",
												  ALLOCSET_DEFAULT_SIZES);
		MemoryContext caller = MemoryContextSwitchTo(own);

		*decoded = encoder_decode(builtin_bytes(builtin));
		MemoryContextSwitchTo(caller);
		MemoryContextSetParent(own, TopMemoryContext);
	}
	return (Model){builtin_bytes(builtin), *decoded};
}

static bool
find_builtin(const char *name, Model *out)
{
	const BuiltinEncoder *builtin = builtin_named(name);

	if (builtin)
		*out = builtin_model(builtin);
	return builtin != NULL;
}

static const void *
decode(Bytes bytes)
{
	return encoder_decode(bytes);
}

const ModelType encoder_type = {"encoder", "shape_encoders", decode, find_builtin};

Model
builtin_encoder(const char *name)
{
	const char *names = builtin_encoders[0].name;
	Model model;

	if (find_builtin(name, &model))
		return model;
	for (int i = 1; i < BUILTIN_ENCODERS; i++)
		names = psprintf("%s, %s", names, builtin_encoders[i].name);
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
			errmsg("built-in encoder \"%s\" does not exist", name),
			errhint("The choices are %s.", names));
}

bool
encoder_with_id(FunctionCallInfo fcinfo, uint64_t id, Model *out)
{
	const BuiltinEncoder *builtin = builtin_with_id(id);

	return builtin ? find_builtin(builtin->name, out)
				   : model_with_id(fcinfo, id, &encoder_type, out);
}

size_t
training_memory(void)
{
	return (size_t) maintenance_work_mem << 10;
}

static void
push_channel(JsonbParseState **state, const Channel *channel)
{
	const Codebook *codebook = &channel->codebook;

	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	push_text(state, "descriptor", channel->recipe->descriptors[channel->number]->name);
	push_integer(state, "dimensions", codebook->dim);
	push_integer(state, "words", codebook->words);
	push_text(state, "objective", codebook->variances ? "log-likelihood" : "squared error");
	push_floats(state, "trace", codebook->trace, codebook->iterations);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

void
push_encoder_info(JsonbParseState **state, const Encoder *encoder)
{
	Settings recipe;

	recipe_settings_in_effect(&encoder->recipe, &recipe);
	push_text(state, "digest", psprintf("%016" PRIx64, encoder->id));
	push_text(state, "input", encoder->recipe.photo ? "photo" : "depth_image");
	push_integer(state, "dimensions", encoder->dim);
	if (encoder->base)
		push_text(state, "base", encoder->base);
	push_key(state, "recipe");
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	push_settings(state, &recipe);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
	push_key(state, "channels");
	pushJsonbValue(state, WJB_BEGIN_ARRAY, NULL);
	for (int c = 0; c < encoder->recipe.channels; c++)
		push_channel(state, &encoder->channels[c]);
	pushJsonbValue(state, WJB_END_ARRAY, NULL);
}
