/* encoder_options(), classifier_options(), and the list of all that they take. */
#include "pg/options.h"

#include "funcapi.h"

#include "learn/training_options.h"
#include "pg/rows.h"

SQL_FUNCTION(encoder_options)
{
	return model_options_from_arguments(fcinfo, list_encoder_options);
}

SQL_FUNCTION(classifier_options)
{
	return model_options_from_arguments(fcinfo, list_training_options);
}

/* Its values, as the manual would give them. */
static const char *
allowed_values(const ListedOption *listed)
{
	const Option *option = listed->option;
	const char *names = NULL;

	if (option->kind == OPTION_FLAG)
		return "true|false";
	if (option->kind != OPTION_TEXT)
		return psprintf("%s from %.10g to %.10g",
						option->kind == OPTION_INTEGER ? "integer" : "number", option->min,
						option->max);
	if (!listed->chooses)
		return option->choices ? option->choices : "text";
	for (const void *const *method = listed->chooses->methods; *method; method++)
	{
		const char *name = ((const MethodHead *) *method)->name;

		names = names ? psprintf("%s|%s", names, name) : name;
	}
	return names;
}

static void
put_options(FunctionCallInfo fcinfo, const char *model, OptionLister *lister)
{
	OptionList list = {0};

	lister(&list);
	for (const ListedOption *listed = list.items; listed < list.items + list.count; listed++)
	{
		bool scoped = listed->table && listed->table->option;

		put_row(fcinfo,
				(Datum[]){CStringGetTextDatum(model), CStringGetTextDatum(listed->option->name),
						  scoped ? CStringGetTextDatum(listed->table->option) : 0,
						  scoped ? CStringGetTextDatum(listed->method->name) : 0,
						  CStringGetTextDatum(allowed_values(listed))},
				(bool[]){false, false, !scoped, !scoped, false});
	}
}

SQL_FUNCTION(model_options)
{
	InitMaterializedSRF(fcinfo, 0);
	put_options(fcinfo, "encoder", list_encoder_options);
	put_options(fcinfo, "classifier", list_classifier_options);
	return 0;
}
