#include "encoder/assemble.h"

#include "encoder/encoder.h"

static void
require_shape(const char *name, const Matrix *array, size_t rows, int cols)
{
	if (array->rows == rows && (rows == 0 || array->cols == cols))
		return;
	if (rows == 0)
		fail(BAD_ARGUMENT, "the recipe has no use for \"%s\"", name);
	fail(BAD_ARGUMENT, "\"%s\" must be %zu by %d for this recipe, not %zu by %d", name, rows, cols,
		 array->rows, array->cols);
}

static void
choose_recipe(Recipe *recipe, const EncoderArrays *arrays, const Settings *options, bool photo)
{
	Settings settings = *options;

	settings_suggest(&settings, arrays->variances.rows > 0 ? "encoding=fisher" : "encoding=vlad");
	settings_suggest(&settings, text_printf("preset=kayim2014 pca=%zu", arrays->axes.rows));

	const Encoding *encoding = method_named(&encoding_table, setting_text(&settings, "encoding"));

	if (option_find(encoding->options, "words"))
		settings_suggest(&settings, text_printf("words=%zu", arrays->means.rows));
	recipe_choose(recipe, &settings, photo ? INPUT_PHOTO : INPUT_DEPTH);
	if (recipe->channels > 1 || recipe->descriptors[0]->select ||
		setting_int(&recipe->settings, "dims") > 0)
		fail_hint(UNSUPPORTED, "Use train_encoder().",
				  "arrays cannot give an encoder several descriptors, FREAK's pairs or \"dims\"");
}

Bytes
encoder_assemble(const EncoderArrays *arrays, const Settings *options, bool photo)
{
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	const Recipe *recipe = &encoder->recipe;
	Channel *channel = &encoder->channels[0];

	choose_recipe(&encoder->recipe, arrays, options, photo);
	encoder_measure(encoder);
	*channel = (Channel){recipe, .axes = arrays->axes, .mean = arrays->centre.data};

	int described = recipe->descriptors[0]->dim, projected = channel_pca_dims(channel);
	int dim = channel_dim(channel), words = recipe->words;
	bool mixture = recipe->encoding->mixture;

	require_shape("axes", &arrays->axes, projected, described);
	require_shape("centre", &arrays->centre, projected > 0, described);
	require_shape("means", &arrays->means, words, dim);
	require_shape("variances", &arrays->variances, mixture ? words : 0, dim);
	require_shape("priors", &arrays->priors, mixture, words);
	channel->codebook =
		(Codebook){words, dim, arrays->means.data, arrays->variances.data, arrays->priors.data};

	Bytes bytes = encoder_encode(encoder);

	encoder_decode(bytes);
	return bytes;
}
